// A passage is a sentence's record with its text and events, as views/outline.py makes it.

const codePoints = new WeakMap();

/** The text between two offsets. They count code points, where JavaScript counts UTF-16 units. */
export function textBetween(passage, start, end) {
  if (!codePoints.has(passage)) {
    codePoints.set(passage, /[\ud800-\udfff]/.test(passage.text) ? [...passage.text] : null);
  }
  const range = [start, end].map((offset) => offset - passage.sentence.start);
  return codePoints.get(passage)?.slice(...range).join("") ?? passage.text.slice(...range);
}

export function textOfTokens(passage, first, stop) {
  const { tokens } = passage.sentence;
  return textBetween(passage, tokens[first].start, tokens[stop - 1].end);
}

/** The predicate and its particles, in the order of the text. */
export const predicateParts = ({ predicate }) =>
  [predicate, ...(predicate.particles ?? [])].sort((a, b) => a.index - b.index);

export const predicateWords = (frame) => predicateParts(frame).map((part) => part.text).join(" ");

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
