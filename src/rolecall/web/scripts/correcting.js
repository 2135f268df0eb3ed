// What the viewer adds to the results: the editor, the "Checked" boxes, and undo.

import { button, byId, el, figure, keepingFocus } from "../../views/scripts/dom.js";
import { Editor } from "./editor.js";
import { gist } from "./marks.js";
import { ReviewView } from "./review-view.js";
import { embedDocument } from "./saved-page.js";

/** A button that removes something makes way for another, which a second click or a held key would press. */
function ignoreRepeatsAfterRemoving(root) {
  let removed = false;
  root.addEventListener("click", (event) => {
    if (removed && event.detail > 1) {
      event.preventDefault();
      event.stopPropagation();
    } else removed = event.target.matches(".removing");
  }, { capture: true });
  root.addEventListener("keydown", (event) => removed && event.repeat && event.key === "Enter" && event.preventDefault());
}

export class Correcting {
  #work;
  #results;
  #editor;

  constructor(results) {
    this.#results = results;
    results.views.review = new ReviewView(results);
    results.extendCard = (card, passage, frames) => this.#extend(card, passage, frames);
    byId("undo").addEventListener("click", () => this.#showStep(this.#work.undo()));
    document.addEventListener("keydown", (event) => this.#key(event));
    ignoreRepeatsAfterRemoving(document);
  }

  /** Begin on another work. */
  open(work) {
    [this.#work, this.#editor] = [work, undefined];
    work.watch((change) => this.#changed(change));
  }

  showProgress() {
    const checked = this.#work.library.passages.filter((passage) => passage.checked).length;
    byId("results").classList.toggle("behind", this.#work.isBehind);
    byId("undo").disabled = !this.#work.canUndo;
    for (const count of document.querySelectorAll(".checked-count")) count.textContent = figure(checked);
    for (const control of document.querySelectorAll("[data-download=checked]:not([data-everywhere])")) control.disabled = !checked;
  }

  /** Either some `passages` have new marks, or a `doc` has new rows. */
  #changed({ passages, doc = passages[0].doc }) {
    const [results, editor] = [this.#results, this.#editor];
    const hadText = results.shown.size > 0;
    results.recount();
    results.showStatus();
    this.showProgress();
    embedDocument(doc);
    if (passages?.includes(editor?.passage)) editor.draw();
    else if (editor?.passage.doc === doc && !editor.element.querySelector(".links select:focus")) editor.drawLinks();
    if (!results.view.readsText || !hadText) return results.draw();
    // The editor shows nothing else that the server works out, and one of its menus may be open.
    for (const passage of passages ?? results.view.open.filter((each) => each.doc === doc && each !== editor?.passage)) this.#redraw(passage);
  }

  #redraw(passage) {
    const { view } = this.#results;
    keepingFocus(byId("frames"), () => view.redraw?.(passage));
  }

  #edit(passage, frame) {
    const earlier = this.#editor?.passage;
    this.#editor = passage && new Editor(passage, this.#work, frame);
    for (const each of [earlier, passage]) if (each) this.#redraw(each);
    const focus = passage ? ".editor [tabindex='0']" : `[data-key=correct-${earlier.key}]`;
    byId("frames").querySelector(focus)?.focus();
  }

  #extend(card, passage, frames) {
    const editing = passage === this.#editor?.passage;
    const body = card.lastElementChild;
    if (editing) body.replaceWith(this.#editor.element);
    body.querySelectorAll(".rc-actions").forEach((actions, place) => {
      actions.append(button("Edit", () => this.#edit(passage, frames[place]), { class: "rc-quiet", title: "Correct this frame" }));
    });
    const hidden = editing ? 0 : passage.frames.length - frames.length;
    card.append(el("footer", {},
      button(editing ? "Done" : "Correct", () => this.#edit(editing ? undefined : passage, frames[0]), { "data-key": `correct-${passage.key}` }),
      el("label", { title: "Every frame of this sentence is right, and none is missing" },
        el("input", {
          type: "checkbox",
          checked: passage.checked,
          "data-key": `checked-${passage.key}`,
          onchange: ({ target }) => this.#work.mark(passage, { checked: target.checked ? { frames: passage.frames } : undefined }),
        }),
        " Checked"),
      passage.corrected && this.#againstModel(passage),
      hidden > 0 && el("small.rc-soft", {}, `${hidden} more hidden by the filters`)));
  }

  /** A person's frames stay whatever the model gives, so this is how one sees what it has learned. */
  #againstModel(passage) {
    if (passage.answer.some(({ predicate }) => predicate.confidence == null)) return undefined; // A file's, and no model's.
    if (gist(passage.frames) === gist(passage.answer)) return el("small.rc-soft", {}, "The model gives the same");
    return button("Use the model's frames", () => this.#work.mark(passage, { frames: undefined, checked: undefined }),
      { class: "rc-quiet removing", title: "It gives others than yours. Undo brings yours back", "data-key": `correct-${passage.key}` });
  }

  #key(event) {
    if (event.target.matches("textarea, [type=search], [type=text], [type=date]")) return; // They have their own undo.
    if (event.key === "Escape" && this.#editor) this.#edit(undefined);
    if (event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || !this.#work) return;
    event.preventDefault();
    this.#showStep(event.shiftKey ? this.#work.redo() : this.#work.undo());
  }

  /** What is undone out of sight would seem not to be. */
  #showStep(passage) {
    if (!passage || !this.#results.shown.has(passage)) return;
    const card = byId("frames").querySelector(`[data-key=checked-${passage.key}]`)?.closest("article");
    if (card) card.scrollIntoView({ block: "nearest" });
    else this.#results.follow({ doc: passage.doc, passage });
  }
}
