// The documents of a page, the people in them, and their items: what the filters choose among.
// An item is a frame, with the cells of its event if it is one.

import { Passage } from "./passages.js";

const distinct = (values) => [...new Set(values)].filter(Boolean);

export const asTyped = (lemma) => lemma.toLowerCase().replaceAll("_", " ");

export class Doc {
  passages = [];
  entities = [];
  items = [];
  /** Its number in the server's database, if it is from there. Until it is read, it has only items. */
  stored;
  #known; // Its people, as the database has merged them with those of other documents.

  constructor(library, title) {
    [this.library, this.title, this.place] = [library, title ?? "", library.documents.length];
    library.documents.push(this);
  }

  read({ passages, ...outline }) {
    this.outline = outline;
    this.#known = distinct(this.items.flatMap((item) => item.participants));
    this.passages = passages.map((passage, place) => new Passage(passage, this, place));
    this.index();
  }

  /** Call after a change to the outline's entities, or to a passage's frames or events. */
  index() {
    const known = new Map(this.#known.flatMap((person) => person.names.map((name) => [name, person])));
    this.entities = this.outline.entities.map((entity) => ({ ...entity, person: known.get(entity.name) ?? this.library.person(entity) }));
    this.items = this.passages.flatMap((passage) => passage.frames.map((frame) => this.#item(passage, frame)));
  }

  #item(passage, frame) {
    const { lemma, text, roleset, kind } = frame.predicate;
    const event = passage.eventOf(frame);
    const people = (places = []) => distinct(places.map((place) => this.entities[place].person));
    return {
      doc: this, passage, frame, event, roleset,
      happened: event?.happened, duty: event?.duty, date: event?.date,
      doers: people(event?.doers),
      participants: people(event?.participants),
      // As with `--lemma`, "acquire" finds "acquisition", and "make" the event of "made a decision".
      lemmas: distinct([lemma ?? text, roleset?.slice(0, roleset.lastIndexOf(".")) ?? "", ...(event?.lemmas ?? [])].map(asTyped)),
      words: [text.toLowerCase(), ...(event?.did?.toLowerCase().split(" ") ?? [])],
      kind: kind ?? "verb",
      roles: distinct(frame.arguments.map(({ role }) => role)),
    };
  }

  /** As views/outline.py made it, but with any corrections. */
  toJSON() {
    return { ...this.outline, passages: this.passages.map(({ doc, place, answer, own, ...outlined }) => outlined) };
  }
}

export class Library {
  documents = [];
  /** The entities of all documents, by the key that those of one name share. */
  people = new Map();
  /** Whether it is a database, of which one document is read at a time. */
  isStored = false;
  #qualifiers = new Map();

  constructor(outlines = []) {
    for (const { key, qualifier } of outlines.flatMap(({ entities }) => entities)) {
      if (qualifier) this.#qualifiers.set(key, (this.#qualifiers.get(key) ?? new Set()).add(qualifier));
    }
    for (const outline of outlines) new Doc(this, outline.title).read(outline);
  }

  get passages() {
    return this.documents.flatMap((doc) => doc.passages);
  }

  /** "Orlo Foods" is "Orlo Foods Ltd", unless there is also an "Orlo Foods Inc" that it might be. */
  person({ key: shared, qualifier, name, type, listed, other_names: others = [] }) {
    const key = this.#qualifiers.get(shared)?.size > 1 ? `${shared} ${qualifier}` : shared;
    if (!this.people.has(key)) this.people.set(key, { key, name, type, names: [], bare: shared.split("\n")[0] });
    const person = this.people.get(key);
    for (const each of [name, ...others]) if (!person.names.includes(each)) person.names.push(each);
    if (name.length > person.name.length) person.name = name;
    person.type ??= type;
    person.listed ||= listed;
    return person;
  }
}

/** What a page has in its data blocks, which the browser's "Save page" keeps too. */
export const embedded = (name) =>
  Array.from(document.querySelectorAll(`script[data-holds="${name}"]`), (block) => JSON.parse(block.text));
