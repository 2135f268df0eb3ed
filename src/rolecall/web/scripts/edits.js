// Changes to a sentence's frames. Each gives new frames and leaves the old as they were, for undo.
// What a person has decided has no confidence, which is the model's, and a row takes a frame
// whose predicate has none as it is.

import { embedded } from "../../views/scripts/library.js";
import { predicateParts } from "../../views/scripts/passages.js";

export const PARTICLE = "C-V";
const [{ auxiliaries: AUXILIARIES }] = embedded("server");

/** A correction that cannot be made. Its message says why. */
export class Refusal extends Error {}

const partAt = ({ tokens }, index) => {
  const { text, start, end } = tokens[index];
  return { index, text, start, end };
};

function spanAt(passage, [first, stop]) {
  const { tokens } = passage;
  const text = passage.textOf(first, stop, "written");
  return { tokens: [first, stop], text, start: tokens[first].start, end: tokens[stop - 1].end };
}

/** Frames with the offsets that they have in another passage of the same words. */
export const framesMovedTo = (passage, frames) =>
  frames.map((frame) => ({
    ...frame,
    predicate: {
      ...frame.predicate,
      ...partAt(passage, frame.predicate.index),
      particles: frame.predicate.particles?.map(({ index }) => partAt(passage, index)),
    },
    arguments: frame.arguments.map((argument) => ({ ...argument, ...spanAt(passage, argument.tokens) })),
  }));

function checkFree(passage, frame, [first, stop]) {
  if (first >= stop) throw new Refusal("An argument needs at least one word. Remove it instead.");
  if (first < 0 || stop > passage.tokens.length) throw new Refusal("The sentence has no more words on that side.");
  const part = predicateParts(frame).find(({ index }) => first <= index && index < stop);
  if (part) throw new Refusal(`That would overlap the predicate, “${part.text}”. For an argument on both sides of it, give the second part a “continued” role.`);
  const other = frame.arguments.find(({ tokens }) => first < tokens[1] && tokens[0] < stop);
  if (other) throw new Refusal(`That would overlap ${other.role}, “${other.text}”. A word has one role in a frame, so shorten or remove ${other.role} first.`);
}

export const withoutArgument = (frame, place) => ({ ...frame, arguments: frame.arguments.toSpliced(place, 1) });

export function withoutParticle(frame, index) {
  const particles = frame.predicate.particles.filter((particle) => particle.index !== index);
  return withPredicate(frame, { particles });
}

export function withArgument(passage, frame, role, span, oldHead) {
  checkFree(passage, frame, span);
  if (role === PARTICLE) {
    const added = Array.from({ length: span[1] - span[0] }, (_, step) => partAt(passage, span[0] + step));
    const particles = [...(frame.predicate.particles ?? []), ...added].sort((a, b) => a.index - b.index);
    return withPredicate(frame, { particles });
  }
  const head = span[0] <= oldHead && oldHead < span[1] ? oldHead : undefined;
  const argument = { role, ...spanAt(passage, span), head };
  return { ...frame, arguments: [...frame.arguments, argument].sort((a, b) => a.tokens[0] - b.tokens[0]) };
}

export function withArgumentChanged(passage, frame, place, { role, span }) {
  const old = frame.arguments[place];
  return withArgument(passage, withoutArgument(frame, place), role ?? old.role, span ?? old.tokens, old.head);
}

const withPredicate = (frame, changes) => ({ ...frame, predicate: { ...frame.predicate, ...changes } });

export const withKind = (frame, kind) => withPredicate(frame, { kind });

export function withSense(frame, roleset) {
  const { kind } = frame.predicate;
  return withPredicate(frame, { roleset, kind: AUXILIARIES.includes(roleset) ? "auxiliary" : kind === "auxiliary" ? "verb" : kind });
}

export const withoutFrame = (frames, index) => frames.filter(({ predicate }) => predicate.index !== index);

/** The frames with a person's own added, or in place of the one that has its predicate. */
export const withFrame = (frames, frame) =>
  [...withoutFrame(frames, frame.predicate.index), withPredicate(frame, { confidence: undefined })]
    .sort((a, b) => a.predicate.index - b.predicate.index);
