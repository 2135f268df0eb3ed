// A file that the command would open with one more option: here the user is asked for its value.

import { el } from "../../views/scripts/dom.js";
import { notify } from "./notices.js";

const QUESTIONS = {
  column: { label: "Which of them has the text?", value: "" },
  encoding: { label: "If it is text, save it as UTF-8, or name its encoding:", value: "windows-1252" },
};

/** If the error advises such an option, ask for it and say so. `retry` gets the answer. */
export function askForOption({ message }, retry) {
  const [, cause, name, advised] = message.match(/^(.*);[^;]*--(column|encoding) ?([\w-]*)\.$/) ?? [];
  if (!name) return false;
  const field = el("input", { type: "text", required: true, value: advised || QUESTIONS[name].value });
  const onsubmit = (event) => {
    event.preventDefault();
    retry({ [name]: field.value });
  };
  notify(name, `The file was not opened: ${cause}.`, "failed",
    el("form", { onsubmit }, el("label", {}, QUESTIONS[name].label, " ", field), el("button", {}, "Open")));
  field.focus();
  return true;
}
