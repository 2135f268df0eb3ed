"""The default model's parses of the texts in `events/cases.txt`, kept so that a changed rule and a
changed model cannot be confused. Run this file after adding a text; it leaves the others alone."""

import json
from functools import cache
from pathlib import Path

import rolecall
from rolecall.document import Entity, Frame, Sentence, Token, make_argument, make_predicate

FOLDER = Path(__file__).with_name("events")
STORE = FOLDER / "parses.jsonl"


def cases():
    lines = (FOLDER / "cases.txt").read_text("utf-8").splitlines()
    return [line.replace("\\n", "\n").split(" | ") for line in lines if line and line[0] != "#"]


@cache
def _records():
    records = map(json.loads, STORE.read_text("utf-8").splitlines())
    return {record["text"]: record for record in records}


def parsed(text):
    """A fresh document, with its stored tags, tree, frames and entities."""
    record = _records()[text]
    sentences = [_sentence(text, *each) for each in record["sentences"]]
    return rolecall.Document(text, sentences, entities=[Entity(*e) for e in record["entities"]])


def _sentence(text, words, frames):
    tokens = []
    for word in words.split():
        start, end, tag, head, relation, *lemma = word.split("|")
        form = text[int(start) : int(end)]
        lemma = lemma[0] if lemma else form.lower()
        tokens.append(Token(form, int(start), int(end), lemma, tag, int(head), relation))
    sentence = Sentence(tokens[0].start, tokens[-1].end, tokens)
    for index, roleset, kind, factuality, particles, *spans in frames:
        predicate = make_predicate(tokens, index, roleset, particles)
        predicate.kind, predicate.factuality, predicate.confidence = kind, factuality, 1.0
        sentence.frames.append(Frame(predicate, [make_argument(text, tokens, *s) for s in spans]))
    return sentence


def _packed(document):
    def word(token):
        lemma = [] if token.lemma in (None, token.text.lower()) else [token.lemma]
        return "|".join(
            map(str, [token.start, token.end, token.pos, token.head, token.relation, *lemma])
        )

    def frame(found):
        p, spans = found.predicate, [[a.role, *a.tokens, a.head] for a in found.arguments]
        return [p.index, p.roleset, p.kind, p.factuality, [x.index for x in p.particles], *spans]

    sentences = [
        [" ".join(map(word, s.tokens)), list(map(frame, s.frames))] for s in document.sentences
    ]
    entities = [[e.name, e.type, e.mentions] for e in document.entities or ()]
    return {"text": document.text, "sentences": sentences, "entities": entities}


if __name__ == "__main__":
    known = _records() if STORE.exists() else {}
    texts = list(dict.fromkeys(text for text, _, _ in cases()))
    new = rolecall.load().pipe(text for text in texts if text not in known)
    known = known | {document.text: _packed(document) for document in new}
    lines = (json.dumps(known[text], ensure_ascii=False, separators=(",", ":")) for text in texts)
    STORE.write_text("".join(f"{line}\n" for line in lines), "utf-8")
