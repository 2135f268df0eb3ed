// The viewer: where it starts, and the ways in which text gets into it.

import { byId } from "../../views/scripts/dom.js";
import { Library, embedded } from "../../views/scripts/library.js";
import { Results, showEmbedded } from "../../views/scripts/results.js";
import { offerDownloads } from "./downloads.js";
import { offerEarlierWork } from "./earlier-work.js";
import { chosenFiles, droppedFiles } from "./files.js";
import { closeMenusWhenLeft } from "./menus.js";
import { attempt } from "./notices.js";
import { Workspace } from "./workspace.js";

function takeText(workspace) {
  const form = byId("source");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    workspace.label();
  });
  byId("text").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  byId("stop").addEventListener("click", () => workspace.stop());
  for (const [opener, picker] of [["open", "picker"], ["open-folder", "folder-picker"]].map((ids) => ids.map(byId))) {
    opener.addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      if (picker.files.length) workspace.open(chosenFiles(picker.files));
      picker.value = ""; // So that the same file can be chosen again.
    });
  }
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name === "drop") attempt("The folder could not be read", droppedFiles(event.dataTransfer).then((files) => workspace.open(files)));
    });
  }
}

const saved = embedded("outline");
if (saved.length) { // No server stands behind a saved copy, so it is for reading, like an exported page.
  document.body.classList.add("saved");
  showEmbedded(new Library(saved));
} else {
  const results = new Results();
  const workspace = new Workspace(results);
  takeText(workspace);
  offerDownloads(results, workspace);
  offerEarlierWork(workspace);
  closeMenusWhenLeft();
  workspace.start();
}
