// Work that version 0.2 stored: one answer, and the whole state of each sentence that was worked on.

import { Library } from "../../views/scripts/library.js";
import { gist, markOf } from "./marks.js";

/** Its rows had other columns, so they are left for the server to make again. */
function outlineOfOld({ title, record, passages }) {
  const outlined = passages.map(({ text, reading, opens_paragraph, sentence: { frames, ...rest } }) =>
    ({ text, reading, opens_paragraph, start: rest.start, end: rest.end, frames, sentence: JSON.stringify(rest) }));
  return { title, record, passages: outlined, entities: [], lacks_rows: true };
}

export function migrated(json, states) {
  const old = JSON.parse(json);
  const outlines = old.outlines.map(outlineOfOld);
  const { passages } = new Library(outlines);
  const latest = old.outlines.flatMap((outline) => outline.passages);
  for (const state of states) latest[state.number] = state;
  const marks = latest.flatMap(({ sentence, checked }, number) => {
    const passage = passages[number];
    const given = new Set(passage.frames.map((frame) => gist([frame])));
    const frames = sentence.frames.map((frame) =>
      (given.has(gist([frame])) ? frame : { ...frame, predicate: { ...frame.predicate, confidence: undefined } }));
    const fields = [checked && "checked", gist(frames) !== gist(passage.frames) && "frames"];
    return fields.filter(Boolean).map((field) => markOf(passage, field, { frames }));
  });
  return { answers: [JSON.stringify({ outlines, remarks: old.remarks })], marks };
}
