// The one place where the viewer says what went wrong, or what it did unasked.

import { button, byId, el, fill } from "../../views/scripts/dom.js";

const notices = new Map(); // One for each cause.

/** Take down the notice of one cause, which has passed, or else all of them. */
export function dismiss(cause) {
  for (const [own, notice] of notices) {
    if (cause !== undefined && own !== cause) continue;
    notice.remove();
    notices.delete(own);
  }
}

export function notify(cause, message, kind = "news", remedy = undefined) {
  const parts = message.split("`").map((part, place) => (place % 2 ? el("code", {}, part) : part));
  if (!notices.has(cause)) notices.set(cause, byId("notice").appendChild(el("div")));
  notices.get(cause).className = kind;
  fill(notices.get(cause), el("div", {}, el("p", {}, parts), remedy), button("×", () => dismiss(cause), { class: "rc-quiet", "aria-label": "Dismiss" }));
}

/** Await some work. If it fails, say `outcome` and why, until the same is tried with success. */
export async function attempt(outcome, work) {
  try {
    const result = await work;
    dismiss(outcome);
    return result;
  } catch (error) {
    if (error.name !== "AbortError") notify(outcome, `${outcome}: ${error.message}`, "failed");
    return undefined;
  }
}

export const storing = (work) => attempt("This browser could not store your work, so download it before you leave", work);
