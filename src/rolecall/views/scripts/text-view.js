// The text as text. A sentence opens, where it stands, into a card with its frames.

import { button, el, keepingFocus } from "./dom.js";

const MOST_FRAMES_OPEN_AT_FIRST = 24;
const SENTENCES_A_BLOCK = 40; // The browser lays out only the blocks that are near the screen.

export class TextView {
  readsText = true;
  #results;
  #elements = new Map();
  #isOpen = new WeakMap();
  #openByDefault;
  #title; // Of the last passage drawn.
  #body;
  #waiting = []; // The passages that are not yet drawn.

  constructor(results) {
    this.#results = results;
  }

  /** The first screens are drawn now, and the rest in the moments after, so that a filter is quick. */
  draw() {
    this.#openByDefault = this.#results.items.length <= MOST_FRAMES_OPEN_AT_FIRST;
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
    const searching = this.#results.filters.narrows("document");
    let paragraph;
    for (const passage of this.#waiting.splice(0, SENTENCES_A_BLOCK)) {
      const { title } = passage.doc;
      const isNewTitle = title && (!this.#elements.size || title !== this.#title);
      if (isNewTitle) block.append(el("h2.rc-id", { dir: "auto" }, title));
      if (!paragraph || searching || passage.opens_paragraph) {
        paragraph = block.appendChild(el("div.rc-paragraph", { dir: passage.direction }));
      }
      this.#elements.set(passage, this.#sentence(passage));
      paragraph.append(this.#elements.get(passage), " ");
      this.#title = title;
    }
    this.#body.append(block);
  }

  drawRest() {
    while (this.#waiting.length && this.#results.view === this) this.#drawBlock();
  }

  /** Open a sentence, and bring it to the screen. */
  reveal(passage) {
    while (!this.#elements.has(passage)) this.#drawBlock();
    this.#set(passage, true);
    this.#elements.get(passage).scrollIntoView({ block: "start" });
  }

  /** The passages that are drawn with their frames. */
  get open() {
    return [...this.#elements].filter(([, element]) => element.matches("article")).map(([passage]) => passage);
  }

  redraw(passage) {
    const old = this.#elements.get(passage);
    if (!old) return;
    this.#elements.set(passage, this.#sentence(passage));
    keepingFocus(old.parentElement, () => old.replaceWith(this.#elements.get(passage)));
  }

  #set(passage, open) {
    this.#isOpen.set(passage, open);
    this.redraw(passage);
    const element = this.#elements.get(passage);
    (element.querySelector(".rc-close") ?? element).focus({ preventScroll: true });
  }

  #setAll(open) {
    for (const passage of this.#results.shown.keys()) this.#isOpen.set(passage, open);
    this.#results.draw();
  }

  #sentence(passage) {
    const frames = this.#results.shown.get(passage) ?? [];
    if (!(this.#isOpen.get(passage) ?? this.#openByDefault)) {
      return drawLine(this.#results, passage, frames, () => this.#set(passage, true));
    }
    const close = button("×", () => this.#set(passage, false),
      { class: "rc-quiet rc-close", "aria-label": "Close this sentence", "data-key": `close-${passage.key}` });
    return this.#results.card(passage, frames, close);
  }
}

/** A sentence's text, with these frames' predicates in bold and these mentions marked. */
export function marked(passage, frames, mentions = []) {
  const predicates = frames.map(({ predicate }) => [predicate.start, predicate.end]);
  const stretches = (spans, name, [from, to], inner) => {
    const parts = [];
    let position = from;
    for (const [start, end] of spans) {
      if (start < position || end > to) continue;
      parts.push(inner([position, start]), el(name, {}, inner([start, end])));
      position = end;
    }
    return [parts, inner([position, to])];
  };
  return stretches(mentions, "mark", [passage.start, passage.end], (part) =>
    stretches(predicates, "b", part, ([start, end]) => passage.between(start, end)));
}

export function drawLine(results, passage, frames, open) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    open();
  };
  return el(`span.rc-line${passage.checked ? ".rc-checked" : ""}`,
    // A click does not open it while text is being selected.
    { role: "button", tabindex: 0, "aria-expanded": "false", "data-key": `line-${passage.key}`, onclick: () => getSelection().isCollapsed && open(), onkeydown },
    marked(passage, frames, results.mentions.get(passage)));
}
