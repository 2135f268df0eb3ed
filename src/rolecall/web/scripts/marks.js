// A mark is one thing that a person has said of a sentence: its "frames", that it is "checked",
// or whom some words stand for. Each is stored alone, so two tabs never erase each other's, and
// under the sentence's text, so it outlives changes to the text around it and to the model.

import { framesMovedTo } from "./edits.js";

const addresses = new WeakMap();

export const wordsOf = (passage) => passage.tokens.map(({ text }) => text);
export const sameText = (passage) => passage.text.replace(/\s+/g, " ");

/** Its document's title, its text, and how many of that text come before it there. */
export function addressOf(passage) {
  if (!addresses.has(passage)) {
    const { library, title } = passage.doc;
    const counts = new Map();
    for (const each of library.documents.filter((doc) => doc.title === title).flatMap((doc) => doc.passages)) {
      const text = sameText(each);
      counts.set(text, (counts.get(text) ?? -1) + 1);
      addresses.set(each, JSON.stringify([title, text, counts.get(text)]));
    }
  }
  return addresses.get(passage);
}

export const titleAt = (address) => JSON.parse(address)[0];
export const linkField = ([first, stop]) => `link ${first} ${stop}`;

/** A mark has the words that its token numbers count. */
export const markOf = (passage, field, value) =>
  ({ address: addressOf(passage), field, value: value && { words: wordsOf(passage), ...value } });

/** The tokens that lie in a stretch of text, as the first and the one after the last. */
export function tokensIn({ tokens }, start, end) {
  return [tokens.findIndex((token) => token.end > start), tokens.findLastIndex((token) => token.start < end) + 1];
}

/** The marks that a record brings with it, from an earlier download. */
export function marksInRecord({ outline: { work = {} }, passages }) {
  const ofFrames = (places = [], field) =>
    places.filter((place) => passages[place]).map((place) => markOf(passages[place], field, { frames: passages[place].frames }));
  const ofLinks = (work.corrected_links ?? []).flatMap(([start, end, name]) => {
    const passage = passages.find((each) => each.start <= start && start < end && end <= each.end);
    return passage ? markOf(passage, linkField(tokensIn(passage, start, end)), { name }) : [];
  });
  return [...ofFrames(work.checked_sentences, "checked"), ...ofFrames(work.corrected_sentences, "frames"), ...ofLinks];
}

/** What frames say, less how sure they are. */
export const gist = (frames) => JSON.stringify(frames.map(({ predicate: { index, roleset, kind, particles = [] }, arguments: all }) =>
  [index, roleset, kind, particles.map((particle) => particle.index), all.map(({ role, tokens }) => [role, tokens])]));

export class Marks {
  #byAddress = new Map();

  constructor(marks = []) {
    for (const mark of marks) this.set(mark);
  }

  get isEmpty() {
    return !this.#byAddress.size;
  }

  get all() {
    return [...this.#byAddress].flatMap(([address, fields]) => Object.entries(fields).map(([field, value]) => ({ address, field, value })));
  }

  /** A mark with no value takes one away. Gives the mark that undoes this. */
  set({ address, field, value }) {
    const { [field]: before, ...fields } = this.#byAddress.get(address) ?? {};
    if (value) fields[field] = value;
    if (Object.keys(fields).length) this.#byAddress.set(address, fields);
    else this.#byAddress.delete(address);
    return { address, field, value: before };
  }

  of(passage) {
    const fields = this.isEmpty ? undefined : this.#byAddress.get(addressOf(passage));
    const fits = ([, { words }]) => words.join("\n") === wordsOf(passage).join("\n");
    return fields ? Object.entries(fields).filter(fits) : [];
  }

  /** Lay a passage's marks over the model's answer. Gives whether its rows may now be others. */
  apply(passage) {
    const { frames: corrected, checked, ...links } = Object.fromEntries(this.of(passage));
    const before = [passage.frames, String(passage.links ?? [])];
    const answer = (passage.answer ??= passage.frames);
    // A tick vouches for the frames that were shown, which another model may not give.
    const own = corrected?.frames ?? (checked && gist(checked.frames) !== gist(answer) ? checked.frames : undefined);
    if (own !== passage.own) passage.frames = own ? framesMovedTo(passage, own) : answer;
    Object.assign(passage, { own, checked: Boolean(checked), corrected: Boolean(own) });
    passage.links = Object.entries(links).map(([field, { name }]) => {
      const [, first, stop] = field.split(" ");
      return [passage.tokens[first].start, passage.tokens[stop - 1].end, name];
    });
    return passage.frames !== before[0] || String(passage.links) !== before[1];
  }
}

/** Each old passage with the new one that it has become. Repeated ones go by their neighbours. */
export function aligned(old, now) {
  const [oldTexts, texts] = [old.map(sameText), now.map(sameText)];
  const pairs = new Map();
  const places = (all) => Map.groupBy(all.keys(), (place) => all[place]);
  const [oldPlaces, newPlaces] = [places(oldTexts), places(texts)];
  const taken = new Set();
  const pair = (from, to) => {
    if (from < 0 || from >= old.length || oldTexts[from] !== texts[to] || pairs.has(old[from]) || taken.has(to)) return false;
    pairs.set(old[from], now[to]);
    return taken.add(to);
  };
  const anchors = [...oldPlaces].filter(([text, own]) => own.length === 1 && newPlaces.get(text)?.length === 1)
    .map(([text, [from]]) => [from, newPlaces.get(text)[0]]);
  for (const anchor of anchors) pair(...anchor);
  for (const [from, to] of [...anchors, [-1, -1], [old.length, now.length]]) {
    for (const sign of [1, -1]) for (let step = sign; pair(from + step, to + step); step += sign);
  }
  for (const [text, own] of oldPlaces) {
    const free = (newPlaces.get(text) ?? []).filter((to) => !taken.has(to));
    own.filter((from) => !pairs.has(old[from])).forEach((from, place) => pair(from, free[place]));
  }
  return pairs;
}
