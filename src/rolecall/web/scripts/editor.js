// Correcting one sentence: its predicates, their senses, and their arguments' roles and ends.

import { button, el, fill, keepingFocus } from "../../views/scripts/dom.js";
import { roleClass } from "../../views/scripts/frames.js";
import { predicateWords, textOfTokens } from "../../views/scripts/passages.js";
import { askJson, draftOf } from "./api.js";
import { glossAdvice, roleMenu, senseMenu } from "./choices.js";
import {
  Refusal, withArgument, withArgumentChanged, withFrame, withSense, withoutArgument, withoutFrame, withoutParticle,
} from "./edits.js";
import { WordStrip } from "./word-strip.js";

export class Editor {
  element = el("div.editor");
  #corrections;
  #index; // The token of the predicate whose frame is being corrected.
  #newRole = "ARG1";
  #strip = new WordStrip(() => this.#drawSelection());
  #selection = el("div.selection");
  #refusal = el("p.refusal", { role: "alert" });

  constructor(passage, corrections, frame) {
    [this.passage, this.#corrections, this.#index] = [passage, corrections, frame?.predicate.index];
    this.draw();
  }

  get #frames() {
    return this.passage.sentence.frames;
  }

  get #frame() {
    return this.#frames.find(({ predicate }) => predicate.index === this.#index) ?? this.#frames[0];
  }

  draw() {
    const frame = this.#frame;
    keepingFocus(this.element, () => fill(this.element,
      frame && el("div.predicates", { role: "group", "aria-label": "Predicates" }, this.#frames.map((each) => this.#tab(each))),
      this.#strip.draw(this.passage.sentence.tokens, frame),
      this.#drawSelection(),
      frame && [
        this.#senseRow(frame),
        (frame.predicate.particles ?? []).map((particle) => this.#particleRow(particle)),
        frame.arguments.map((argument, place) => this.#argumentRow(argument, place)),
        glossAdvice(frame.predicate),
      ]));
  }

  #tab(frame) {
    const { index } = frame.predicate;
    const choose = () => {
      this.#index = index;
      this.draw();
    };
    return button(predicateWords(this.passage, frame), choose, { "aria-pressed": String(frame === this.#frame), "data-key": `frame-${index}` });
  }

  /** Its buttons go once used, so they have the key of a word, to which the focus then returns. */
  #drawSelection() {
    const { span } = this.#strip;
    const frame = this.#frame;
    const isNewPredicate = span && span[1] - span[0] === 1 && !this.#frames.some(({ predicate }) => predicate.index === span[0]);
    for (const control of this.element.querySelectorAll(".use-selection")) control.disabled = !span;
    return fill(this.#selection,
      !span && el("span.rc-soft", {}, "To add something, select words: click the first and the last, drag, or use Shift and the arrow keys."),
      span && el("q", {}, textOfTokens(this.passage, ...span)),
      span && frame && [
        roleMenu(frame.predicate, this.#newRole, {
          "aria-label": "Role of the new argument", "data-key": "new-role", onchange: ({ target }) => (this.#newRole = target.value),
        }),
        button("Add argument", this.#change((now) => withArgument(this.passage, now, this.#newRole, span)), { "data-key": `word-${span[1] - 1}` }),
      ],
      isNewPredicate && button("Add predicate", () => this.#addPredicate(span[0]), { "data-key": `word-${span[0]}` }));
  }

  #senseRow(frame) {
    const remove = () => this.#corrections.setFrames(this.passage, withoutFrame(this.#frames, frame.predicate.index));
    return el("div.row.rc-v", {},
      el("span", {}, el("span.rc-span.rc-v", {}, frame.predicate.text)),
      senseMenu(frame.predicate, {
        "aria-label": "Sense", "data-key": "sense", onchange: this.#change((now, { value }) => withSense(now, value)),
      }),
      el("span.tools", {}, button("Remove predicate", remove, { "data-key": "remove" })));
  }

  #particleRow(particle) {
    return el("div.row.rc-v", {},
      el("span", {}, el("span.rc-span.rc-v", {}, particle.text)),
      el("span.rc-soft", {}, "part of the predicate"),
      el("span.tools", {}, button("Remove", this.#change((now) => withoutParticle(now, particle.index)), { "data-key": "remove-particle" })));
  }

  #argumentRow({ role, tokens: [first, stop] }, place) {
    const text = textOfTokens(this.passage, first, stop);
    const change = (what) => this.#change((now, control) => withArgumentChanged(this.passage, now, place, what(control)));
    const move = (sign, name, span) =>
      button(sign, change(() => ({ span })), { "aria-label": name, title: name, "data-key": `${name}-${place}` });
    return el("div.row", { role: "group", "aria-label": `${role}: ${text}` },
      el("span", {}, el(`span.rc-span.${roleClass(role)}`, {}, text)),
      roleMenu(this.#frame.predicate, role, { "aria-label": "Role", "data-key": `role-${place}`, onchange: change(({ value }) => ({ role: value })) }),
      el("span.tools", {},
        el("span.ends", {}, move("‹", "Start earlier", [first - 1, stop]), "start", move("›", "Start later", [first + 1, stop])),
        el("span.ends", {}, move("‹", "End earlier", [first, stop - 1]), "end", move("›", "End later", [first, stop + 1])),
        button("Use selection", change(() => ({ span: this.#strip.span })),
          { class: "use-selection", title: "Move it to the selected words", disabled: !this.#strip.span, "data-key": `use-${place}` }),
        button("Remove", this.#change((now) => withoutArgument(now, place)), { "data-key": `remove-${place}` })));
  }

  /** A handler that puts the frame through `edit`, or else says beside the control why it cannot. */
  #change(edit) {
    return ({ target }) => {
      try {
        this.#commit(edit(this.#frame, target));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#refuse(error, target.closest(".row, .selection"));
      }
    };
  }

  /** The model proposes the new predicate's sense and arguments, which are then corrected like any. */
  async #addPredicate(index) {
    try {
      this.#commit(await askJson("propose", { draft: draftOf([this.passage]), index }));
    } catch (error) {
      this.#refuse(error);
    }
  }

  #commit(frame) {
    this.#index = frame.predicate.index;
    this.#strip.clear();
    this.#corrections.setFrames(this.passage, withFrame(this.#frames, frame));
  }

  #refuse({ message }, row = this.#selection) {
    row.after(fill(this.#refusal, message));
  }
}
