// Asking the server, with each failure put in words that say what to do.

const TOO_LARGE = "It is too large for this page. Split it, use `rolecall label`, or raise `--max-bytes`.";

/** Post a file, or anything else as JSON. */
export async function ask(route, sent, signal) {
  const body = sent instanceof Blob ? sent : JSON.stringify(sent);
  let response, content;
  try {
    response = await fetch(`viewer/${route}`, { method: "POST", body, signal });
    content = await response.blob();
  } catch {
    signal?.throwIfAborted();
    throw new Error("The server did not answer. Start `rolecall serve` again, and try once more.");
  }
  if (response.ok) return content;
  if (content.type !== "application/json") {
    throw new Error(`The server failed (${response.status}). The terminal that runs it may say why.`);
  }
  throw new Error(response.status === 413 ? TOO_LARGE : `${JSON.parse(await content.text()).detail}.`);
}

export const askJson = async (route, sent) => JSON.parse(await (await ask(route, sent)).text());

/** Passages of one document as web/drafts.py reads them. `shown` has the frames that pass the filters. */
export function draftOf(passages, shown) {
  return {
    record: passages[0].outline.record,
    passages: passages.map((passage) => ({
      sentence: passage.sentence,
      checked: passage.checked,
      shown: shown?.get(passage)?.map(({ predicate }) => predicate.index),
    })),
  };
}
