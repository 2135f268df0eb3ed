// Sending files to the server one by one, so that a bad one costs only itself.

import { counted, figure } from "../../views/scripts/dom.js";
import { Unanswered, askText } from "./api.js";

/** The server's answers, and why each other file was left out. `limit` is in characters of text. */
export async function answersFor(files, options, limit, signal, onprogress) {
  const [answers, leftOut] = [[], []];
  let characters = 0;
  for (const [place, { file, name }] of files.entries()) {
    if (characters > limit) {
      const rest = files.length - place;
      leftOut.push(`${counted(rest, "file")} from ${name} on: this page holds ${figure(limit)} characters. For more, run \`rolecall label FOLDER -o facts.db\` and \`rolecall serve facts.db\`.`);
      break;
    }
    onprogress(files.length > 1 ? `${place + 1} of ${figure(files.length)}` : "");
    try {
      const json = await askText(`open?${new URLSearchParams({ name, among_others: files.length > 1, ...options })}`, file, signal);
      characters += Number(json.match(/"characters":(\d+)\}$/)[1]); // It is parsed later, and only once.
      answers.push(json);
    } catch (error) {
      if (files.length === 1 || signal.aborted || (error instanceof Unanswered && !answers.length)) throw error;
      leftOut.push(error.message.includes(name) ? error.message : `${name}: ${error.message}`);
    }
  }
  return { answers, leftOut };
}
