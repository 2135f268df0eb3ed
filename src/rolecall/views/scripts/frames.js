// Drawing a frame as spans and as arcs. templates/sentence.html draws the same where no script runs.

import { button, el, legible, percent } from "./dom.js";
import { predicateParts } from "./passages.js";

const CONTEXT_TOKENS = 6;
const LONGEST_GAP_SHOWN = 3;
const MOST_WORDS_IN_A_ROW = 9;
const LOW_CONFIDENCE = 0.6;

export function roleClass(role) {
  const base = role.replace(/^R-/, "").replace(/^C-/, "").slice(0, 4);
  return ["ARG0", "ARG1", "ARG2", "ARGM", "V"].includes(base) ? `rc-${base.toLowerCase()}` : "rc-other";
}

const sureness = ({ confidence }) =>
  confidence != null && el(`span.rc-sure${confidence < LOW_CONFIDENCE ? ".rc-low" : ""}`, { title: "How sure the model is" }, percent(confidence));

const label = (argument) =>
  el(`span.rc-label.${roleClass(argument.role)}`, { dir: "ltr" },
    el("span.rc-name", {}, argument.description), " ",
    el("span", {}, el("span.rc-tag", {}, argument.role), " ", sureness(argument)));

function drawSpans(passage, frame) {
  const { tokens } = passage;
  const pieces = [
    ...predicateParts(frame).map(({ index }) => [index, index + 1]),
    ...frame.arguments.map((argument) => [...argument.tokens, argument]),
  ].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const plain = (text) => el("span.rc-piece.rc-soft", {}, text);
  let position = Math.max(pieces[0][0] - CONTEXT_TOKENS, 0);
  const drawn = position ? [plain("…")] : [];
  for (const [first, stop, argument] of pieces) {
    if (first > position) drawn.push(plain(passage.textOf(position, first)));
    const span = el(`span.rc-span.${roleClass(argument?.role ?? "V")}`, {}, passage.textOf(first, stop));
    drawn.push(el("span.rc-piece", {}, el("span", {}, span), " ", argument && label(argument)));
    position = Math.max(position, stop);
  }
  const end = Math.min(position + CONTEXT_TOKENS, tokens.length);
  const rest = end > position ? passage.textOf(position, end) : "";
  if (end < tokens.length) drawn.push(plain(`${rest} …`));
  else if (/[\p{L}\p{N}]/u.test(rest)) drawn.push(plain(rest));
  return el("div.rc-spans", { dir: passage.direction }, drawn);
}

function drawArcs({ tokens, direction }, frame) {
  const { index } = frame.predicate;
  const heads = frame.arguments.map((argument) => [argument.head ?? argument.tokens[1] - 1, argument]);
  const roles = new Map(heads.map(([head, argument]) => [head, argument.role]));
  for (const part of predicateParts(frame)) roles.set(part.index, "V");
  const words = [];
  const places = new Map();
  let previous;
  for (const token of [...roles.keys()].sort((a, b) => a - b)) {
    const gap = tokens.slice((previous ?? token) + 1, token).map(({ text }) => text);
    const kept = gap.length <= LONGEST_GAP_SHOWN ? gap : ["…", gap.at(-1)];
    words.push(...kept.map((text) => [el("span.rc-soft", {}, text)]));
    places.set((previous = token), words.length);
    words.push([el(`span.rc-span.${roleClass(roles.get(token))}`, {}, tokens[token].text)]);
  }
  const before = heads.filter(([head]) => head < index).length;
  const height = Math.max(before, heads.length - before);
  const levels = { true: 0, false: 0 };
  heads.sort(([a], [b]) => Math.abs(a - index) - Math.abs(b - index));
  const arcs = heads.map(([head, argument]) => {
    const [near, far] = [places.get(head), places.get(index)].sort((a, b) => a - b);
    const along = `${2 * near + 2} / ${2 * far + 2 + (near === far)}`;
    const across = `${height - ++levels[head < index] + 1} / ${height + 1}`;
    words[places.get(head)].push(" ", label(argument));
    return el(`span.rc-arc.${roleClass(argument.role)}${head < index ? ".rc-back" : ""}`,
      { style: `--along: ${along}; --across: ${across}` }, el("span.rc-tag", {}, argument.role));
  });
  const placed = words.map((parts, place) =>
    el("span.rc-word", { style: `--along: ${2 * place + 1} / span 2; --across: ${height + 1}` }, parts));
  return el(`div.rc-arcs${words.length <= MOST_WORDS_IN_A_ROW && direction === "ltr" ? ".rc-row" : ""}`, {}, el("div", {}, arcs, placed));
}

function asText(passage, frame) {
  const lines = frame.arguments.map(({ role, description, tokens }) =>
    `${role}${description ? ` (${description})` : ""}: ${passage.textOf(...tokens)}`);
  const heading = `${passage.wordsOf(frame)} ${frame.predicate.roleset ?? ""}`.trim();
  return [passage.read, heading, ...lines].map(legible).join("\n");
}

async function copy(control, text) {
  try {
    await navigator.clipboard.writeText(text);
    control.textContent = "Copied";
    setTimeout(() => (control.textContent = "Copy"), 1500);
  } catch { // Browsers keep the clipboard from pages that another machine serves without TLS.
    prompt("Copy this frame:", text);
  }
}

/** What a reader must know before taking an event for a fact. */
export const verdicts = ({ duty, happened = "yes" } = {}) =>
  (duty || happened !== "yes") && el("span.rc-verdict", {}, duty ? `duty: ${duty}` : `happened: ${happened}`);

export function drawFrame(passage, frame) {
  const { predicate } = frame;
  return el("section.rc-frame", {},
    el("header.rc-v", {},
      el("b", { dir: "auto" }, passage.wordsOf(frame)), " ",
      el("code", { title: "The roleset: this word's sense in PropBank" }, predicate.roleset), " ",
      el("span.rc-soft", {}, predicate.kind, " ", sureness(predicate)),
      verdicts(passage.eventOf(frame))),
    drawSpans(passage, frame),
    drawArcs(passage, frame),
    el("span.rc-actions", {}, button("Copy", (event) => copy(event.target, asText(passage, frame)),
      { class: "rc-quiet", title: "Copy this frame as text" })));
}
