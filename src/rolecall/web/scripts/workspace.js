// The work in hand and the box with its text. Each work has its entries in the browser's history,
// and nothing replaces it until the next has arrived whole.

import { byId, counted, el } from "../../views/scripts/dom.js";
import { embedded } from "../../views/scripts/library.js";
import { remember } from "../../views/scripts/results.js";
import { askJson, askText, draftOf } from "./api.js";
import { Correcting } from "./correcting.js";
import { libraryOfIndex } from "./database.js";
import { canOpen } from "./earlier-work.js";
import { askForOption } from "./file-options.js";
import { attempt, dismiss, notify, storing } from "./notices.js";
import { answersFor } from "./opening.js";
import { embedLibrary } from "./saved-page.js";
import { listWorks, loadMarks, loadTyped, loadWork, otherTabs, saveTyped, saveWork } from "./store.js";
import { succeed } from "./succession.js";
import { Work } from "./work.js";

const NAME_LENGTH = 60;
const LONGEST_TEXT_IN_VIEW = 50_000; // A browser lays out the whole of a box's text, which is slow.
const NO_WORK = 0; // The id under which text is kept that is typed before any is labelled.
const [{ database: DATABASE, most_characters: MOST_CHARACTERS }] = embedded("server");

export class Workspace {
  work;
  #results;
  #correcting;
  #box = byId("text");
  #text; // What the results belong to, as the box gives it back.
  #request = new AbortController();

  constructor(results) {
    this.#results = results;
    this.#correcting = new Correcting(results);
    results.read = (doc) => this.work.read(doc);
    this.#box.addEventListener("input", () => {
      dismiss("empty");
      this.#showStaleness();
      storing(this.#keepTyped());
    });
    byId("unfold").addEventListener("click", ({ target }) => {
      target.hidden = true;
      this.#box.focus();
    });
    addEventListener("popstate", ({ state }) => {
      if (state?.id === this.id) results.show(this.work.library, state.view);
      else if (state?.id) this.#restore(state.id, () => state.view);
    });
    otherTabs.addEventListener("message", async ({ data: { id, marks } }) => {
      if (id !== this.id) return;
      if (marks) this.work.take(marks);
      else this.#restore(id, () => results.state);
    });
  }

  get id() {
    return this.work?.summary.id ?? NO_WORK;
  }

  /** Go on with this history entry's work, or else the database, or the latest, or label the example. */
  async start() {
    const { id, view } = history.state ?? {};
    if (id && (await this.#restore(id, () => view))) return;
    if (DATABASE) return void (await this.#openDatabase(() => ({ tab: "events" })));
    const [latest] = (await storing(listWorks()))?.filter(canOpen) ?? [];
    if (latest && (await this.#restore(latest.id, () => undefined))) return;
    await storing((async () => (this.#box.value = loadTyped(NO_WORK) ?? this.#box.value))());
    await this.label();
  }

  reopen(id) {
    return this.#restore(id, () => remember({}, "pushState"));
  }

  async label() {
    const [typed, earlier] = [this.#box.value, this.work];
    const text = typed.toWellFormed();
    if (!text.trim()) return notify("empty", "Type or paste some text first, or open a file.");
    const files = earlier && !earlier.library.isStored && earlier.library.documents.some(({ title }) => title) ? earlier.library.documents : [];
    const sent = { text: files.length && typed === this.#text ? null : text, drafts: files.map((doc) => draftOf(doc)) };
    const labelled = async () => {
      const answer = await this.#busy((signal) => askText("label", sent, signal));
      const name = [...text.trim().slice(0, NAME_LENGTH)].join("").toWellFormed();
      const latest = this.#box.value;
      await this.#begin(name, [answer], this.work);
      if (latest === typed) return;
      this.#box.value = latest; // The user typed on while waiting.
      this.#box.dispatchEvent(new Event("input"));
    };
    await attempt("The text was not labelled", labelled());
  }

  /** `files` are as files.js lists them. */
  async open(files, options = {}) {
    const opened = async () => {
      if (!files.length) throw new Error("The folder has no files.");
      const onprogress = (words) => (byId("progress").textContent = words);
      const { answers, leftOut } = await this.#busy((signal) => answersFor(files, options, MOST_CHARACTERS, signal, onprogress));
      const [first] = files[0].name.split("/");
      const name = files.length === 1 || files.every((each) => each.name.startsWith(`${first}/`)) ? first : `${first} and ${files.length - 1} more`;
      if (answers.length) await this.#begin(name, answers);
      if (!leftOut.length) return;
      const reasons = leftOut.map((reason) => el("li", {}, reason.replaceAll("`", "")));
      notify("left out", `Opened ${answers.length} of ${counted(files.length, "file")}. Left out:`, answers.length ? "news" : "failed", el("ul", {}, reasons));
    };
    await attempt(files.length === 1 ? "The file was not opened" : "Nothing was opened", opened().catch((error) => {
      if (!askForOption(error, (answer) => this.open(files, { ...options, ...answer }))) throw error;
    }));
  }

  /** Give up the request that is under way. */
  stop() {
    this.#request.abort();
    byId("source").ariaBusy = "false";
    byId("progress").textContent = "";
  }

  async #busy(ask) {
    this.stop(); // An older answer must not replace a newer one.
    const { signal } = (this.#request = new AbortController());
    dismiss();
    byId("source").ariaBusy = "true";
    const answer = await ask(signal).finally(() => signal.aborted || (byId("source").ariaBusy = "false"));
    signal.throwIfAborted();
    return answer;
  }

  /** `earlier` is the work whose text has been labelled again. */
  async #begin(name, answers, earlier = undefined) {
    const [work, before] = [new Work({ name }, answers), this.id];
    const marks = await succeed(work, earlier);
    const isSame = work.summary.id === before;
    if (!isSame && before !== NO_WORK) remember({}, "pushState");
    const stored = saveWork(work.summary, answers, marks);
    this.#show(work, isSame ? this.#results.state : undefined);
    await storing(stored.then(() => [work.summary.id, (earlier || before === NO_WORK) && before].forEach((id) => saveTyped(id, null))));
  }

  /** `view` is called once the work has come, and gives the tab and the filters to show it with. */
  async #restore(id, view) {
    this.stop();
    const saved = await storing(loadWork(id));
    if (!saved) return false;
    if (saved.summary.digest === DATABASE?.digest && saved.summary.isDatabase) return this.#openDatabase(view);
    if (!saved.answers.length) return false;
    const work = new Work(saved.summary, saved.answers);
    work.take(saved.marks);
    work.remarks = [];
    this.#show(work, view());
    this.#box.value = loadTyped(id) ?? this.#box.value;
    this.#showStaleness();
    return true;
  }

  async #openDatabase(view) {
    const [index, works] = await Promise.all([
      attempt("The database was not opened", this.#busy((signal) => askJson("index", null, signal))), storing(listWorks())]);
    if (!index) return false;
    const { id = Date.now() } = works?.find(({ digest }) => digest === DATABASE.digest) ?? {};
    const work = new Work({ id, ...DATABASE, isDatabase: true }, [], libraryOfIndex(index));
    work.take((await storing(loadMarks(id))) ?? []);
    this.#show(work, view());
    storing(saveWork(work.summary, undefined, []));
    return true;
  }

  #show(work, view) {
    const { library, remarks } = work;
    if (this.work) this.work.onchange = undefined;
    this.work = work;
    dismiss();
    if (remarks.length) notify("remarks", `Note: ${remarks.join("; ")}.`);
    const records = library.isStored ? [] : library.documents.map(({ outline }) => JSON.parse(outline.record));
    const text = records.map((record) => record.text).join("\n\n");
    byId("unfold").hidden = !library.isStored && text.length <= LONGEST_TEXT_IN_VIEW && work.answers.length < 2;
    byId("unfold").textContent = library.isStored ? `${work.summary.name} is open. Paste a text of your own` : "Edit this text, or paste another";
    this.#box.value = text;
    this.#text = this.#box.value;
    const models = new Set(records.filter(({ model }) => model?.name).map(({ model }) => `${model.name}, version ${model.version}`));
    byId("model").textContent = models.size ? `Labelled by ${[...models].join(" and ")}.` : "";
    remember({ id: this.id });
    this.#correcting.open(work);
    this.#results.show(library, view);
    this.#correcting.showProgress();
    this.#showStaleness();
    embedLibrary(library);
  }

  #showStaleness() {
    byId("stale").hidden = this.id === NO_WORK || this.#box.value === this.#text;
  }

  async #keepTyped() {
    saveTyped(this.id, this.#box.value === this.#text ? null : this.#box.value);
  }
}
