// The filters: which frames pass them, and how many each choice would leave.

import { figure, fill } from "./dom.js";
import { eventOf } from "./passages.js";

const MENUS = ["roleset", "role", "happened"];
const FACETS = ["lemma", "kind", ...MENUS];
const MOST_SUGGESTIONS = 50;

function facetsOf(passage, frame) {
  const { lemma, text, roleset, kind } = frame.predicate;
  const stem = roleset?.slice(0, roleset.lastIndexOf("."));
  const distinct = (values) => [...new Set(values)].filter(Boolean);
  return {
    // As with `--lemma`, "acquire" finds "acquisition" too.
    lemma: distinct([lemma ?? text, stem].map((name) => name?.toLowerCase().replaceAll("_", " "))),
    word: text.toLowerCase(),
    kind: [kind ?? "verb"],
    roleset: distinct([roleset]),
    role: distinct(frame.arguments.map(({ role }) => role)),
    happened: distinct([eventOf(passage, frame)?.happened]),
  };
}

export class Filters {
  #form;
  #facets = new WeakMap(); // By sentence, which a correction replaces.

  constructor(form, onchange) {
    this.#form = form;
    form.addEventListener("input", onchange);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.elements.clear.addEventListener("click", () => {
      this.clear();
      onchange();
    });
  }

  get #boxes() {
    return [...this.#form.elements.kind];
  }

  get chosen() {
    const { elements } = this.#form;
    return {
      lemma: elements.lemma.value.trim().toLowerCase().replaceAll("_", " "),
      ...Object.fromEntries(MENUS.map((name) => [name, elements[name].value])),
      kind: this.#boxes.filter((box) => box.checked).map((box) => box.value),
    };
  }

  /** Whether the user is looking for something, so that sentences without it are left out. */
  get searching() {
    const { kind, ...others } = this.chosen;
    return Object.values(others).some(Boolean) || this.#boxes.some((box) => box.defaultChecked && !box.checked);
  }

  clear() {
    this.#form.reset();
    for (const name of MENUS) this.#form.elements[name].value = "";
  }

  /** The choices in words, for a page that holds only what passed them. */
  describe() {
    const { kind, ...others } = this.chosen;
    const parts = Object.entries(others).filter(([, value]) => value).map((pair) => pair.join(" "));
    if (kind.length < this.#boxes.length) parts.push(`kind ${kind.join(" or ") || "none"}`);
    return parts.join("; ");
  }

  #facetsIn(passage) {
    const { sentence } = passage;
    if (!this.#facets.has(sentence)) {
      this.#facets.set(sentence, sentence.frames.map((frame) => facetsOf(passage, frame)));
    }
    return this.#facets.get(sentence);
  }

  #tests(passages) {
    const chosen = this.chosen;
    const isWord = ({ lemma, word }) => word === chosen.lemma || lemma.includes(chosen.lemma);
    const beginsWord = ({ lemma, word }) => [word, ...lemma].some((name) => name.startsWith(chosen.lemma));
    const tests = [["kind", ({ kind }) => chosen.kind.includes(kind[0])]];
    if (chosen.lemma) {
      const whole = passages.some((passage) => this.#facetsIn(passage).some(isWord));
      tests.push(["lemma", whole ? isWord : beginsWord]);
    }
    for (const name of MENUS) {
      if (chosen[name]) tests.push([name, (facets) => facets[name].includes(chosen[name])]);
    }
    return tests;
  }

  /** Each passage to show, with its frames that pass. Brings the counts up to date. */
  apply(passages) {
    const tests = this.#tests(passages);
    const counts = Object.fromEntries(FACETS.map((name) => [name, new Map()]));
    const { searching } = this;
    const shown = new Map();
    for (const passage of passages) {
      const frames = [];
      this.#facetsIn(passage).forEach((facets, place) => {
        const failed = tests.filter(([, passes]) => !passes(facets));
        if (failed.length > 1) return;
        if (!failed.length) frames.push(passage.sentence.frames[place]);
        // A choice's count is under every filter but its own.
        for (const name of failed.length ? [failed[0][0]] : FACETS) {
          for (const value of facets[name]) counts[name].set(value, (counts[name].get(value) ?? 0) + 1);
        }
      });
      if (frames.length || !searching) shown.set(passage, frames);
    }
    this.#showCounts(counts);
    return shown;
  }

  #showCounts(counts) {
    const { elements } = this.#form;
    for (const name of MENUS) {
      const { value } = elements[name];
      if (value && !counts[name].has(value)) counts[name].set(value, 0);
      const options = [...counts[name].keys()].sort()
        .map((choice) => new Option(`${choice} (${figure(counts[name].get(choice))})`, choice));
      fill(elements[name], new Option("any", ""), options).value = value;
    }
    const typed = this.chosen.lemma;
    const commonest = [...counts.lemma].filter(([lemma]) => lemma.includes(typed))
      .sort((a, b) => b[1] - a[1]).slice(0, MOST_SUGGESTIONS);
    fill(elements.lemma.list, commonest.map(([lemma, count]) => new Option(`${lemma} (${figure(count)})`, lemma)));
    for (const box of this.#boxes) {
      box.parentElement.querySelector("small").textContent = figure(counts.kind.get(box.value) ?? 0);
    }
    elements.clear.disabled = !this.searching;
  }
}
