// Asking the server, with each failure put in words that say what to do.

import { embedded } from "../../views/scripts/library.js";

const [{ most_bytes: MOST_BYTES }] = embedded("server");
const TOO_LARGE = "It is too large for this page. Split it, use `rolecall label`, or raise `--max-bytes`.";

/** A failure that may pass: the server is down or busy. */
export class Unanswered extends Error {}

/** Post a file, or anything else as JSON. */
export async function ask(route, sent, signal) {
  const body = sent instanceof Blob ? sent : JSON.stringify(sent);
  if (body.size > MOST_BYTES) throw new Error(TOO_LARGE); // A browser hears no refusal while it is still sending.
  let response, content;
  try {
    response = await fetch(`viewer/${route}`, { method: "POST", body, signal });
    content = await response.blob();
  } catch {
    signal?.throwIfAborted();
    throw new Unanswered("The server did not answer. Start `rolecall serve` again.");
  }
  if (response.ok) return content;
  const Failure = response.status > 501 ? Unanswered : Error;
  if (content.type !== "application/json") {
    throw new Failure(`The server failed (${response.status}). The terminal that runs it may say why.`);
  }
  throw new Failure(response.status === 413 ? TOO_LARGE : `${JSON.parse(await content.text()).detail}.`);
}

export const askText = async (...request) => (await ask(...request)).text();
export const askJson = async (...request) => JSON.parse(await askText(...request));

/** A document, or some passages of it, as web/drafts.py reads them. */
export const draftOf = (doc, passages = doc.passages) => ({
  record: doc.outline.record,
  title: doc.title || null,
  passages: passages.map(({ sentence, frames, checked, corrected }) => ({ sentence, frames, checked, corrected })),
  links: passages.flatMap(({ links = [] }) => links),
});
