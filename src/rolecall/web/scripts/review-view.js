// The sentences that are not yet checked, those that the model is least sure of first.

import { button, counted, el, percent } from "../../views/scripts/dom.js";

const CARDS_AT_A_TIME = 10;

function leastConfidence({ sentence }) {
  let least = 1;
  for (const frame of sentence.frames) {
    for (const { confidence } of [frame.predicate, ...frame.arguments]) least = Math.min(least, confidence ?? 1);
  }
  return least;
}

export class ReviewView {
  #results;
  #cards = new Map();

  constructor(results) {
    this.#results = results;
  }

  draw() {
    const waiting = [...this.#results.shown.keys()]
      .filter((passage) => !passage.checked)
      .map((passage) => [leastConfidence(passage), passage])
      .sort(([a], [b]) => a - b)
      .map(([, passage]) => passage);
    this.#cards = new Map();
    const list = el("div");
    const rest = el("p.rc-hint");
    const showMore = () => {
      for (const passage of waiting.splice(0, CARDS_AT_A_TIME)) list.append(this.#card(passage));
      rest.replaceChildren(...(waiting.length ? [`${counted(waiting.length, "more sentence")}.`, more] : []));
    };
    const more = button("Show more", showMore);
    if (waiting.length) showMore();
    else list.append(el("p.rc-empty", {}, "Every sentence shown is checked."));
    return [list, rest];
  }

  /** A sentence keeps its place while it is corrected and checked. */
  redraw(passage) {
    this.#cards.get(passage)?.replaceWith(this.#card(passage));
  }

  #card(passage) {
    const least = leastConfidence(passage);
    const corner = least < 1 && el("small.rc-soft", { title: "The confidence of its least sure label" }, percent(least));
    // No frame is filtered out here, since checking a sentence vouches for them all.
    this.#cards.set(passage, this.#results.card(passage, passage.sentence.frames, corner));
    return this.#cards.get(passage);
  }
}
