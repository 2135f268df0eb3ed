// Work kept in the browser. Corrections are stored a sentence at a time, so that saving one is
// quick, and two tabs on one text overwrite only a sentence that both have changed.

const UNCORRECTED_WORKS_KEPT = 20;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error ?? new Error("The storage is not available."));
  });

let database;

async function transaction(mode) {
  if (!database) {
    const opening = indexedDB.open("rolecall", 1);
    opening.onupgradeneeded = () => {
      for (const name of ["summaries", "answers", "corrections"]) opening.result.createObjectStore(name);
    };
    database = settled(opening);
  }
  const opened = await database;
  return opened.transaction(opened.objectStoreNames, mode);
}

async function write(change) {
  const writing = await transaction("readwrite");
  change((name) => writing.objectStore(name));
  writing.commit();
  await settled(writing);
}

const read = async (name, ask) => settled(ask((await transaction("readonly")).objectStore(name)));
const correctionKeys = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** The summary of each work, newest first, with how many of its sentences are corrected or checked. */
export async function listWorks() {
  const summaries = await read("summaries", (store) => store.getAll());
  for (const summary of summaries) {
    summary.corrected = await read("corrections", (store) => store.count(correctionKeys(summary.id)));
  }
  return summaries.reverse();
}

/** `json` is the server's answer as it came, which is far quicker to store than its objects. */
export async function saveWork(summary, json) {
  await write((store) => {
    store("summaries").put(summary, summary.id);
    store("answers").put(json, summary.id);
  });
  const uncorrected = (await listWorks()).filter(({ corrected }) => !corrected);
  for (const { id } of uncorrected.slice(UNCORRECTED_WORKS_KEPT)) await forgetWork(id);
}

export async function loadWork(id) {
  const [summary, json, corrections] = await Promise.all([
    read("summaries", (store) => store.get(id)),
    read("answers", (store) => store.get(id)),
    read("corrections", (store) => store.getAll(correctionKeys(id))),
  ]);
  return summary && { summary, json, corrections };
}

export const saveCorrection = (id, correction) =>
  write((store) => store("corrections").put(correction, [id, correction.number]));

export async function forgetWork(id) {
  saveTyped(id, null);
  await write((store) => {
    store("summaries").delete(id);
    store("answers").delete(id);
    store("corrections").delete(correctionKeys(id));
  });
}

// What is typed but not yet labelled goes to localStorage, which is written before a reload can come.

export const loadTyped = (id) => localStorage.getItem(`rolecall-typed-${id}`);

export function saveTyped(id, text) {
  if (text === null) localStorage.removeItem(`rolecall-typed-${id}`);
  else localStorage.setItem(`rolecall-typed-${id}`, text);
}
