// Finding any roleset, for a word that the lexicon lacks or uses otherwise: "Dana Slacked me".

import { button, el, fill } from "../../views/scripts/dom.js";
import { askJson } from "./api.js";
import { senseInWords } from "./choices.js";
import { attempt } from "./notices.js";

export function senseSearch(choose) {
  const found = el("div.senses", { role: "group", "aria-label": "Senses found" });
  const oninput = async ({ target: box }) => {
    const typed = box.value.trim();
    const senses = typed ? await attempt("No senses can be found", askJson("find-senses", typed.toWellFormed())) : [];
    if (box.value.trim() !== typed || !senses) return;
    fill(found, senses.map((sense) => button([el("code", {}, sense.id), " ", senseInWords(sense)], () => choose(sense.id), { "data-key": "sense" })),
      typed && !senses.length && el("p.rc-soft", {}, "No roleset has that word. Try one of like meaning."));
  };
  const box = el("input", { type: "search", oninput, "aria-label": "Find another sense", placeholder: "Find another", "data-key": "find-sense" });
  return [box, found];
}
