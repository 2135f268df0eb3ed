// The senses, kinds and roles that a correction chooses among, as menus.

import { el, fill } from "../../views/scripts/dom.js";
import { GENERAL_ROLES } from "../../views/scripts/filters.js";
import { askJson } from "./api.js";
import { PARTICLE } from "./edits.js";
import { attempt } from "./notices.js";
import { typeAhead } from "./type-ahead.js";

const KINDS = ["verb", "noun", "adjective", "auxiliary"];
const sensesAskedFor = new Map();
const sensesKnown = new Map();

const wordsFor = ({ text, lemma = text, roleset }) => [lemma, roleset?.replace(/\.\w+$/, "") ?? lemma];

function sensesOf(predicate) {
  const key = String(wordsFor(predicate));
  if (!sensesAskedFor.has(key)) {
    sensesAskedFor.set(key, attempt("The word's senses cannot be listed", askJson("senses", wordsFor(predicate))).then((senses) => {
      if (senses) sensesKnown.set(key, senses);
      else sensesAskedFor.delete(key);
      return senses ?? [];
    }));
  }
  return sensesAskedFor.get(key);
}

const option = (value, words, attributes) => el("option", { value, ...attributes }, words ? `${value}: ${words}` : value);

/** A menu that works at once, and gets its full options when the senses have come. */
function menu(predicate, optionsOf, chosen, attributes) {
  const select = typeAhead(el("select", attributes));
  const offer = (senses, value) => {
    fill(select, optionsOf(senses)).value = value;
    if (select.selectedIndex < 0) select.prepend(option(value)); // A label from elsewhere stays as it is.
    select.value = value;
  };
  const known = sensesKnown.get(String(wordsFor(predicate)));
  offer(known ?? [], chosen);
  if (!known) sensesOf(predicate).then((senses) => offer(senses, select.value));
  return select;
}

export const senseInWords = ({ gloss, hint }) => gloss || hint;
const senseOptions = (senses) => senses.map((sense) => option(sense.id, senseInWords(sense)));

function roleOptions(senses, roleset) {
  const own = senses.find(({ id }) => id === roleset)?.roles ?? {};
  const roles = Object.entries({ ...GENERAL_ROLES, ...own });
  const group = (label, members, prefix = "") =>
    members.length > 0 && el("optgroup", { label }, members.map(([role, words]) => option(prefix + role, words)));
  const others = roles.filter(([role]) => !own[role]);
  return [
    group(`Roles of ${roleset}`, Object.entries(own)),
    group("Modifiers", others.filter(([role]) => role.startsWith("ARGM"))),
    group("General roles", others.filter(([role]) => !role.startsWith("ARGM"))),
    group("An argument continued", roles, "C-"),
    group("“Who”, “which” or “that”, referring to", roles, "R-"),
    // Last, since choosing it ends the argument, and the arrow keys choose all that they pass.
    group("Part of the predicate", [[PARTICLE, "particle, as the “up” of “pick it up”"]]),
  ];
}

export const senseMenu = (predicate, attributes) => menu(predicate, senseOptions, predicate.roleset ?? "", attributes);

export const kindMenu = (predicate, attributes) =>
  menu(predicate, () => KINDS.map((kind) => option(kind)), predicate.kind ?? "verb", attributes);

export const roleMenu = (predicate, role, attributes) =>
  menu(predicate, (senses) => roleOptions(senses, predicate.roleset), role, attributes);

/** Says how to get PropBank's descriptions, where there are senses to tell apart without them. */
export function glossAdvice(predicate) {
  const advice = el("p.rc-hint", { hidden: true }, "For PropBank's own description of each sense and role, run ",
    el("code", {}, "rolecall data prepare frames"), " and start the server again.");
  sensesOf(predicate).then((senses) => (advice.hidden = senses.length < 2 || senses.some(({ gloss }) => gloss)));
  return advice;
}
