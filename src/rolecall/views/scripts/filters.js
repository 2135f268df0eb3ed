// The filters: which items pass them, and how many each choice would leave.

import { figure, fill, legible } from "./dom.js";
import { embedded } from "./library.js";
import { ALPHABET, commonest, tally } from "./ordering.js";

export const GENERAL_ROLES = Object.fromEntries(embedded("roles")[0] ?? []);

const MENUS = ["duty", "happened", "document", "roleset", "role"];
const FIELDS = ["who", "about", "lemma", "since", "until", ...MENUS];
const MOST_SUGGESTIONS = 50;
const MOST_COUNTED_AT_ONCE = 2000;
const COUNTING_MILLISECONDS = 250;

/** An item's value or values for each filter that has counts. */
const FACETS = {
  who: (item) => item.doers,
  lemma: (item) => item.lemmas,
  kind: (item) => item.kind,
  duty: (item) => item.duty,
  happened: (item) => item.happened,
  document: (item) => item.doc.title,
  roleset: (item) => item.roleset,
  role: (item) => item.roles,
};

const folded = (text) => legible(text).trim().toLowerCase().replaceAll("_", " ").replace(/^the /, "");

/** Doers who have this name, or else those who have it within theirs. One that is no entity has its cell's. */
function doerTest(typed, { people, documents }) {
  const verdicts = new Map();
  const testFor = (fits) => {
    const called = new Set([...people.values()].filter((person) => (person.folded ??= [person.bare, ...person.names.map(folded)]).some(fits)));
    const isCalled = (cell) => verdicts.get(cell) ?? verdicts.set(cell, Boolean(cell) && fits(folded(cell))).get(cell);
    return (item) => (item.doers.length ? item.doers.some((doer) => called.has(doer)) : isCalled(item.event?.who));
  };
  const isNamed = testFor((name) => name === typed);
  if (documents.some((doc) => doc.items.some(isNamed))) return isNamed;
  verdicts.clear();
  return testFor((name) => name.includes(typed));
}

/** A word as a whole, if any item has it, or else the beginning of one. */
function wordTest(typed, { documents }) {
  const isWord = (item) => item.lemmas.includes(typed) || item.words.includes(typed);
  const begins = (name) => name.startsWith(typed);
  return documents.some((doc) => doc.items.some(isWord)) ? isWord : (item) => item.lemmas.some(begins) || item.words.some(begins);
}

export class Filters {
  #form;
  #count; // Brings the counts up to date, if they are not.
  #counting;

  constructor(form, onchange) {
    this.#form = form;
    form.addEventListener("input", onchange);
    for (const name of ["focusin", "pointerdown"]) form.addEventListener(name, () => this.#count?.());
    form.addEventListener("submit", (event) => event.preventDefault());
    for (const [name, change] of [["clear", () => ({})], ["anyone", () => ({ ...this.chosen, about: "" })]]) {
      form.elements[name].addEventListener("click", () => {
        this.chosen = change();
        form.elements.who.focus({ preventScroll: true }); // The button is about to go.
        onchange();
      });
    }
  }

  get #boxes() {
    return [...this.#form.elements.kind];
  }

  get chosen() {
    return {
      ...Object.fromEntries(FIELDS.map((name) => [name, this.#form.elements[name].value])),
      kind: this.#boxes.filter((box) => box.checked).map((box) => box.value),
    };
  }

  set chosen(values) {
    for (const name of FIELDS) {
      const [control, value] = [this.#form.elements[name], values[name] ?? ""];
      if (MENUS.includes(name) && ![...control.options].some((option) => option.value === value)) control.add(new Option(value || "any", value));
      control.value = value;
    }
    for (const box of this.#boxes) box.checked = values.kind?.includes(box.value) ?? box.defaultChecked;
    if (values.roleset || values.role || this.#hidesKinds) this.#form.querySelector("details").open = true;
  }

  get #hidesKinds() {
    return this.#boxes.some((box) => box.defaultChecked && !box.checked);
  }

  /** Whether any filter is set, other than those named. */
  narrows(...except) {
    const { chosen } = this;
    return FIELDS.some((name) => chosen[name].trim() && !except.includes(name)) || this.#hidesKinds;
  }

  /** The choices in words, for a page that holds only what passed them. */
  describe({ people }) {
    const { kind, ...others } = this.chosen;
    others.about = people.get(others.about)?.name;
    const parts = Object.entries(others).filter(([, value]) => value).map((pair) => pair.join(" "));
    if (kind.length < this.#boxes.length) parts.push(`kind ${kind.join(" or ") || "none"}`);
    return parts.join("; ");
  }

  #tests(library) {
    const { who, about, lemma, since, until, kind, role, ...menus } = this.chosen;
    const person = library.people.get(about);
    // A date passes if all of it lies within the bounds, as with `--since` and `--until`.
    const tests = {
      kind: kind.length < this.#boxes.length && ((item) => kind.includes(item.kind)),
      who: who.trim() && doerTest(folded(who), library),
      about: about && ((item) => item.participants.includes(person)),
      lemma: lemma.trim() && wordTest(folded(lemma), library),
      since: since && (({ date }) => date && date + "-01-01".slice(date.length - 4) >= since),
      until: until && (({ date }) => date && lastDayOf(date) <= until),
      role: role && ((item) => item.roles.includes(role)),
    };
    for (const [name, value] of Object.entries(menus)) tests[name] = value && ((item) => FACETS[name](item) === value);
    return Object.entries(tests).filter(([, passes]) => passes);
  }

  /** The items that pass, and a function for those that would `without` one filter. Brings the counts up to date. */
  apply(library, countsEvents) {
    const named = this.#tests(library);
    const tests = named.map(([, passes]) => passes);
    const items = [];
    const nearly = tests.map(() => []); // Items that fail that test alone.
    for (const doc of library.documents) {
      for (const item of doc.items) {
        let failures = 0;
        let failed;
        for (let place = 0; place < tests.length && failures < 2; place++) {
          if (tests[place](item)) continue;
          failures++;
          failed = place;
        }
        if (failures < 2) (failures ? nearly[failed] : items).push(item);
      }
    }
    // A choice's count is under every filter but its own.
    const without = (name) => items.concat(nearly[named.findIndex(([own]) => own === name)] ?? []);
    this.#show(library);
    this.#count = () => {
      this.#count = undefined;
      this.#showCounts(Object.fromEntries(Object.entries(FACETS).map(([name, facet]) => [name, countsOf(without(name), countsEvents ? (item) => item.event && facet(item) : facet)])));
    };
    // In a large library the counts wait for a pause, or for a menu to be opened, so that the results come first.
    clearTimeout(this.#counting);
    if (library.documents.reduce((sum, doc) => sum + doc.items.length, 0) <= MOST_COUNTED_AT_ONCE) this.#count();
    else this.#counting = setTimeout(() => this.#count?.(), COUNTING_MILLISECONDS);
    return { items, without };
  }

  #showCounts(counts) {
    const { elements } = this.#form;
    for (const name of MENUS) {
      const { value } = elements[name];
      if (value && !counts[name].has(value)) counts[name].set(value, 0);
      const words = (choice) => (name === "role" && GENERAL_ROLES[choice] ? `${choice}: ${GENERAL_ROLES[choice]}` : legible(choice));
      const choices = [...counts[name].keys()].sort(name === "document" ? ALPHABET.compare : undefined);
      offer(elements[name], [["any", ""], ...choices.map((choice) => [`${words(choice)} (${figure(counts[name].get(choice))})`, choice])]);
      elements[name].value = value;
    }
    for (const [name, nameOf] of [["lemma", (lemma) => lemma], ["who", (person) => person.name]]) {
      const typed = folded(elements[name].value);
      const fitting = [...counts[name]].filter(([each]) => !typed || nameOf(each).toLowerCase().includes(typed));
      offer(elements[name].list, commonest(fitting, MOST_SUGGESTIONS).map(([each, count]) => [`${legible(nameOf(each))} (${figure(count)})`, nameOf(each)]));
    }
    for (const box of this.#boxes) {
      box.parentElement.querySelector("small").textContent = figure(counts.kind.get(box.value) ?? 0);
    }
  }

  #show(library) {
    const { elements } = this.#form;
    elements.document.parentElement.hidden = !library.isStored && library.documents.every(({ title }) => title === library.documents[0].title);
    elements.role.parentElement.hidden = library.isStored; // Its rows have no roles.
    elements.anyone.hidden = !elements.about.value;
    fill(elements.anyone, "About ", library.people.get(elements.about.value)?.name, " ×");
    elements.clear.disabled = !this.narrows();
  }
}

export function lastDayOf(date) {
  if (date.length >= 10) return date.slice(0, 10);
  const [year, month = "12"] = date.split("-");
  return `${year}-${month}-${new Date(Date.UTC(year, month, 0)).getUTCDate()}`;
}

export function countsOf(items, facet) {
  const counts = new Map();
  for (const item of items) {
    const values = facet(item);
    if (Array.isArray(values)) for (const value of values) tally(counts, value);
    else if (values) tally(counts, values);
  }
  return counts;
}

const offered = new WeakMap();

/** Options that are already there stay, which is quick and leaves an open menu open. */
function offer(menu, choices) {
  const signature = choices.join("\n");
  if (offered.get(menu) === signature && menu.options.length === choices.length) return;
  offered.set(menu, signature);
  fill(menu, choices.map(([words, value]) => new Option(words, value)));
}
