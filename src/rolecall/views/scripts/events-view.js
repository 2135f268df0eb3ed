// A sortable table of events. Each row leads to its sentence.

import { button, counted, el, figure, percent } from "./dom.js";
import { eventOf } from "./passages.js";

const ROWS_AT_A_TIME = 25;
const HEADINGS = {
  number: "Sentence", who: "Who", did: "Did", what: "What", others: "Other roles", when: "When",
  where: "Where", happened: "Happened", speaker: "Says who", confidence: "Sure",
};
const ALPHABET = new Intl.Collator("en", { numeric: true });

export class EventsView {
  #results;
  #order = { column: "number", sign: 1 };
  #limit = ROWS_AT_A_TIME;

  constructor(results) {
    this.#results = results;
    for (const [name, limit] of [["beforeprint", Infinity], ["afterprint", ROWS_AT_A_TIME]]) {
      addEventListener(name, () => results.view === this && this.#show(limit));
    }
  }

  draw() {
    const rows = this.#rows();
    if (!rows.length) return el("p.rc-empty", {}, "None of the frames shown is an event.");
    const columns = Object.keys(HEADINGS).filter((column) => rows.some((row) => row[column] != null));
    const table = el("table", {},
      el("thead", {}, el("tr", {}, columns.map((column) => this.#heading(column)))),
      el("tbody", {}, rows.slice(0, this.#limit).map((row) => this.#row(row, columns))));
    const more = rows.length > this.#limit
      && button("Show more", () => this.#show(this.#limit * 4), { "data-key": "more" });
    return [
      el("div.rc-table", {}, table),
      el("p.rc-hint", {}, more && `The first ${figure(this.#limit)} of `, `${counted(rows.length, "event")}.`, more),
    ];
  }

  #show(limit) {
    this.#limit = limit;
    this.#results.draw();
  }

  #rows() {
    const rows = [];
    for (const [passage, frames] of this.#results.shown) {
      for (const frame of frames) {
        const event = eventOf(passage, frame);
        if (event) rows.push({ ...event, number: passage.number + 1, passage });
      }
    }
    const { column, sign } = this.#order;
    return rows.sort(({ [column]: a }, { [column]: b }) => {
      if (a == null || b == null) return (a == null) - (b == null); // Empty cells go last either way.
      return sign * (typeof a === "number" ? a - b : ALPHABET.compare(a, b));
    });
  }

  #heading(column) {
    const sign = this.#order.column === column ? this.#order.sign : 0;
    const sort = () => {
      this.#order = { column, sign: -sign || 1 };
      this.#show(ROWS_AT_A_TIME);
    };
    return el("th", { scope: "col", "aria-sort": sign ? (sign > 0 ? "ascending" : "descending") : null },
      button(HEADINGS[column], sort, { "data-key": column }));
  }

  #row(row, columns) {
    const cell = (column) => {
      if (column === "number") return el("button.rc-quiet", { type: "button", title: "Go to the sentence" }, figure(row.number));
      if (column === "confidence") return row.confidence != null && percent(row.confidence);
      return row[column];
    };
    return el("tr", { "data-happened": row.happened, onclick: () => getSelection().isCollapsed && this.#results.reveal(row.passage) },
      columns.map((column) => el(`td.rc-${column}`, { "data-heading": HEADINGS[column] }, cell(column))));
  }
}
