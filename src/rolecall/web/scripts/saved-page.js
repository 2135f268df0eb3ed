// The browser's "Save page" keeps the page's elements, so the results are kept among them.

import { el } from "../../views/scripts/dom.js";

const IDLE_MILLISECONDS = 1500;
const blocks = new Map();
const waiting = new Set();
let embedding;

/** In a pause, and one at a time, since it must not hold up what the user sees. */
function embedWaiting() {
  const [doc] = waiting;
  if (!waiting.delete(doc)) return;
  if (!blocks.has(doc)) blocks.set(doc, document.body.appendChild(el("script", { type: "application/json", "data-holds": "outline" })));
  blocks.get(doc).text = JSON.stringify(doc).replaceAll("<", "\\u003c");
  embedding = setTimeout(embedWaiting);
}

export function embedDocument(doc) {
  waiting.add(doc);
  clearTimeout(embedding);
  embedding = setTimeout(embedWaiting, IDLE_MILLISECONDS);
}

export function embedLibrary({ documents }) {
  for (const block of blocks.values()) block.remove();
  blocks.clear();
  waiting.clear();
  for (const doc of documents) if (doc.outline) embedDocument(doc);
}
