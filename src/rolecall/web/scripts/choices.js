// The senses and roles that a correction chooses among, as menus.

import { el } from "../../views/scripts/dom.js";
import { embedded } from "../../views/scripts/passages.js";
import { askJson } from "./api.js";
import { PARTICLE } from "./edits.js";

const GENERAL_ROLES = Object.fromEntries(embedded("roles")[0]);
const knownSenses = new Map();

const lemmaOf = ({ lemma, text }) => lemma ?? text;

/** The senses of a predicate's lemma, once `fetchSenses` has them. */
export const sensesOf = (predicate) => knownSenses.get(lemmaOf(predicate));

export async function fetchSenses(predicate) {
  const lemma = lemmaOf(predicate);
  knownSenses.set(lemma, await askJson("senses", { lemma, roleset: predicate.roleset }));
}

const option = (value, words) => el("option", { value }, words ? `${value}: ${words}` : value);

function menu(options, value, attributes) {
  const select = el("select", attributes, options);
  select.value = value;
  if (select.selectedIndex < 0) select.prepend(option(value)); // A label from elsewhere stays as it is.
  select.value = value;
  return select;
}

export const senseMenu = (predicate, attributes) =>
  menu((sensesOf(predicate) ?? []).map(({ id, gloss, hint }) => option(id, gloss || hint)), predicate.roleset ?? "", attributes);

export function roleMenu(predicate, value, attributes) {
  const own = sensesOf(predicate)?.find(({ id }) => id === predicate.roleset)?.roles ?? {};
  const roles = Object.entries({ ...own, ...GENERAL_ROLES, ...own });
  const group = (label, members, prefix = "") =>
    members.length > 0 && el("optgroup", { label }, members.map(([role, words]) => option(prefix + role, words)));
  const isModifier = ([role]) => role.startsWith("ARGM");
  return menu([
    group(`Roles of ${predicate.roleset}`, Object.entries(own)),
    group("Modifiers", roles.filter((entry) => isModifier(entry) && !own[entry[0]])),
    group("General roles", roles.filter((entry) => !isModifier(entry) && !own[entry[0]])),
    group("Part of the predicate", [[PARTICLE, "particle, as the “up” of “pick it up”"]]),
    group("An argument continued", roles, "C-"),
    group("“Who”, “which” or “that”, referring to", roles, "R-"),
  ], value, attributes);
}
