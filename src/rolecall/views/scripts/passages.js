// A passage is a sentence's record with its text and events, as views/outline.py makes it.

const codePoints = new WeakMap();

/** Offsets count code points, where JavaScript counts UTF-16 units. */
const sliceable = (text) => (/[\ud800-\udfff]/.test(text) ? [...text] : text);

/** The text between two offsets: as it reads, or as it is `written`, with any markup. */
export function textBetween(passage, start, end, form = "read") {
  if (!codePoints.has(passage)) {
    codePoints.set(passage, { written: sliceable(passage.text), read: sliceable(readingOf(passage)) });
  }
  const part = codePoints.get(passage)[form].slice(start - passage.sentence.start, end - passage.sentence.start);
  return Array.isArray(part) ? part.join("") : part;
}

export function textOfTokens(passage, first, stop, form) {
  const { tokens } = passage.sentence;
  return textBetween(passage, tokens[first].start, tokens[stop - 1].end, form);
}

export const readingOf = (passage) => passage.reading ?? passage.text;

/** The predicate and its particles, in the order of the text. */
export const predicateParts = ({ predicate }) =>
  [predicate, ...(predicate.particles ?? [])].sort((a, b) => a.index - b.index);

export const predicateWords = (passage, frame) =>
  predicateParts(frame).map(({ start, end }) => textBetween(passage, start, end)).join(" ");

export const eventOf = (passage, frame) => passage.events[frame.predicate.index];

/** The passages of every document in one list, each knowing its place. */
export function passagesOf(outlines) {
  const passages = [];
  for (const outline of outlines) {
    for (const passage of outline.passages) passages.push({ ...passage, outline, number: passages.length });
  }
  return passages;
}

/** What a page has in its data blocks, which the browser's "Save page" keeps too. */
export const embedded = (name) =>
  Array.from(document.querySelectorAll(`script[data-holds="${name}"]`), (block) => JSON.parse(block.text));
