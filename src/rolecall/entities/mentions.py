"""The phrases of a sentence that may refer to something, from its tags and tree."""

from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from rolecall.document import ROOT, Sentence
from rolecall.entities.phrases import (
    PROPER,
    is_inside_name,
    is_proper,
    name_range,
    noun_phrase,
    with_complements,
    with_name_complement,
)
from rolecall.lang.en import referring
from rolecall.syntax.tree import Tree
from rolecall.text.broken import as_read

Form = Literal["name", "noun", "pronoun", "group", "other"]
"""A group is nouns that are joined. Others have no noun, as "this" and "two" have not."""

_Value = TypeVar("_Value")

_INSIDE_A_WORD = frozenset({"flat", "nmod:desc", "fixed", "goeswith", "amod", "flat:name"})
_ARGUMENTS = frozenset({"nsubj", "nsubj:pass", "obj", "iobj", "obl", "obl:agent"})
_CLOSING_MARKS = {'"': '"”', "“": '”"', "``": "''", "‘": "’'", "'": "'’", "`": "'", "«": "»"}
_CLOSERS = {"''": "``", "-RRB-": "-LRB-"}
"""By their tags. A phrase that has the opening mark takes in the closing one."""
_MARKS = frozenset({*_CLOSING_MARKS, "”", "’", "''", "»"})


@dataclass(slots=True)
class Mention:
    form: Form
    start: int
    end: int
    name: str
    """The phrase as it would name an entity."""
    words: tuple[str, ...]
    """What strings are matched by: a name's own words, or a noun's modifiers and lemma."""
    key: str
    """The word that tells most: a surname, a noun's lemma, or a pronoun's subject form."""
    core: range
    """Its tokens in the sentence, less any prepositional phrase."""
    opener: str
    """The determiner or title, or a pronoun itself."""
    tag: str
    relation: str
    token: int
    """The head, counted through the document. So are `governors`."""
    governors: tuple[int, int, int]
    """The head's head, and the two above that. Beyond the root they are negative."""
    sentence: int
    paragraph: int
    quotation: int
    """The number of the quotation that holds it, or 0."""
    speaks: bool
    """Whether it is the subject of a verb of saying."""
    is_predicate: bool
    is_personal: bool
    """Whether it has the shape of a person's name: a title, or words of which none is the head."""
    has_duty: bool
    """Whether it is the subject of a modal and a verb with an object, as a contract's party is."""
    modifies: str
    """The lemma of its head's head."""


class MentionFinder:
    """Reads one document's sentences in order."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._sentences = self._tokens = self._paragraphs = self._quotations = self._end = 0
        self._open_mark = ""
        self._places: list[int] = []
        """The sentence's tokens, counted through the document, and last what is above its root."""
        self._seen: dict[Any, Any] = {}

    def _shared(self, value: _Value) -> _Value:
        """A book's mentions repeat a few thousand words, which are then held once."""
        shared: _Value = self._seen.setdefault(value, value)
        return shared

    def find(self, sentence: Sentence, tree: Tree) -> dict[int, Mention]:
        """The mentions by their heads, in order. A group's head is its conjunction."""
        if "\n" in self._text[self._end : sentence.start]:
            self._paragraphs += 1
            # A quotation goes on into a new paragraph only if that opens with its mark again.
            if tree.words[0] != self._open_mark:
                self._open_mark = ""
        quotations = self._quotations_of(tree)
        # Mentions share these numbers, where each would otherwise hold four of its own.
        self._places = [*range(self._tokens, self._tokens + tree.size), -1 - self._sentences]
        found, named_until = {}, 0
        for index in range(tree.size):
            if (form := _form(tree, index)) and (index >= named_until or form != "name"):
                found[index] = self._mention(tree, index, form, quotations[index])
                named_until = found[index].core.stop if form == "name" else named_until
        self._sentences += 1
        self._tokens += tree.size
        self._end = sentence.end
        return found

    def _mention(self, tree: Tree, index: int, form: Form, quotation: int) -> Mention:
        head = tree.heads[tree.heads[index]] if form == "group" else index
        first, stop = (index, index + 1) if form == "pronoun" else noun_phrase(tree, head)
        opener = tree.words[first] if tree.tags[first] in ("DT", "PRP", "PRP$") else ""
        if form == "group":
            stop = max(stop, noun_phrase(tree, tree.heads[index])[1])
        name_first, core = first, range(first, stop)
        if form == "name":
            name_first, own_stop = name_range(tree, head)
            core = range(min(first, name_first), own_stop)
            before = tree.words[name_first - 1].rstrip(".")
            if before in referring.TITLES:
                opener, stop = before, own_stop
            else:
                stop = with_name_complement(tree, head, own_stop)
            words = name_words(tree.words[name_first:stop])
            key = (words if stop == own_stop else name_words(tree.words[name_first:own_stop]))[-1]
        elif form == "pronoun":
            words = (key := referring.PRONOUNS.get(opener, opener),)
        else:
            words = (*tree.words[first + bool(opener) : head], key := tree.lemmas[index])
            stop = with_complements(tree, head, stop)
        name_stop = stop
        if _CLOSERS.get(tree.tags[stop]) in tree.tags[core.start : stop]:
            stop += 1
            name_stop += form != "name"
        governors, above = [], head
        for _ in range(3):
            above = ROOT if above == ROOT else tree.heads[above]
            governors.append(self._places[above])
        tokens, relation = tree.tokens, tree.relations[head]
        above, is_subject = tree.heads[head], relation == "nsubj"
        is_predicate = relation == "xcomp" or tree.child(head, "cop") is not None
        is_personal = opener in referring.TITLES or tree.relations[head + 1] == "flat"
        return Mention(
            form=form,
            start=tokens[core.start].start,
            end=tokens[stop - 1].end,
            name=self._shared(as_read(self._text, tokens[name_first:name_stop])),
            words=self._shared(words),
            key=self._shared(key),
            core=self._shared(core),
            opener=self._shared(opener),
            tag=tree.tags[index],
            relation=relation,
            token=self._places[index],
            governors=(governors[0], governors[1], governors[2]),
            sentence=self._sentences,
            paragraph=self._paragraphs,
            quotation=quotation,
            speaks=is_subject and tree.lemmas[above] in referring.SPEECH_VERBS,
            is_predicate=is_predicate and form != "pronoun",
            is_personal=is_personal and form == "name",
            has_duty=is_subject and _has_modal_and_object(tree, above),
            modifies=self._shared(tree.lemmas[above]),
        )

    def _quotations_of(self, tree: Tree) -> list[int]:
        """For each token, the number of its outermost quotation. One may span sentences."""
        numbers = []
        for token in tree.tokens:
            if token.text in _MARKS and token.pos != "POS":
                before = self._text[token.start - 1 : token.start]
                after = self._text[token.end : token.end + 1]
                if not self._open_mark:
                    if token.text in _CLOSING_MARKS and before.strip() in "([:—–-*_":
                        self._open_mark = token.text
                        self._quotations += 1
                elif token.text in _CLOSING_MARKS[self._open_mark] and not after.isalnum():
                    self._open_mark = ""
            numbers.append(self._quotations if self._open_mark else 0)
        return numbers


def _form(tree: Tree, index: int) -> Form | None:
    tag, relation, head = tree.tags[index], tree.relations[index], tree.heads[index]
    if tag in ("PRP", "PRP$"):
        return "pronoun"
    if relation in _INSIDE_A_WORD:
        return None
    if tag.startswith("NN"):
        if is_proper(tree, index):
            return None if is_inside_name(tree, index) else "name"
        return None if relation == "compound" else "noun"
    if tag == "CC" and tree.words[index] == referring.CONJUNCTION:
        is_joined = tree.relations[head] == "conj" and tree.heads[head] != ROOT
        return "group" if is_joined and tree.tags[tree.heads[head]][:2] in ("NN", "PR") else None
    return "other" if relation in _ARGUMENTS and tag in ("DT", "CD", "JJ") else None


def _has_modal_and_object(tree: Tree, verb: int) -> bool:
    if tree.tags[verb] != "VB" or tree.child(verb, "obj") is None:
        return False
    return any(tree.tags[child] == "MD" for child in tree.children[verb])


def name_words(words: list[str]) -> tuple[str, ...]:
    kept = [word.rstrip(".") for word in words if word[:1].isalnum()] or words
    while len(kept) > 1 and (kept[-1] in referring.LEGAL_FORMS or kept[-1] in referring.SUFFIXES):
        kept.pop()
    return tuple(kept)


def head_among(tree: Tree, mentions: dict[int, Mention], first: int, stop: int) -> int | None:
    """The head of the mention that someone else has marked as these tokens, if one is."""
    head = tree.head_of(first, stop)
    for conjunct in tree.dependents(head, "conj"):
        if (cc := tree.child(conjunct, "cc")) in mentions and first <= conjunct < stop:
            return cc
    while head not in mentions and tree.tags[head] in PROPER:
        if tree.relations[head] not in ("flat", "nmod:desc") or tree.heads[head] == ROOT:
            break
        head = tree.heads[head]
    return head if head in mentions else None
