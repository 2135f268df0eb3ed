// The browser's "Save page" keeps the page's elements, so the results are kept among them.

import { embedded, passagesOf } from "../../views/scripts/passages.js";

export function embed(name, json) {
  const block = document.querySelector(`script[data-holds="${name}"]`) ?? document.createElement("script");
  block.type = "application/json";
  block.dataset.holds = name;
  block.text = json.replaceAll("<", "\\u003c");
  document.body.append(block);
}

/** The passages of a page that was saved. None in a page that has just come from the server. */
export function savedPassages() {
  const [answer] = embedded("answer");
  if (!answer) return undefined;
  const passages = passagesOf(answer.outlines);
  for (const state of embedded("corrections").flat()) Object.assign(passages[state.number], state);
  return passages;
}
