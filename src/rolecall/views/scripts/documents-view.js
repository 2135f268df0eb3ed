// The list of documents, each with its number of events that pass the filters.

import { button, counted, el } from "./dom.js";
import { countsOf } from "./filters.js";

export class DocumentsView {
  #results;

  constructor(results) {
    this.#results = results;
  }

  draw() {
    const { library, filters, without } = this.#results;
    const counts = countsOf(without("document"), (item) => item.event && item.doc.title);
    const isNarrowed = filters.narrows("document");
    const titles = [...new Set(library.documents.map(({ title }) => title))].filter((title) => title && (!isNarrowed || counts.has(title)));
    const most = [...counts.values()].reduce((a, b) => Math.max(a, b), 1);
    const entries = titles.slice(0, this.#results.limit("document")).map((title, place) => el("li", {}, button(
      [el("bdi", {}, title), " ", el("span.rc-soft", {}, counted(counts.get(title) ?? 0, "event"))],
      () => this.#results.go({ document: title }, "text"),
      { style: `--share: ${(100 * (counts.get(title) ?? 0)) / most}%`, "data-key": `document-${place}` })));
    return [el("ul.rc-list", { "aria-label": "Documents" }, entries), this.#results.more("document", titles.length)];
  }
}
