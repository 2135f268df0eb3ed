// The viewer: where it starts, and the ways in which text gets into it.

import { byId } from "../../views/scripts/dom.js";
import { Results } from "../../views/scripts/results.js";
import { offerDownloads } from "./downloads.js";
import { offerEarlierWork } from "./earlier-work.js";
import { savedPassages } from "./saved-page.js";
import { Workspace } from "./workspace.js";

function takeText(workspace) {
  const [form, picker] = [byId("source"), byId("picker")];
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    workspace.label();
  });
  byId("text").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  byId("stop").addEventListener("click", () => workspace.stop());
  byId("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    if (picker.files.length) await workspace.open(picker.files[0]);
    picker.value = ""; // So that the same file can be chosen again.
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name === "drop") workspace.open(event.dataTransfer.files[0]);
    });
  }
}

function closeMenusWhenLeft() {
  for (const menu of document.querySelectorAll(".menu")) {
    document.addEventListener("click", (event) => event.composedPath().includes(menu) || (menu.open = false));
    menu.addEventListener("keydown", (event) => event.key === "Escape" && (menu.open = false));
  }
}

const saved = savedPassages();
if (saved) { // No server stands behind a saved copy, so it is for reading, like an exported page.
  document.body.classList.add("saved");
  new Results().show(saved);
} else {
  const results = new Results();
  const workspace = new Workspace(results);
  takeText(workspace);
  offerDownloads(results);
  offerEarlierWork(workspace);
  closeMenusWhenLeft();
  workspace.start();
}
