// Taking away what is shown, or the checked sentences. The server writes each file.

import { el } from "../../views/scripts/dom.js";
import { ask, draftOf } from "./api.js";
import { complain } from "./notices.js";

async function download(results, { download: what, name }) {
  const checked = what === "checked";
  const passages = checked ? results.passages.filter((passage) => passage.checked) : results.passages;
  const drafts = [...Map.groupBy(passages, ({ outline }) => outline).values()]
    .map((own) => draftOf(own, checked ? undefined : results.shown));
  const file = await ask("download", { what, drafts, filters: results.filters.describe() });
  const href = URL.createObjectURL(file);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function offerDownloads(results) {
  for (const control of document.querySelectorAll("[data-download]")) {
    control.addEventListener("click", () => {
      control.closest(".menu")?.removeAttribute("open");
      download(results, control.dataset).catch(complain("Nothing was downloaded"));
    });
  }
}
