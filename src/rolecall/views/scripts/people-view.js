// The entities, by their number of events. The one that is chosen has its rows and mentions below them.

import { button, el, figure } from "./dom.js";
import { countsOf } from "./filters.js";
import { commonest } from "./ordering.js";
import { drawLine } from "./text-view.js";

const AGENTS = ["person", "organization"];
const OTHER_NAMES_SHOWN = 3;

export class PeopleView {
  #results;
  #everything = false;

  constructor(results) {
    this.#results = results;
  }

  draw() {
    const { person, without } = this.#results;
    const all = [...countsOf(without("about"), (item) => item.participants)];
    if (!all.length) return el("p.rc-empty", {}, "Nobody takes part in the events shown.");
    const agents = all.filter(([{ type, listed }]) => listed && AGENTS.includes(type));
    const listed = this.#everything || !agents.length ? all : agents;
    const first = commonest(listed, this.#results.limit("name"));
    const toggle = ({ target }) => {
      this.#everything = target.checked;
      this.#results.draw();
    };
    return el(`div.rc-people${person ? ".rc-chosen" : ""}`, {},
      el("div", {},
        el("ul.rc-list", { "aria-label": "Entities" }, first.map(([each, count], place) => this.#entry(each, count, first[0][1], place))),
        this.#results.more("name", listed.length),
        agents.length > 0 && agents.length < all.length && el("label.rc-hint", {},
          el("input", { type: "checkbox", checked: this.#everything, onchange: toggle, "data-key": "everything" }), "Places and things too")),
      person && el("div", {}, el("h2", { dir: "auto" }, person.name), this.#results.views.events.draw(), this.#mentions()));
  }

  #entry(person, count, most, place) {
    const isChosen = person === this.#results.person;
    const others = person.names.filter((name) => !person.name.toLowerCase().includes(name.toLowerCase())).slice(0, OTHER_NAMES_SHOWN);
    return el("li", {}, button(
      [el("span", {}, el("bdi", {}, person.name), " ", el("small.rc-soft", {}, [person.type, ...others].filter(Boolean).join(" · "))), el("span", { title: "Events" }, figure(count))],
      () => this.#results.go({ about: isChosen ? "" : person.key }),
      { "aria-pressed": String(isChosen), style: `--share: ${(100 * count) / most}%`, "data-key": `name-${place}` }));
  }

  #mentions() {
    const passages = [...this.#results.mentions.keys()];
    const lines = passages.slice(0, this.#results.limit("sentence")).map((passage, place) => {
      const line = drawLine(this.#results, passage, [], () => this.#results.follow({ doc: passage.doc, passage }));
      line.dataset.key = `sentence-${place}`;
      return el("div.rc-paragraph", { dir: passage.direction }, line);
    });
    return this.#results.isReadable && lines.length > 0 && [el("h3", {}, "In the text"), lines, this.#results.more("sentence", passages.length)];
  }
}
