// The one place where the viewer says what went wrong, or what it did unasked.

import { button, byId, el, fill } from "../../views/scripts/dom.js";

export const dismiss = () => fill(byId("notice"));

export function notify(message, kind = "news", remedy = undefined) {
  const parts = message.split("`").map((part, place) => (place % 2 ? el("code", {}, part) : part));
  fill(byId("notice"), el(`div.${kind}`, {},
    el("div", {}, el("p", {}, parts), remedy), button("×", dismiss, { class: "rc-quiet", "aria-label": "Dismiss" })));
}

/** A handler for a promise that fails: `.catch(complain("Nothing was downloaded"))`. */
export const complain = (outcome) => (error) => {
  if (error.name !== "AbortError") notify(`${outcome}: ${error.message}`, "failed");
};
