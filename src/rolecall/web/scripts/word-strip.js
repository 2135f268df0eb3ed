// A sentence's words, painted with one frame's roles, of which the user selects a run.

import { el } from "../../views/scripts/dom.js";
import { roleClass } from "../../views/scripts/frames.js";
import { predicateParts } from "../../views/scripts/passages.js";

export class WordStrip {
  #anchor; // Where the selection began, if there is one.
  #cursor = 0;
  #step; // From a word to the one on its right.
  #pressed;
  #onselect;
  #words = [];

  constructor(onselect) {
    this.#onselect = onselect;
  }

  /** The first token selected and the one after the last, or undefined. */
  get span() {
    if (this.#anchor === undefined) return undefined;
    return [Math.min(this.#anchor, this.#cursor), Math.max(this.#anchor, this.#cursor) + 1];
  }

  clear() {
    this.#anchor = undefined;
  }

  draw({ tokens, direction }, frame) {
    this.#step = direction === "rtl" ? -1 : 1;
    const roles = [];
    for (const { role, tokens: [first, stop] } of frame?.arguments ?? []) {
      for (let index = first; index < stop; index++) roles[index] = role;
    }
    for (const { index } of frame ? predicateParts(frame) : []) roles[index] = "V";
    this.#words = tokens.map(({ text }, index) =>
      el(roles[index] ? `button.rc-span.${roleClass(roles[index])}` : "button", {
        type: "button",
        title: roles[index],
        "data-key": `word-${index}`,
        onclick: (event) => this.#click(index, event),
        onkeydown: (event) => this.#key(index, event),
        onpointerdown: () => (this.#pressed = index),
        onpointerenter: (event) => event.buttons === 1 && this.#pressed !== undefined && this.#select(this.#pressed, index),
      }, text));
    this.#paint();
    return el("div.words", { dir: direction, role: "group", "aria-label": "Words", onpointerleave: () => (this.#pressed = undefined) }, this.#words);
  }

  /** A first click selects a word and a second the run up to another, which needs no Shift key. */
  #click(index, { shiftKey, detail }) {
    const [first, stop] = this.span ?? [];
    const extending = this.span && (shiftKey || (detail > 0 && stop - first === 1));
    if (stop - first === 1 && index === first) this.#select(undefined, index);
    else this.#select(extending ? this.#anchor : index, index);
  }

  #key(index, event) {
    const last = this.#words.length - 1;
    const wanted = { ArrowLeft: index - this.#step, ArrowRight: index + this.#step, Home: 0, End: last }[event.key];
    if (wanted === undefined || event.altKey) return;
    const target = Math.min(Math.max(wanted, 0), last);
    event.preventDefault();
    this.#select(event.shiftKey ? (this.#anchor ?? index) : target, target);
  }

  #select(anchor, cursor) {
    [this.#anchor, this.#cursor] = [anchor, cursor];
    this.#paint();
    this.#words[cursor].focus();
    this.#onselect();
  }

  #paint() {
    const [first, stop] = this.span ?? [];
    this.#words.forEach((word, index) => {
      word.ariaPressed = first <= index && index < stop;
      word.tabIndex = index === this.#cursor ? 0 : -1;
    });
  }
}
