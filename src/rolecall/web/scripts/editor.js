// Correcting one sentence: its predicates, their senses, and their arguments' roles and ends.

import { button, el, fill, keepingFocus } from "../../views/scripts/dom.js";
import { roleClass } from "../../views/scripts/frames.js";
import { askJson, draftOf } from "./api.js";
import { glossAdvice, kindMenu, roleMenu, senseMenu } from "./choices.js";
import {
  Refusal, withArgument, withArgumentChanged, withFrame, withKind, withSense, withoutArgument, withoutFrame, withoutParticle,
} from "./edits.js";
import { linkRows } from "./links.js";
import { senseSearch } from "./sense-search.js";
import { gestureOf } from "./type-ahead.js";
import { WordStrip } from "./word-strip.js";

export class Editor {
  element = el("div.editor");
  #work;
  #index; // The token of the predicate whose frame is being corrected.
  #newRole = "ARG1";
  #strip = new WordStrip(() => this.#drawSelection());
  #selection = el("div.selection");
  #links = el("div.links", { role: "group", "aria-label": "Who is meant" });
  #linking; // Words that the user has selected in order to say whom they stand for.
  #refusal = el("p.refusal", { role: "alert" });

  constructor(passage, work, frame) {
    [this.passage, this.#work, this.#index] = [passage, work, frame?.predicate.index];
    this.draw();
  }

  get #frames() {
    return this.passage.frames;
  }

  get #frame() {
    return this.#frames.find(({ predicate }) => predicate.index === this.#index) ?? this.#frames[0];
  }

  draw() {
    const frame = this.#frame;
    keepingFocus(this.element, () => fill(this.element,
      frame && el("div.predicates", { role: "group", "aria-label": "Predicates" }, this.#frames.map((each) => this.#tab(each))),
      this.#strip.draw(this.passage, frame),
      this.#drawSelection(),
      frame && [
        this.#senseRow(frame),
        (frame.predicate.particles ?? []).map((particle) => this.#particleRow(particle)),
        frame.arguments.map((argument, place) => this.#argumentRow(argument, place)),
        glossAdvice(frame.predicate),
      ],
      this.drawLinks()));
  }

  /** They follow the entities, which the server works out. */
  drawLinks() {
    keepingFocus(this.#links, () => fill(this.#links, linkRows(this.passage, this.#work, this.#linking)));
    return this.#links;
  }

  #link(span) {
    this.#linking = span;
    this.drawLinks().querySelector(`[data-key="link ${span.join(" ")}"]`).focus();
  }

  #tab(frame) {
    const { index } = frame.predicate;
    const choose = () => {
      this.#index = index;
      this.draw();
    };
    return button(this.passage.wordsOf(frame), choose, { "aria-pressed": String(frame === this.#frame), "data-key": `frame-${index}` });
  }

  /** Its buttons go once used, so they have the key of a word, to which the focus then returns. */
  #drawSelection() {
    const { span } = this.#strip;
    const frame = this.#frame;
    const isNewPredicate = span && span[1] - span[0] === 1 && !this.#frames.some(({ predicate }) => predicate.index === span[0]);
    for (const control of this.element.querySelectorAll(".use-selection")) control.disabled = !span;
    return fill(this.#selection,
      !span && el("span.rc-soft", {}, "To add something, select words: click the first and the last, drag, or use Shift and the arrow keys."),
      span && el("q", { dir: "auto" }, this.passage.textOf(...span)),
      span && frame && [
        roleMenu(frame.predicate, this.#newRole, {
          "aria-label": "Role of the new argument", "data-key": "new-role", onchange: ({ target }) => (this.#newRole = target.value),
        }),
        button("Add argument", this.#change((now) => withArgument(this.passage, now, this.#newRole, span)), { "data-key": `word-${span[1] - 1}` }),
      ],
      isNewPredicate && button("Add predicate", () => this.#addPredicate(span[0]), { "data-key": `word-${span[0]}` }),
      span && button("Stands for…", () => this.#link(span), { title: "Say whom or what these words stand for" }));
  }

  #senseRow(frame) {
    const remove = () => this.#work.mark(this.passage, { frames: { frames: withoutFrame(this.#frames, frame.predicate.index) } });
    const [search, found] = senseSearch((roleset) => this.#commit(withSense(this.#frame, roleset)));
    return el("div.row.rc-v", {},
      el("span", {}, el("span.rc-span.rc-v", {}, frame.predicate.text)),
      senseMenu(frame.predicate, {
        "aria-label": "Sense", "data-key": "sense", onchange: this.#change((now, { value }) => withSense(now, value)),
      }),
      el("span.tools", {}, search,
        kindMenu(frame.predicate, { "aria-label": "Kind", "data-key": "kind", onchange: this.#change((now, { value }) => withKind(now, value)) }),
        button("Remove predicate", remove, { class: "removing", "data-key": "remove" })),
      found);
  }

  #particleRow(particle) {
    return el("div.row.rc-v", {},
      el("span", {}, el("span.rc-span.rc-v", {}, particle.text)),
      el("span.rc-soft", {}, "part of the predicate"),
      el("span.tools", {}, button("Remove", this.#change((now) => withoutParticle(now, particle.index)), { class: "removing", "data-key": "remove-particle" })));
  }

  #argumentRow({ role, tokens: [first, stop] }, place) {
    const text = this.passage.textOf(first, stop);
    const change = (what) => this.#change((now, control) => withArgumentChanged(this.passage, now, place, what(control)));
    const move = (sign, name, span) =>
      button(sign, change(() => ({ span })), { "aria-label": name, title: name, "data-key": `${name}-${place}` });
    return el("div.row", { role: "group", "aria-label": `${role}: ${text}` },
      el("span", {}, el(`span.rc-span.${roleClass(role)}`, { dir: "auto" }, text)),
      roleMenu(this.#frame.predicate, role, { "aria-label": "Role", "data-key": `role-${place}`, onchange: change(({ value }) => ({ role: value })) }),
      el("span.tools", {},
        el("span.ends", { dir: this.passage.direction }, move("‹", "Start earlier", [first - 1, stop]), "start", move("›", "Start later", [first + 1, stop])),
        el("span.ends", { dir: this.passage.direction }, move("‹", "End earlier", [first, stop - 1]), "end", move("›", "End later", [first, stop + 1])),
        button("Use selection", change(() => ({ span: this.#strip.span })),
          { class: "use-selection", title: "Move it to the selected words", disabled: !this.#strip.span, "data-key": `use-${place}` }),
        button("Remove", this.#change((now) => withoutArgument(now, place)), { class: "removing", "data-key": `remove-${place}` })));
  }

  /** A handler that puts the frame through `edit`, or else says beside the control why it cannot. */
  #change(edit) {
    return (event) => {
      const { target } = event;
      try {
        this.#commit(edit(this.#frame, target), gestureOf(event));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#refuse(error, target.closest(".row, .selection"));
      }
    };
  }

  /** The model proposes the new predicate's sense and arguments, which are then corrected like any. */
  async #addPredicate(index) {
    try {
      this.#commit(await askJson("propose", { draft: draftOf(this.passage.doc, [this.passage]), index }));
    } catch (error) {
      this.#refuse(error);
    }
  }

  #commit(frame, gesture = undefined) {
    this.#index = frame.predicate.index;
    this.#strip.clear();
    this.#work.mark(this.passage, { frames: { frames: withFrame(this.#frames, frame) } }, gesture);
  }

  #refuse({ message }, row = this.#selection) {
    row.after(fill(this.#refusal, message));
  }
}
