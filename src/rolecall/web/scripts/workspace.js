// The work in hand: a text with its results. Each has an entry in the browser's history, and
// nothing replaces it until the next has arrived whole.

import { byId, counted } from "../../views/scripts/dom.js";
import { passagesOf } from "../../views/scripts/passages.js";
import { ask } from "./api.js";
import { Correcting } from "./correcting.js";
import { askForOption } from "./file-options.js";
import { complain, dismiss, notify } from "./notices.js";
import { embed } from "./saved-page.js";
import { listWorks, loadTyped, loadWork, saveTyped, saveWork } from "./store.js";

const NAME_LENGTH = 60;
const LONGEST_TEXT_IN_VIEW = 50_000; // A browser lays out the whole of a box's text, which is slow.
const NO_WORK = 0; // The id under which text is kept that is typed before any is labelled.

const notStored = complain("This browser could not store your work, so download it before you leave");

export class Workspace {
  id = NO_WORK;
  #results;
  #correcting;
  #box = byId("text");
  #text; // What the results belong to, as the box gives it back.
  #model;
  #request = new AbortController();

  constructor(results) {
    this.#results = results;
    this.#correcting = new Correcting(results);
    this.#box.addEventListener("input", () => {
      this.#showStaleness();
      this.#keepTyped().catch(notStored);
    });
    byId("unfold").addEventListener("click", ({ target }) => {
      target.hidden = true;
      this.#box.focus();
    });
    addEventListener("popstate", () => history.state && this.#restore(history.state.id).catch(notStored));
  }

  /** Go on with this history entry's work, or else the latest, or else label the example. */
  async start() {
    try {
      if (history.state && (await this.#restore(history.state.id))) return;
      const [latest] = await listWorks();
      if (latest && (await this.#restore(latest.id))) return history.replaceState({ id: this.id }, "");
      this.#box.value = loadTyped(NO_WORK) ?? this.#box.value;
    } catch (error) {
      notStored(error);
    }
    await this.label();
  }

  async reopen(id) {
    if (await this.#restore(id).catch(notStored)) history.pushState({ id }, "");
  }

  async label() {
    const text = this.#box.value.toWellFormed();
    if (!text.trim()) return notify("Type or paste some English text first, or open a file.");
    const name = [...text.trim().slice(0, NAME_LENGTH)].join("").toWellFormed();
    await this.#fetch("label", text, { name, text }).catch(complain("The text was not labelled"));
  }

  async open(file, options = {}) {
    const { name } = file;
    try {
      await this.#fetch(`open?${new URLSearchParams({ name, ...options })}`, file, { name });
    } catch (error) {
      const retry = (answer) => this.open(file, { ...options, ...answer });
      if (!askForOption(error, retry)) complain("The file was not opened")(error);
    }
  }

  /** Give up the request that is under way. */
  stop() {
    this.#request.abort();
    byId("source").ariaBusy = "false";
  }

  async #fetch(route, sent, { name, text }) {
    this.stop(); // An older answer must not replace a newer one.
    const { signal } = (this.#request = new AbortController());
    const typed = this.#box.value;
    dismiss();
    byId("source").ariaBusy = "true";
    const json = await ask(route, sent, signal)
      .then((answer) => answer.text())
      .finally(() => signal.aborted || (byId("source").ariaBusy = "false"));
    signal.throwIfAborted();

    const earlier = { id: this.id, model: this.#model, corrections: this.#correcting.corrections, typed: this.#box.value };
    const summary = { id: Date.now(), name };
    history[earlier.id === NO_WORK ? "replaceState" : "pushState"]({ id: summary.id }, "");
    const stored = saveWork(summary, json);
    // Another model's answer is shown as it is, so that one can see what it has learned.
    const inherits = () => text !== undefined && earlier.model === this.#model && earlier.corrections;
    this.#show({ summary, json, corrections: [] }, inherits);
    stored.then(() => text !== undefined && saveTyped(earlier.id, null)).catch(notStored);
    if (text !== undefined && earlier.typed !== typed) { // The user typed on while waiting.
      this.#box.value = earlier.typed;
      this.#box.dispatchEvent(new Event("input"));
    }
  }

  async #restore(id) {
    this.stop();
    const work = await loadWork(id);
    if (!work) return false;
    this.#show(work);
    const typed = loadTyped(id);
    if (typed !== null) this.#box.value = typed;
    this.#showStaleness();
    return true;
  }

  #show({ summary, json, corrections }, inherits = () => undefined) {
    const { outlines, remarks } = JSON.parse(json);
    const records = outlines.map(({ record }) => JSON.parse(record));
    const passages = passagesOf(outlines);
    this.id = summary.id;
    this.#model = JSON.stringify(records[0].model);
    this.#box.value = this.#box.defaultValue = records.map(({ text }) => text).join("\n\n");
    this.#text = this.#box.value;
    byId("unfold").hidden = this.#text.length <= LONGEST_TEXT_IN_VIEW;
    this.#correcting.open(summary.id, passages, corrections);
    const earlier = inherits();
    const kept = earlier && this.#correcting.corrections.inherit(earlier);
    if (kept) remarks.push(`your work on ${counted(kept, "sentence")} is kept`);
    if (remarks.length) notify(`Note: ${remarks.join("; ")}.`);
    this.#results.show(passages);
    this.#correcting.showProgress();
    this.#showStaleness();
    embed("answer", json);
  }

  #showStaleness() {
    byId("stale").hidden = this.id === NO_WORK || this.#box.value === this.#text;
  }

  async #keepTyped() {
    saveTyped(this.id, this.#box.value === this.#text ? null : this.#box.value);
  }
}
