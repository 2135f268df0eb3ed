// A passage is a sentence with its text, frames and events, as views/outline.py makes it.

/** Offsets count code points, where JavaScript counts UTF-16 units. */
const sliceable = (text) => (/[\ud800-\udfff]/.test(text) ? [...text] : text);

export class Passage {
  #tokens;
  #forms;

  constructor(outlined, doc, place) {
    Object.assign(this, { reading: undefined, events: [], checked: false }, outlined);
    [this.doc, this.place] = [doc, place];
  }

  /** Most of a record is tokens, so they stay JSON text until a sentence is opened. */
  get tokens() {
    return (this.#tokens ??= JSON.parse(this.sentence).tokens);
  }

  get read() {
    return this.reading ?? this.text;
  }

  get direction() {
    return this.right_to_left ? "rtl" : "ltr";
  }

  /** Tells its controls from those of other sentences. */
  get key() {
    return `${this.doc.place}-${this.place}`;
  }

  /** The text between two offsets: as it reads, or as it is `written`, with any markup. */
  between(start, end, form = "read") {
    this.#forms ??= { written: sliceable(this.text), read: sliceable(this.read) };
    const part = this.#forms[form].slice(start - this.start, end - this.start);
    return Array.isArray(part) ? part.join("") : part;
  }

  textOf(first, stop, form) {
    return this.between(this.tokens[first].start, this.tokens[stop - 1].end, form);
  }

  wordsOf(frame) {
    return predicateParts(frame).map(({ start, end }) => this.between(start, end)).join(" ");
  }

  eventOf({ predicate }) {
    return this.events.find((event) => event.predicate_start === predicate.start);
  }
}

/** The predicate and its particles, in the order of the text. */
export const predicateParts = ({ predicate }) =>
  [predicate, ...(predicate.particles ?? [])].sort((a, b) => a.index - b.index);
