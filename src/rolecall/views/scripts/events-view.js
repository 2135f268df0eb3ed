// A sortable table of events. Each row leads to its sentence.

import { button, el, percent } from "./dom.js";
import { ALPHABET, firstInOrder } from "./ordering.js";

const HEADINGS = {
  who: "Who", did: "Did", what: "What", happened: "Happened", duty: "Duty", date: "Date", condition: "Condition",
  details: "Details", speaker: "Says who", source: "Source", confidence: "Sure",
};
const DETAILS = { to_whom: "to", from_whom: "from", how_much: "how much", when: "when", where: "where", why: "why", how: "how" };

function detailsOf(event) {
  const parts = Object.entries(DETAILS).map(([column, name]) => event[column] && `${name}: ${event[column]}`);
  return [...parts, event.others].filter(Boolean).join(" · ") || undefined;
}

const cellOf = ({ event }, column) => (column === "details" ? detailsOf(event) : event[column]);

/** Says where an event stands, and leads there. */
export function sourceButton(results, item, key) {
  const { doc, event: { page, time, section }, passage } = item;
  const places = [page && `page ${page}`, time?.slice(0, 8), section].filter(Boolean);
  if (!places.length && passage) places.push(`sentence ${passage.place + 1}`);
  return button([doc.title && el("bdi", {}, doc.title), " ", el("small", { dir: "auto" }, places.join(", "))], () => results.follow(item),
    { class: "rc-quiet rc-place", title: "Go to the sentence", "data-key": key });
}

/** A click anywhere in an event's row does what its button does. */
export const following = (results, item) => (click) =>
  !click.target.closest("button") && getSelection().isCollapsed && results.follow(item);

export class EventsView {
  #results;

  constructor(results) {
    this.#results = results;
  }

  draw() {
    const { events } = this.#results;
    if (!events.length) return el("p.rc-empty", {}, "None of the frames shown is an event.");
    const rows = this.#inOrder(events, this.#results.limit("event"));
    const columns = Object.keys(HEADINGS).filter((column) =>
      column === "source" || column === this.#order.column || rows.some((row) => cellOf(row, column) != null));
    const table = el("table", {},
      el("thead", {}, el("tr", {}, columns.map((column) => this.#heading(column)))),
      el("tbody", {}, rows.map((row, place) => this.#row(row, place, columns))));
    return [el("div.rc-table", {}, table), this.#results.more("event", events.length)];
  }

  get #order() {
    return this.#results.order ?? { column: "source", sign: 1 };
  }

  #inOrder(events, count) {
    const { column, sign } = this.#order;
    if (column === "source") return sign > 0 ? events.slice(0, count) : events.slice(-count).reverse();
    return firstInOrder(events, count, (one, other) => {
      const [a, b] = [cellOf(one, column), cellOf(other, column)];
      if (a == null || b == null) return (a == null) - (b == null); // Empty cells go last either way.
      return a === b ? 0 : sign * (typeof a === "number" ? a - b : ALPHABET.compare(a, b));
    });
  }

  #heading(column) {
    const sign = this.#order.column === column ? this.#order.sign : 0;
    return el("th", { scope: "col", "aria-sort": sign ? (sign > 0 ? "ascending" : "descending") : null },
      button(HEADINGS[column], () => this.#results.sort({ column, sign: -sign || 1 }), { "data-key": column }));
  }

  #row(item, place, columns) {
    const cell = (column) => {
      if (column === "source") return sourceButton(this.#results, item, `event-${place}`);
      const value = cellOf(item, column);
      return value != null && el("bdi", { title: column === "details" && value }, column === "confidence" ? percent(value) : value);
    };
    return el("tr", { "data-happened": item.happened, "data-duty": item.duty, onclick: following(this.#results, item) },
      columns.map((column) => el(`td.rc-${column}`, { "data-heading": HEADINGS[column] }, cell(column))));
  }
}
