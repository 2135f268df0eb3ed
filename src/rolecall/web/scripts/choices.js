// The senses and roles that a correction chooses among, as menus.

import { el, fill } from "../../views/scripts/dom.js";
import { embedded } from "../../views/scripts/passages.js";
import { askJson } from "./api.js";
import { PARTICLE } from "./edits.js";
import { complain } from "./notices.js";

const GENERAL_ROLES = Object.fromEntries(embedded("roles")[0]);
const sensesAskedFor = new Map();

function sensesOf({ text, lemma = text, roleset }) {
  if (!sensesAskedFor.has(lemma)) {
    sensesAskedFor.set(lemma, askJson("senses", { lemma, roleset }).catch((error) => {
      sensesAskedFor.delete(lemma);
      complain("The word's senses cannot be listed")(error);
      return [];
    }));
  }
  return sensesAskedFor.get(lemma);
}

const option = (value, words) => el("option", { value }, words ? `${value}: ${words}` : value);

/** A menu that works at once, and gets its full options when the senses have come. */
function menu(predicate, optionsOf, chosen, attributes) {
  const select = el("select", attributes);
  const offer = (senses, value) => {
    fill(select, optionsOf(senses)).value = value;
    if (select.selectedIndex < 0) select.prepend(option(value)); // A label from elsewhere stays as it is.
    select.value = value;
  };
  offer([], chosen);
  sensesOf(predicate).then((senses) => offer(senses, select.value));
  return select;
}

const senseOptions = (senses) => senses.map(({ id, gloss, hint }) => option(id, gloss || hint));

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
    group("Part of the predicate", [[PARTICLE, "particle, as the “up” of “pick it up”"]]),
    group("An argument continued", roles, "C-"),
    group("“Who”, “which” or “that”, referring to", roles, "R-"),
  ];
}

export const senseMenu = (predicate, attributes) => menu(predicate, senseOptions, predicate.roleset ?? "", attributes);

export const roleMenu = (predicate, role, attributes) =>
  menu(predicate, (senses) => roleOptions(senses, predicate.roleset), role, attributes);

/** Says how to get PropBank's descriptions, where there are senses to tell apart without them. */
export function glossAdvice(predicate) {
  const advice = el("p.rc-hint", { hidden: true }, "For PropBank's own description of each sense and role, run ",
    el("code", {}, "rolecall data prepare frames"), " and start the server again.");
  sensesOf(predicate).then((senses) => (advice.hidden = senses.length < 2 || senses.some(({ gloss }) => gloss)));
  return advice;
}
