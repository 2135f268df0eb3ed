// Taking away what is shown, or the checked sentences. The server writes each file.

import { byId, el } from "../../views/scripts/dom.js";
import { ask, draftOf } from "./api.js";
import { sameText } from "./marks.js";
import { closeMenu } from "./menus.js";
import { attempt, dismiss, notify } from "./notices.js";
import { listWorks, loadWork } from "./store.js";
import { Work } from "./work.js";

const PATIENCE_MILLISECONDS = 1500;

function shownDocuments({ library, items, shown, filters }) {
  const { document: title } = filters.chosen;
  const itemsOf = Map.groupBy(items, ({ doc }) => doc);
  const isShown = (doc) => itemsOf.has(doc) || doc.passages.some((passage) => shown.has(passage));
  return library.documents.filter((doc) => (!title || doc.title === title) && isShown(doc)).map((doc) => ({
    ...(doc.outline ? { draft: draftOf(doc) } : { stored: doc.stored }),
    title: doc.title || null,
    predicates: (itemsOf.get(doc) ?? []).map(({ frame, event }) => frame?.predicate.start ?? event.predicate_start),
    sentences: doc.passages.filter((passage) => shown.has(passage)).map(({ place }) => place),
  }));
}

const checkedDocuments = (passages) =>
  [...Map.groupBy(passages.filter(({ checked }) => checked), ({ doc }) => doc)].map(([doc, own]) => ({ draft: draftOf(doc, own) }));

/** Those of the work in hand, and then those of earlier work that are not among them. */
async function checkedEverywhere({ id, work: current }) {
  const passages = current.library.passages.filter(({ checked }) => checked);
  for (const summary of (await listWorks()).filter((each) => each.corrected && each.id !== id)) {
    const { answers, marks } = await loadWork(summary.id);
    const known = new Set(passages.map(sameText));
    passages.push(...new Work(summary, answers).take(marks).filter((passage) => passage.checked && !known.has(sameText(passage))));
  }
  if (!passages.length) throw new Error("No sentence is checked.");
  return checkedDocuments(passages);
}

async function download(results, workspace, { download: what, name, everywhere }) {
  let documents;
  if (what !== "checked") documents = shownDocuments(results);
  else documents = everywhere ? await checkedEverywhere(workspace) : checkedDocuments(results.library.passages);
  const waiting = setTimeout(() => notify(name, `Making ${name}…`), PATIENCE_MILLISECONDS);
  const file = await ask("download", { what, documents, filters: results.filters.describe(results.library) }).finally(() => {
    clearTimeout(waiting);
    dismiss(name);
  });
  const href = URL.createObjectURL(file);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function offerDownloads(results, workspace) {
  for (const control of document.querySelectorAll("[data-download]")) {
    control.addEventListener("click", () => {
      if (byId("downloads").contains(control)) closeMenu(byId("downloads"));
      attempt("Nothing was downloaded", download(results, workspace, control.dataset));
    });
  }
}
