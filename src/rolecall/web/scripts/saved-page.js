// The browser's "Save page" keeps the page's elements, so the results are kept among them.

const MILLISECONDS_AFTER_DRAWING = 300;
const blocks = new Map();
let embedding;

/** Soon, and one at a time, since it must not hold up what the user sees. */
function embedWaiting() {
  const [doc, block] = [...blocks].find(([, each]) => !each.text) ?? [];
  if (!doc) return;
  block.text = JSON.stringify(doc).replaceAll("<", "\\u003c");
  block.dataset.holds = "outline";
  setTimeout(embedWaiting);
}

export function embedDocument(doc) {
  if (!blocks.has(doc)) blocks.set(doc, document.body.appendChild(Object.assign(document.createElement("script"), { type: "application/json" })));
  delete blocks.get(doc).dataset.holds;
  blocks.get(doc).text = "";
  clearTimeout(embedding);
  embedding = setTimeout(embedWaiting, MILLISECONDS_AFTER_DRAWING);
}

export function embedLibrary({ documents }) {
  for (const block of blocks.values()) block.remove();
  blocks.clear();
  for (const doc of documents) if (doc.outline) embedDocument(doc);
}
