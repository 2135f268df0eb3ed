// The sentences that are not yet checked, those that the model is least sure of first.

import { button, counted, el, percent } from "../../views/scripts/dom.js";

const CARDS_AT_A_TIME = 10;
const LEAST_TOKENS_OF_A_CLAUSE = 3;

function leastConfidence({ frames }) {
  let least = 1;
  for (const frame of frames) {
    for (const { confidence } of [frame.predicate, ...frame.arguments]) least = Math.min(least, confidence ?? 1);
  }
  return least;
}

/** A sentence with no predicate has most likely lost one, unless it is a heading or the like. */
function priority(passage) {
  if (passage.frames.length || passage.corrected) return leastConfidence(passage);
  return passage.tokens.length >= LEAST_TOKENS_OF_A_CLAUSE && /[.!?]\W*$/.test(passage.read) ? 0 : 0.5;
}

export class ReviewView {
  readsText = true;
  #results;
  #cards = new Map();

  constructor(results) {
    this.#results = results;
  }

  draw() {
    const waiting = [...this.#results.shown.keys()]
      .filter((passage) => !passage.checked)
      .map((passage) => [priority(passage), passage])
      .sort(([a], [b]) => a - b)
      .map(([, passage]) => passage);
    this.#cards = new Map();
    const list = el("div");
    const rest = el("p.rc-hint");
    const showMore = () => {
      const cards = waiting.splice(0, CARDS_AT_A_TIME).map((passage) => list.appendChild(this.#card(passage)));
      rest.replaceChildren(...(waiting.length ? [`${counted(waiting.length, "more sentence")}.`, more] : []));
      return cards[0];
    };
    const more = button("Show more", () => showMore().querySelector("footer button").focus());
    if (waiting.length) showMore();
    else list.append(el("p.rc-empty", {}, "Every sentence shown is checked."));
    return [list, rest];
  }

  get open() {
    return [...this.#cards.keys()];
  }

  /** A sentence keeps its place while it is corrected and checked. */
  redraw(passage) {
    this.#cards.get(passage)?.replaceWith(this.#card(passage));
  }

  #card(passage) {
    const least = leastConfidence(passage);
    const corner = least < 1 && el("small.rc-soft", { title: "The confidence of its least sure label" }, percent(least));
    // No frame is filtered out here, since checking a sentence vouches for them all.
    this.#cards.set(passage, this.#results.card(passage, passage.frames, corner));
    return this.#cards.get(passage);
  }
}
