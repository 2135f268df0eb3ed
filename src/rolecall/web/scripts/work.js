// A work is some documents with a person's marks on them: making marks, keeping them, undoing
// them, and having the server bring the rows up to date.

import { Library } from "../../views/scripts/library.js";
import { Unanswered, askJson, askText, draftOf } from "./api.js";
import { Marks, addressOf, markOf, titleAt } from "./marks.js";
import { attempt, dismiss, notify, storing } from "./notices.js";
import { saveAnswer, saveMarks } from "./store.js";

const RETRY_MILLISECONDS = 2000;
const BEHIND = "Your corrections are kept, but the rows do not have them yet";

export class Work {
  /** Hears of changes: the passages whose marks changed, or else the document whose rows did. */
  onchange;
  #undone = [];
  #done = [];
  #behind = new Set(); // Documents whose rows do not follow their marks.
  #isCatchingUp = false;
  #isAsking = false;
  #reading = new Map();
  #unsaved = new Map(); // The answers for a database's documents that have no marks yet.

  /** `answers` are the server's, as JSON texts. A database gives its own `library`. */
  constructor(summary, answers, library = undefined) {
    const parsed = answers.map((json) => JSON.parse(json));
    Object.assign(this, { summary, answers, marks: new Marks() });
    this.library = library ?? new Library(parsed.flatMap(({ outlines }) => outlines));
    this.remarks = [...new Set(parsed.flatMap(({ remarks = [] }) => remarks))];
    this.digest = parsed.map(({ digest }) => digest).join();
    for (const doc of this.library.documents) if (doc.outline?.lacks_rows) this.#behind.add(doc);
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  /** Whether some rows have yet to follow their marks. */
  get isBehind() {
    return this.#behind.size > 0 || this.#isAsking;
  }

  /** Begin to keep the rows up to date. */
  watch(onchange) {
    this.onchange = onchange;
    this.#catchUp();
  }

  /** Lay marks over the documents, from the store or from another tab. Gives the passages that have them. */
  take(marks) {
    for (const mark of marks) this.marks.set(mark);
    const addresses = new Set(marks.map(({ address }) => address));
    const titles = new Set([...addresses].map(titleAt));
    const documents = this.library.documents.filter(({ title }) => titles.has(title));
    for (const doc of documents) if (!doc.outline) this.read(doc);
    const passages = documents.flatMap((doc) => doc.passages).filter((passage) => addresses.has(addressOf(passage)));
    this.#apply(passages);
    return passages;
  }

  #apply(passages) {
    const changed = new Set(passages.filter((passage) => this.marks.apply(passage)).map(({ doc }) => doc));
    for (const doc of changed) {
      doc.index();
      this.#behind.add(doc);
    }
    if (passages.length) this.onchange?.({ passages });
    this.#catchUp();
  }

  /** Fetch a document of the database. */
  read(doc) {
    const fetched = async () => {
      const json = await askText("document", { number: doc.stored, title: doc.title });
      doc.read(JSON.parse(json).outlines[0]);
      this.#unsaved.set(doc, json);
      this.#apply(doc.passages.filter((passage) => this.marks.of(passage).length));
      this.onchange?.({ doc });
    };
    if (!this.#reading.has(doc)) {
      this.#reading.set(doc, attempt("The document was not read", fetched()).then(() => doc.outline || this.#reading.delete(doc)));
    }
    return this.#reading.get(doc);
  }

  /** Mark a passage: `{field: value}`, with no value to take a mark away. Steps of one `gesture` are undone as one. */
  mark(passage, values, gesture = undefined) {
    const marks = Object.entries(values).map(([field, value]) => markOf(passage, field, value));
    const continues = gesture !== undefined && this.#done.at(-1)?.gesture === gesture;
    this.#undone = [];
    this.#step([{ passage, marks, gesture }], continues ? [] : this.#done);
  }

  undo() {
    return this.#step(this.#done, this.#undone);
  }

  redo() {
    return this.#step(this.#undone, this.#done);
  }

  #step(from, to) {
    const step = from.pop();
    if (!step) return undefined;
    const { passage, marks } = step;
    to.push({ ...step, marks: marks.map((mark) => this.marks.set(mark)) });
    const answer = this.#unsaved.get(passage.doc);
    this.#unsaved.delete(passage.doc);
    storing(Promise.all([saveMarks(this.summary, this.answers, marks), answer && saveAnswer(this.summary.id, answer)]));
    this.#apply([passage]);
    return passage;
  }

  async #catchUp() {
    if (this.#isCatchingUp) return;
    this.#isCatchingUp = true;
    for (const doc of this.#behind) { // Also those that are added meanwhile.
      if (!this.onchange) break;
      this.#behind.delete(doc);
      try {
        this.#isAsking = true;
        const outline = await askJson("complete", draftOf(doc)).finally(() => (this.#isAsking = false));
        if (!this.#behind.has(doc)) this.#update(doc, outline); // Or else a later mark has its own answer coming.
      } catch (error) {
        if (this.onchange) notify(BEHIND, `${BEHIND}: ${error.message}`, "failed");
        if (!(error instanceof Unanswered)) continue;
        this.#behind.add(doc);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
    this.#isCatchingUp = false;
  }

  #update(doc, { passages, entities, record }) {
    doc.passages.forEach((passage, place) => {
      const { frames, sentence, events = [] } = passages[place];
      Object.assign(passage, { events }, passage.corrected && { frames }, doc.outline.lacks_rows && { sentence });
    });
    Object.assign(doc.outline, { entities }, doc.outline.lacks_rows && { record, lacks_rows: false });
    doc.index();
    dismiss(BEHIND);
    this.onchange?.({ doc });
  }
}
