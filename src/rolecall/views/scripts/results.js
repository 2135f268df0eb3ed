// The results of a page: its filters, its tabs and the view that they choose. See results.html.

import { byId, counted, el, figure, fill, keepingFocus } from "./dom.js";
import { EventsView } from "./events-view.js";
import { Filters } from "./filters.js";
import { drawFrame } from "./frames.js";
import { readingOf } from "./passages.js";
import { TextView } from "./text-view.js";

function placeInFile({ page, time } = {}) {
  if (page != null) return `page ${page}`;
  return time != null && new Date(1000 * time).toISOString().slice(11, 19);
}

export class Results {
  passages = [];
  /** The passages that pass the filters, each with its frames that do. */
  shown = new Map();
  frameCount = 0;
  views = { text: new TextView(this), events: new EventsView(this) };
  filters = new Filters(byId("filters"), () => this.refresh());
  /** Adds to a sentence's card. The viewer puts its means of correcting here. */
  extendCard = () => {};

  constructor() {
    byId("tabs").addEventListener("change", () => this.draw());
  }

  get #tabs() {
    return byId("tabs").elements.view;
  }

  get view() {
    return this.views[this.#tabs.value];
  }

  show(passages) {
    this.passages = passages;
    this.filters.clear();
    byId("results").hidden = false;
    this.refresh();
  }

  refresh() {
    this.recount();
    this.draw();
  }

  recount() {
    this.shown = this.filters.apply(this.passages);
    this.frameCount = 0;
    for (const frames of this.shown.values()) this.frameCount += frames.length;
    const sentences = this.filters.searching
      ? `${figure(this.shown.size)} of ${counted(this.passages.length, "sentence")}`
      : counted(this.shown.size, "sentence");
    byId("status").textContent = `${counted(this.frameCount, "frame")} in ${sentences}`;
    byId("printed-filters").textContent = this.filters.searching ? `Filtered by ${this.filters.describe()}.` : "";
  }

  draw() {
    const nothing = this.filters.searching ? "Nothing matches. Clear a filter to see more." : "There are no frames to show.";
    const root = byId("frames");
    keepingFocus(root, () => fill(root, this.shown.size ? this.view.draw() : el("p.rc-empty", {}, nothing)));
  }

  reveal(passage) {
    this.#tabs.value = "text";
    this.draw();
    this.views.text.reveal(passage);
  }

  card(passage, frames, corner) {
    const all = passage.sentence.frames;
    const place = placeInFile(all[0]);
    const card = el(`article.rc-sentence${passage.checked ? ".rc-checked" : ""}`, {},
      el("header", {}, el("p.rc-text", { dir: "auto" }, readingOf(passage)), place && el("small.rc-soft", {}, place), corner),
      el("div", {},
        frames.map((frame) => drawFrame(passage, frame)),
        !frames.length && el("p.rc-soft.rc-none", {}, all.length ? "The filters hide its frames." : "No predicates.")));
    this.extendCard(card, passage, frames);
    return card;
  }
}
