// A database as a library: every event of it, from the columns that web/database.py sends.

import { Doc, Library, asTyped } from "../../views/scripts/library.js";

export function libraryOfIndex({ documents, entities, columns }) {
  const library = Object.assign(new Library(), { isStored: true });
  const people = entities.map((entity) => library.person({ ...entity, listed: true }));

  // Each item reads its cells from the columns when asked, so that making them all is quick.
  class Item {
    constructor(doc, place) {
      this.doc = doc;
      this.place = place;
    }

    get event() {
      return this;
    }
  }
  const define = (name, { values, codes }, convert = (value) => (value === "" ? undefined : value ?? undefined)) => {
    const converted = values.map(convert);
    Object.defineProperty(Item.prototype, name, { get() { return converted[codes[this.place]]; } });
  };
  const { document: numbers, doers, participants, kind, lemmas, ...cells } = columns;
  for (const [name, column] of Object.entries(cells)) define(name, column);
  for (const [name, column] of Object.entries({ doers, participants })) define(name, column, (places) => [...new Set(places)].map((place) => people[place]));
  define("kind", kind, (value) => value ?? "verb");
  define("lemmas", lemmas, (names) => names.map(asTyped));
  define("words", cells.did, (did) => did?.toLowerCase().split(" ") ?? []);

  const byNumber = new Map(documents.map(({ number, title }) => [number, Object.assign(new Doc(library, title), { stored: number })]));
  const owners = numbers.values.map((number) => byNumber.get(number));
  numbers.codes.forEach((code, place) => owners[code]?.items.push(new Item(owners[code], place)));
  return library;
}
