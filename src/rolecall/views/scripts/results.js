// The results of a page: its filters, its tabs and the view that they choose. See results.html.
// What is chosen is kept in the browser's history, so that Back and a reload return to it.

import { DocumentsView } from "./documents-view.js";
import { button, byId, counted, el, figure, fill, keepingFocus } from "./dom.js";
import { EventsView } from "./events-view.js";
import { Filters } from "./filters.js";
import { drawFrame } from "./frames.js";
import { Library } from "./library.js";
import { PeopleView } from "./people-view.js";
import { TextView, marked } from "./text-view.js";
import { TimelineView } from "./timeline-view.js";

const ENTRIES_AT_FIRST = 25;
const MOST_ENTRIES_PRINTED = 10_000;

function placeInFile({ page, time } = {}) {
  if (page != null) return `page ${page}`;
  return time != null && new Date(1000 * time).toISOString().slice(11, 19);
}

export function remember(state, method = "replaceState") {
  try {
    history[method]({ ...history.state, ...state }, "");
  } catch (error) { // Safari allows only so many changes a minute, and a mail's preview none.
    if (error.name !== "SecurityError") throw error;
  }
}

export class Results {
  library = new Library();
  /** The items that pass the filters, and those of them that are events. */
  items = [];
  events = [];
  /** The passages to show, each with its frames that pass. */
  shown = new Map();
  /** The entity that is chosen, and its mentions in each passage. */
  person;
  mentions = new Map();
  order;
  views = {
    text: new TextView(this), events: new EventsView(this), people: new PeopleView(this),
    timeline: new TimelineView(this), documents: new DocumentsView(this),
  };
  filters = new Filters(byId("filters"), () => {
    this.#limits = {};
    this.refresh();
  });
  /** Adds to a sentence's card. The viewer puts its means of correcting here. */
  extendCard = () => {};
  /** Fetches a database's document. */
  read = async () => {};
  #limits = {};
  #printing = false;

  constructor() {
    byId("tabs").addEventListener("change", () => this.refresh());
    for (const name of ["beforeprint", "afterprint"]) {
      addEventListener(name, () => {
        this.#printing = name === "beforeprint";
        if (this.view.readsText) this.view.drawRest?.();
        else this.draw();
      });
    }
  }

  get #tabs() {
    return byId("tabs").elements.view;
  }

  /** A database's text is read a document at a time. */
  get isReadable() {
    return !this.library.isStored || this.filters.chosen.document !== "";
  }

  get view() {
    const view = this.views[this.#tabs.value];
    return view.readsText && !this.isReadable ? this.views.documents : view;
  }

  get state() {
    return { tab: this.#tabs.value, filters: this.filters.chosen, order: this.order, limits: this.#limits };
  }

  show(library, { tab = this.#tabs.value, filters = {}, order, limits = {} } = {}) {
    [this.library, this.filters.chosen, this.order, this.#limits] = [library, filters, order, limits];
    const isOne = !library.isStored && new Set(library.documents.map(({ title }) => title)).size < 2;
    byId("tabs").querySelector("[value=documents]").parentElement.hidden = isOne;
    this.#tabs.value = this.views[tab] && !(isOne && tab === "documents") ? tab : "text";
    byId("results").hidden = false;
    this.refresh();
  }

  refresh() {
    this.recount();
    this.draw();
  }

  recount() {
    const { library, filters } = this;
    const { about, document: title } = filters.chosen;
    // The menus count what the view lists: frames in the text, and events elsewhere.
    ({ items: this.items, without: this.without } = filters.apply(library, !this.view.readsText));
    this.events = this.items.filter((item) => item.event);
    this.person = library.people.get(about);
    const documents = library.documents.filter((doc) => !title || doc.title === title);
    this.mentions = new Map(this.person ? documents.flatMap((doc) => mentionsIn(doc, this.person)) : []);

    const frames = new Map();
    for (const item of this.items) {
      if (item.passage && !frames.get(item.passage)?.push(item.frame)) frames.set(item.passage, [item.frame]);
    }
    const [showsAll, showsMentions] = [!filters.narrows("document"), !filters.narrows("document", "about")];
    const isShown = (passage) => showsAll || frames.has(passage) || (showsMentions && this.mentions.has(passage));
    this.shown = new Map(documents.flatMap((doc) => doc.passages).filter(isShown).map((passage) => [passage, frames.get(passage) ?? []]));
    byId("printed-filters").textContent = filters.narrows() ? `Filtered by ${filters.describe(library)}.` : "";
  }

  showStatus() {
    const { documents } = this.library;
    const among = (count, all, noun) => (this.filters.narrows() ? `${figure(count)} of ${counted(all, noun)}` : counted(all, noun));
    const titles = (docs) => new Set(docs.map(({ title }) => title)).size;
    let status;
    if (this.view.readsText) {
      const all = this.library.isStored ? this.#chosenDocument?.passages.length ?? 0 : documents.reduce((sum, doc) => sum + doc.passages.length, 0);
      status = `${counted(this.items.length, "frame")} in ${among(this.shown.size, all, "sentence")}`;
    } else {
      const all = titles(documents);
      status = counted(this.events.length, "event") + (all > 1 ? ` in ${among(titles(this.events.filter(({ doc }, place, events) => doc !== events[place - 1]?.doc).map(({ doc }) => doc)), all, "document")}` : "");
    }
    byId("status").textContent = status;
  }

  get #chosenDocument() {
    const { document: title } = this.filters.chosen;
    return title ? this.library.documents.find((doc) => doc.title === title) : undefined;
  }

  draw() {
    const [root, doc, { view }] = [byId("frames"), this.#chosenDocument, this];
    const isUnread = doc && !doc.outline;
    if (isUnread) this.read(doc);
    const isEmpty = view.readsText ? !this.shown.size : this.filters.narrows("about", "document") && !this.items.length;
    const nothing = this.filters.narrows() ? "Nothing matches. Clear a filter to see more." : "There are no frames to show.";
    keepingFocus(root, () => fill(root, isEmpty ? el("p.rc-empty", {}, isUnread ? "Reading the document…" : nothing) : view.draw()));
    this.showStatus();
    remember({ view: this.state });
  }

  /** Change some filters or the tab, as a step that Back undoes. */
  go(filters, tab = this.#tabs.value) {
    remember({}, "pushState");
    this.show(this.library, { ...this.state, tab, filters: { ...this.filters.chosen, ...filters }, limits: { name: this.#limits.name } });
  }

  sort(order) {
    [this.order, this.#limits.event] = [order, undefined];
    this.draw();
  }

  /** How many entries of a list are drawn. */
  limit(noun) {
    return this.#printing ? MOST_ENTRIES_PRINTED : this.#limits[noun] ?? ENTRIES_AT_FIRST;
  }

  /** The line under a list. The focus goes on to the first new entry, which has the key `noun-place`. */
  more(noun, count, remark) {
    const limit = this.limit(noun);
    const showMore = () => {
      this.#limits[noun] = 4 * limit;
      this.draw();
      byId("frames").querySelector(`[data-key="${noun}-${limit}"]`).focus();
    };
    return el(`p.rc-hint${count > limit ? ".rc-cut" : ""}`, {}, count > limit && `The first ${figure(limit)} of `, `${counted(count, noun)}. `, remark,
      count > limit && button("Show more", showMore, { "data-key": `more-${noun}` }));
  }

  /** Go to an item's sentence. */
  async follow({ doc, passage, event }) {
    this.go(this.library.isStored ? { document: doc.title } : {}, "text");
    if (!passage) await this.read(doc);
    passage ??= doc.passages.find(({ start, end }) => start <= event.predicate_start && event.predicate_start < end);
    if (this.shown.has(passage) && this.view === this.views.text) this.view.reveal(passage);
  }

  card(passage, frames, corner) {
    const place = placeInFile(passage.frames[0]);
    const card = el(`article.rc-sentence${passage.checked ? ".rc-checked" : ""}`, {},
      el("header", {}, el("p.rc-text", { dir: passage.direction }, marked(passage, [], this.mentions.get(passage))), place && el("small.rc-soft", {}, place), corner),
      el("div", {},
        frames.map((frame) => drawFrame(passage, frame)),
        !frames.length && el("p.rc-soft.rc-none", {}, passage.frames.length ? "The filters hide its frames." : "No predicates.")));
    this.extendCard(card, passage, frames);
    return card;
  }
}

/** Each passage of a document that mentions a person, with those mentions. */
function mentionsIn({ entities, passages }, person) {
  const mentions = entities.filter((entity) => entity.person === person).flatMap((entity) => entity.mentions).sort(([a], [b]) => a - b);
  let place = 0;
  return [...Map.groupBy(mentions, ([start]) => {
    while (place < passages.length - 1 && passages[place].end <= start) place++;
    return passages[place];
  })];
}

/** For a page with no server behind it. */
export function showEmbedded(library) {
  const results = new Results();
  const restore = () => results.show(library, history.state?.view);
  addEventListener("popstate", restore);
  restore();
}
