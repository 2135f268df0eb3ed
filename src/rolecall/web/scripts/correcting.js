// What the viewer adds to the results: the editor, the "Checked" boxes, and undo.

import { button, byId, el, figure, keepingFocus } from "../../views/scripts/dom.js";
import { Corrections } from "./corrections.js";
import { Editor } from "./editor.js";
import { ReviewView } from "./review-view.js";

export class Correcting {
  corrections;
  #results;
  #editor;

  constructor(results) {
    this.#results = results;
    results.views.review = new ReviewView(results);
    results.extendCard = (card, passage, frames) => this.#extend(card, passage, frames);
    byId("undo").addEventListener("click", () => this.#showStep(this.corrections.undo()));
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  /** Begin on another text. */
  open(id, passages, stored) {
    this.#editor = undefined;
    const onchange = (passage, byServer) => passages === this.#results.passages && this.#changed(passage, byServer);
    this.corrections = new Corrections(id, passages, stored, onchange);
  }

  showProgress() {
    const checked = this.#results.passages.filter((passage) => passage.checked).length;
    byId("undo").disabled = !this.corrections.canUndo;
    for (const count of document.querySelectorAll(".checked-count")) count.textContent = figure(checked);
    for (const control of document.querySelectorAll("[data-download=checked]")) control.disabled = !checked;
  }

  #changed(passage, byServer) {
    this.#results.recount();
    this.showProgress();
    const editing = passage === this.#editor?.passage;
    if (editing && byServer) return; // It shows nothing that the server fills in, and a menu may be open.
    if (editing) this.#editor.draw();
    this.#redraw(passage);
  }

  #redraw(passage) {
    const { view } = this.#results;
    keepingFocus(byId("frames"), () => (view.redraw ? view.redraw(passage) : this.#results.draw()));
  }

  #edit(passage, frame) {
    const earlier = this.#editor?.passage;
    this.#editor = passage && new Editor(passage, this.corrections, frame);
    for (const each of [earlier, passage]) if (each) this.#redraw(each);
    const focus = passage ? ".editor [tabindex='0']" : `[data-key=correct-${earlier.number}]`;
    byId("frames").querySelector(focus)?.focus();
  }

  #extend(card, passage, frames) {
    const editing = passage === this.#editor?.passage;
    const body = card.lastElementChild;
    if (editing) body.replaceWith(this.#editor.element);
    body.querySelectorAll(".rc-actions").forEach((actions, place) => {
      actions.append(button("Edit", () => this.#edit(passage, frames[place]), { class: "rc-quiet", title: "Correct this frame" }));
    });
    const hidden = editing ? 0 : passage.sentence.frames.length - frames.length;
    card.append(el("footer", {},
      button(editing ? "Done" : "Correct", () => this.#edit(editing ? undefined : passage, frames[0]), { "data-key": `correct-${passage.number}` }),
      el("label", { title: "Every frame of this sentence is right, and none is missing" },
        el("input", {
          type: "checkbox",
          checked: passage.checked,
          "data-key": `checked-${passage.number}`,
          onchange: ({ target }) => this.corrections.setChecked(passage, target.checked),
        }),
        " Checked"),
      hidden > 0 && el("small.rc-soft", {}, `${hidden} more hidden by the filters`)));
  }

  #key(event) {
    if (event.target.matches("textarea, [type=search], [type=text]")) return; // They have their own undo.
    if (event.key === "Escape" && this.#editor) this.#edit(undefined);
    if (event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || !this.corrections) return;
    event.preventDefault();
    this.#showStep(event.shiftKey ? this.corrections.redo() : this.corrections.undo());
  }

  /** What is undone out of sight would seem not to be. */
  #showStep(passage) {
    if (!passage || !this.#results.shown.has(passage)) return;
    const card = byId("frames").querySelector(`[data-key=checked-${passage.number}]`)?.closest("article");
    if (card) card.scrollIntoView({ block: "nearest" });
    else this.#results.reveal(passage);
  }
}
