// The editor's rows for saying whom a pronoun or a description stands for.

import { el } from "../../views/scripts/dom.js";
import { ALPHABET, firstInOrder } from "../../views/scripts/ordering.js";
import { linkField, tokensIn } from "./marks.js";
import { gestureOf, typeAhead } from "./type-ahead.js";

const PRONOUN_TAGS = ["PRP", "PRP$", "PRON"];
const NEAREST_OFFERED = 40;
const COMMONEST_OFFERED = 40;
const ANOTHER = "\n"; // No name is this.

/** The mentions that a sentence has or could have, as `{span, name}`. `also` is one more span. */
function mentionsOf(passage, also) {
  const { doc, tokens } = passage;
  const mentions = new Map();
  const add = (span, name) => span[0] >= 0 && span[0] < span[1] && mentions.set(String(span), { span, name });
  tokens.forEach(({ pos }, index) => PRONOUN_TAGS.includes(pos) && add([index, index + 1], null));
  if (also) add(also, null);
  for (const { name, mentions: all } of doc.entities) {
    for (const [start, end] of all.filter(([start, end]) => passage.start <= start && end <= passage.end)) {
      const span = tokensIn(passage, start, end);
      // Words that only stand for themselves get a row when they are selected.
      if (passage.between(start, end) !== name || mentions.has(String(span))) add(span, name);
    }
  }
  for (const [start, end, name] of passage.links ?? []) add(tokensIn(passage, start, end), name);
  return [...mentions.values()].sort((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1]);
}

function namesFor({ doc: { entities }, start }) {
  const distances = entities.map((entity) => [entity, entity.mentions.reduce((least, [at]) => Math.min(least, Math.abs(at - start)), Infinity)]);
  const nearest = firstInOrder(distances, NEAREST_OFFERED, (a, b) => (a[1] > b[1]) - (a[1] < b[1])).map(([entity]) => entity);
  const commonest = firstInOrder(entities, COMMONEST_OFFERED, (a, b) => b.mentions.length - a.mentions.length);
  return [...nearest, ...commonest].map(({ name }) => name);
}

export function linkRows(passage, work, also) {
  const names = namesFor(passage);
  return mentionsOf(passage, also).map(({ span, name }) => {
    const onchange = (event) => {
      const { target } = event;
      const chosen = target.value === ANOTHER ? prompt("Whom or what does it stand for?")?.trim().toWellFormed() || undefined : target.value;
      if (chosen === undefined) target.value = name ?? "";
      else work.mark(passage, { [linkField(span)]: { name: chosen || null } }, gestureOf(event));
    };
    const offered = [...new Set([name, ...names])].filter(Boolean).sort(ALPHABET.compare);
    const text = passage.textOf(...span);
    const select = el("select", { "aria-label": `“${text}” stands for`, "data-key": linkField(span), onchange },
      el("option", { value: "" }, "nobody"), offered.map((each) => el("option", { value: each }, each)),
      el("option", { value: ANOTHER, "data-untyped": true }, "another name…"));
    select.value = name ?? "";
    return el("div.row.link", {}, el("span", {}, el("mark", { dir: "auto" }, text), " ", el("span.rc-soft", {}, "stands for")), typeAhead(select));
  });
}
