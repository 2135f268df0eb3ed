// The text as text. A sentence opens, where it stands, into a card with its frames.

import { button, el, keepingFocus } from "./dom.js";
import { textBetween } from "./passages.js";

const MOST_FRAMES_OPEN_AT_FIRST = 24;
const SENTENCES_A_BLOCK = 40; // The browser lays out only the blocks that are near the screen.

export class TextView {
  #results;
  #elements = new Map();
  #open = new WeakMap();
  #openByDefault;
  #title; // Of the last passage drawn.
  #body;
  #waiting = []; // The passages that are not yet drawn.

  constructor(results) {
    this.#results = results;
    addEventListener("beforeprint", () => this.#drawRest());
  }

  /** The first screens are drawn now, and the rest in the moments after, so that a filter is quick. */
  draw() {
    this.#openByDefault = this.#results.frameCount <= MOST_FRAMES_OPEN_AT_FIRST;
    this.#elements.clear();
    this.#body = el("div");
    const waiting = (this.#waiting = [...this.#results.shown.keys()]);
    const drawSome = () => {
      if (waiting !== this.#waiting || this.#results.view !== this) return;
      if (waiting.length) this.#drawBlock();
      if (waiting.length) requestAnimationFrame(() => setTimeout(drawSome));
    };
    drawSome();
    const hint = el("p.rc-hint", {}, "Click a sentence to see its frames.",
      button("Open all", () => this.#setAll(true), { class: "rc-quiet", "data-key": "open" }),
      button("Close all", () => this.#setAll(false), { class: "rc-quiet", "data-key": "close" }));
    return [!this.#openByDefault && hint, this.#body];
  }

  #drawBlock() {
    const block = el("div.rc-block");
    const { searching } = this.#results.filters;
    let paragraph;
    for (const passage of this.#waiting.splice(0, SENTENCES_A_BLOCK)) {
      const { title } = passage.outline;
      const isNewTitle = title && (!this.#elements.size || title !== this.#title);
      if (isNewTitle) block.append(el("h2.rc-id", {}, title));
      if (!paragraph || searching || passage.opens_paragraph) {
        paragraph = block.appendChild(el("div.rc-paragraph", { dir: "auto" }));
      }
      this.#elements.set(passage, this.#sentence(passage));
      paragraph.append(this.#elements.get(passage), " ");
      this.#title = title;
    }
    this.#body.append(block);
  }

  #drawRest() {
    while (this.#waiting.length && this.#results.view === this) this.#drawBlock();
  }

  /** Open a sentence, and bring it to the screen. */
  reveal(passage) {
    this.#drawRest();
    this.#set(passage, true);
    this.#elements.get(passage).scrollIntoView({ block: "start" });
  }

  redraw(passage) {
    const old = this.#elements.get(passage);
    if (!old) return;
    this.#elements.set(passage, this.#sentence(passage));
    keepingFocus(old.parentElement, () => old.replaceWith(this.#elements.get(passage)));
  }

  #set(passage, open) {
    this.#open.set(passage, open);
    this.redraw(passage);
    const element = this.#elements.get(passage);
    (element.querySelector(".rc-close") ?? element).focus({ preventScroll: true });
  }

  #setAll(open) {
    for (const passage of this.#results.shown.keys()) this.#open.set(passage, open);
    this.#results.draw();
  }

  #sentence(passage) {
    const frames = this.#results.shown.get(passage) ?? [];
    if (!(this.#open.get(passage) ?? this.#openByDefault)) return this.#line(passage, frames);
    const close = button("×", () => this.#set(passage, false),
      { class: "rc-quiet rc-close", "aria-label": "Close this sentence", "data-key": `close-${passage.number}` });
    return this.#results.card(passage, frames, close);
  }

  #line(passage, frames) {
    const parts = [];
    let position = passage.sentence.start;
    for (const { predicate } of frames) {
      if (predicate.start < position) continue;
      parts.push(textBetween(passage, position, predicate.start), el("b", {}, textBetween(passage, predicate.start, predicate.end)));
      position = predicate.end;
    }
    const onclick = () => getSelection().isCollapsed && this.#set(passage, true); // Not while selecting text.
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#set(passage, true);
    };
    return el(`span.rc-line${passage.checked ? ".rc-checked" : ""}`,
      { role: "button", tabindex: 0, "aria-expanded": "false", onclick, onkeydown },
      parts, textBetween(passage, position, passage.sentence.end));
  }
}
