// Work kept in the browser: a summary, the server's answers as they came, and the marks.

import { migrated } from "./migration.js";

const UNCORRECTED_WORKS_KEPT = 20;
const VERSION = 2;

/** Tells other tabs of each change to a work: `{id, marks}`, or `{id}` if its text is another. */
export const otherTabs = new BroadcastChannel("rolecall");

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error ?? new Error("The storage is not available."));
  });

let connection;

async function transaction(mode) {
  if (!connection) {
    const opening = indexedDB.open("rolecall", 1);
    opening.onupgradeneeded = () => {
      for (const name of ["summaries", "answers", "corrections"]) opening.result.createObjectStore(name);
    };
    connection = settled(opening);
  }
  const opened = await connection;
  return opened.transaction(opened.objectStoreNames, mode);
}

async function write(change) {
  const writing = await transaction("readwrite");
  const done = settled(writing);
  await change((name) => writing.objectStore(name));
  writing.commit(); // At once, or a reload could come first.
  await done;
}

const read = async (name, ask) => settled(ask((await transaction("readonly")).objectStore(name)));
const markKeys = (id) => IDBKeyRange.bound([id], [id, []]);

function putMarks(store, id, marks) {
  for (const mark of marks) {
    const key = [id, mark.address, mark.field];
    if (mark.value) store("corrections").put(mark, key);
    else store("corrections").delete(key);
  }
}

/** The summary of each work, newest first, with how many of its sentences have marks. */
export async function listWorks() {
  const [summaries, keys] = await Promise.all([read("summaries", (store) => store.getAll()), read("corrections", (store) => store.getAllKeys())]);
  const byWork = Map.groupBy(keys, ([id]) => id);
  return summaries.map((summary) => ({ ...summary, corrected: new Set(byWork.get(summary.id)?.map(([, address]) => address)).size }))
    .sort((a, b) => (b.saved ?? b.id) - (a.saved ?? a.id));
}

/** `answers` are JSON texts, which are far quicker to store than their objects. */
export async function saveWork({ id, name, digest, isDatabase }, answers, marks) {
  await write((store) => {
    store("summaries").put({ id, name, digest, isDatabase, saved: Date.now(), version: VERSION }, id);
    if (answers) store("answers").put(answers, id);
    putMarks(store, id, marks);
  });
  if (answers) otherTabs.postMessage({ id });
  const uncorrected = (await listWorks()).filter(({ corrected }) => !corrected);
  for (const old of uncorrected.slice(UNCORRECTED_WORKS_KEPT)) await forgetWork(old.id);
}

export async function loadWork(id) {
  let work;
  await write(async (store) => { // One transaction, so that two tabs cannot both migrate it.
    const [summary, answers = [], marks] = await Promise.all(
      [store("summaries").get(id), store("answers").get(id), store("corrections").getAll(markKeys(id))].map(settled));
    work = summary && { summary, answers, marks };
    if (!summary || summary.version) return;
    work = { summary: { ...summary, version: VERSION }, ...migrated(answers, marks) };
    store("summaries").put(work.summary, id);
    store("answers").put(work.answers, id);
    store("corrections").delete(markKeys(id));
    putMarks(store, id, work.marks);
  });
  return work;
}

export const loadMarks = (id) => read("corrections", (store) => store.getAll(markKeys(id)));

/** `summary` and `answers` are put back if the work has been forgotten meanwhile, in another tab. */
export async function saveMarks(summary, answers, marks) {
  const { id } = summary;
  await write((store) => putMarks(store, id, marks));
  otherTabs.postMessage({ id, marks });
  if (!(await read("summaries", (store) => store.count(id)))) await saveWork(summary, answers, []);
}

/** A database's document is stored once it has marks, so that they can be read without the database. */
export const saveAnswer = (id, answer) => write(async (store) => {
  const titleOf = (json) => JSON.parse(json).outlines[0].title;
  const title = titleOf(answer);
  const others = ((await settled(store("answers").get(id))) ?? []).filter((each) => titleOf(each) !== title);
  store("answers").put([...others, answer], id);
});

export async function forgetWork(id) {
  saveTyped(id, null);
  await write((store) => {
    store("summaries").delete(id);
    store("answers").delete(id);
    store("corrections").delete(markKeys(id));
  });
}

// What is typed but not yet labelled goes to localStorage, which is written before a reload can come.

export const loadTyped = (id) => localStorage.getItem(`rolecall-typed-${id}`);

export function saveTyped(id, text) {
  if (text === null) localStorage.removeItem(`rolecall-typed-${id}`);
  else localStorage.setItem(`rolecall-typed-${id}`, text);
}
