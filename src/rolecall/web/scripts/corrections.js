// The corrections to one text: making them, keeping them, and undoing them.

import { askJson, draftOf } from "./api.js";
import { framesMovedTo } from "./edits.js";
import { complain } from "./notices.js";
import { embed } from "./saved-page.js";
import { saveCorrection } from "./store.js";

const SENTENCES_OF_CONTEXT = 30; // An item of a list takes its subject from the list's opening line.

const stateOf = ({ number, sentence, events, checked }) => ({ number, sentence, events, checked });

// A model gives a sentence the same confidences wherever it stands, and a retrained one gives others.
const answerFor = (text, { tokens, frames }) =>
  JSON.stringify([text, tokens.map((token) => token.text), frames.map(({ predicate, arguments: all }) =>
    [predicate, ...all].map(({ confidence }) => confidence))]);

export class Corrections {
  #id;
  #passages;
  #originals;
  #onchange;
  #changed = new Set();
  #undone = [];
  #done = [];

  /** `onchange` hears of each passage that has changed. */
  constructor(id, passages, stored, onchange) {
    [this.#id, this.#passages, this.#onchange] = [id, passages, onchange];
    this.#originals = passages.map(({ sentence }) => sentence);
    for (const state of stored) this.#changed.add(Object.assign(passages[state.number], state));
    embed("corrections", JSON.stringify(stored));
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  setFrames(passage, frames) {
    this.#make({ ...stateOf(passage), sentence: { ...passage.sentence, frames } });
  }

  setChecked(passage, checked) {
    this.#make({ ...stateOf(passage), checked });
  }

  undo() {
    return this.#step(this.#done, this.#undone);
  }

  redo() {
    return this.#step(this.#undone, this.#done);
  }

  /** Take over the corrections of an earlier text's sentences that have the same answer here. Gives how many. */
  inherit(earlier) {
    const kept = earlier.#passages.filter((passage) => passage.checked || earlier.#changed.has(passage));
    const byAnswer = new Map(kept.map((old) => [answerFor(old.text, earlier.#originals[old.number]), old]));
    for (const passage of kept.length ? this.#passages : []) {
      const old = byAnswer.get(answerFor(passage.text, passage.sentence));
      if (!old) continue;
      const sentence = { ...passage.sentence, frames: framesMovedTo(passage, old.sentence.frames) };
      this.#keep({ ...stateOf(old), number: passage.number, sentence });
    }
    return this.#changed.size;
  }

  #make(state) {
    this.#undone = [];
    this.#step([state], this.#done);
  }

  #step(from, to) {
    const state = from.pop();
    if (!state) return undefined;
    const passage = this.#passages[state.number];
    const before = stateOf(passage);
    to.push(before);
    this.#onchange(this.#keep(state));
    if (state.sentence !== before.sentence) {
      this.#complete(passage).catch(complain("Your correction is kept, but its role names and events are not up to date"));
    }
    return passage;
  }

  #keep(state) {
    const passage = Object.assign(this.#passages[state.number], state);
    this.#changed.add(passage);
    embed("corrections", JSON.stringify([...this.#changed].map(stateOf)));
    saveCorrection(this.#id, state).catch(complain("This browser could not store your correction, so download it before you leave"));
    return passage;
  }

  /** The server names the corrected roles, and works out the sentence's events again. */
  async #complete(passage) {
    const { sentence, number, outline } = passage;
    const context = this.#passages.slice(Math.max(number - SENTENCES_OF_CONTEXT, 0), number + 1);
    const answer = await askJson("complete", draftOf(context.filter((other) => other.outline === outline)));
    if (passage.sentence !== sentence) return; // A later correction has its own answer coming.
    this.#onchange(this.#keep({ ...stateOf(passage), sentence: answer.sentence, events: answer.events }), true);
  }
}
