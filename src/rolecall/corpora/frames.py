"""PropBank's frame files: rolesets, and example sentences with one predicate labelled."""

import re
import zlib
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rolecall.corpora.archives import FRAMES
from rolecall.corpora.corpus import PENN_BRACKETS, Corpus, fingerprint
from rolecall.document import Document, document_of_words
from rolecall.errors import InputError
from rolecall.formats.corpora.brackets import Span, frame_of_spans
from rolecall.lexicon.inventory import alias_key
from rolecall.lexicon.rolesets import Alias, Role, Roleset
from rolecall.lexicon.word_forms import stems

_TRACE = re.compile(r"\[?\*(?:[\w?]+\*)?(?:-\d+)?\]*(?:-\d+)?|\[0\](?:-\d+)?")
_HELD_OUT = {0: "dev", 1: "test"}  # Of 50 parts.

# The examples that share a sentence, or a run of eight words, with MASC or a dev or test set of
# EWT or CaRB. They are named so that preparing one corpus does not download the others. A test on
# the real archives checks that the list is complete.
_REPEAT_TEST_DATA = """
    abort.01#1 accuse.01#1 act.02#1 alter.01#1 alternate.01#2 appreciate.01#1 aspect.01#1
    associate.01#6 bill.01#1 birding.01#1 blackline.01#1 bolt.01#1 boob_out.01#1 book.03#4 bore.08#3
    breach.01#1 break.01#1 breed.01#1 buffet.01#1 bunch_up.02#1 bust.05#1 cajole.01#2 care.03#2
    catch.02#1 catch_up.04#1 chatter_away.02#1 classify.01#1 cloy.01#1 cock.01#3 conclude.02#4
    countersue.01#2 credit.01#2 crush.01#6 cudgel.01#2 cure.01#3 dance.01#1 decipher.01#1
    denominate.01#2 depopulate.01#1 descend.01#2 detect.01#2 deter.01#1 die_off.04#1 die_out.03#1
    dismantle.01#1 disobey.01#1 draw.02#1 draw.02#3 drop.01#1 dungeonmaster.01#2 embezzle.01#1
    end.02#3 engineer.01#3 exact.01#3 falter.01#1 fascinate.01#1 fetch.01#2 fight.01#2 fill.01#4
    fit.06#1 flip.01#1 ford.01#1 fund.01#4 get_on.21#1 give.14#1 glean.01#2 groan.01#3 have.07#1
    heat_up.02#1 interfere.01#2 it.01#1 japanize.01#1 jog.02#1 jolt.01#2 kid.01#1 knock_up.09#1
    knock_up.10#1 labor.03#1 lack.01#3 lade.01#1 languish.01#1 laugh.02#1 leave.12#4 mimic.01#1
    move_on.08#2 obstruct.01#2 outpace.01#2 oversell.01#1 owe.01#3 pant.01#5 pass.07#1 pattern.01#1
    pinpoint.01#1 plumb.04#6 poke_around.02#1 populate.01#1 pore.01#1 postpone.01#1 pump.01#1
    punch.01#2 puzzle.01#2 ready.01#2 reassure.01#1 recapitulate.01#1 recognize.01#1 rehome.01#2
    remove.01#3 rendezvous.01#1 requisition.01#2 respond.01#2 retire.01#1 rove.01#1 row.01#1
    run.02#2 sandwicheer.01#1 screw.02#1 scuttle.01#2 seal.01#1 service.05#1 set_out.07#2
    shut_out.02#1 simplify.01#1 slug.04#2 smack.02#1 spill.01#3 stab.01#6 stalk.02#1 strain.03#1
    swim.01#5 talk.01#3 tax.01#2 tie_in.02#1 tie_up.05#1 track.01#2 track.01#4 traduce.01#1
    train.01#4 triple.01#2 unsubscribe.01#1 view.02#3 waive.01#2 walk.03#1 weaken.01#1 win_over.02#1
    wrap_up.02#1 yahoo.01#1 yank.01#3
"""


def build(folder: Path | None) -> Corpus:
    corpus, repeats = Corpus(), set(_REPEAT_TEST_DATA.split())
    for element in roleset_elements(folder, corpus):
        roleset = _roleset(element)
        corpus.rolesets.append(roleset)
        for number, example in enumerate(element.iter("example"), 1):
            name = f"{roleset.id}#{number}"
            if name in repeats:
                corpus.losses["examples that repeat a dev or test sentence"].append(name)
                continue
            try:
                document = _example(example, roleset)
            except InputError as error:
                corpus.losses[f"examples with {error}"].append(name)
                continue
            document.id = name
            # By its words, since one sentence can illustrate several rolesets.
            part = zlib.crc32(fingerprint(document.sentences[0]).encode()) % 50
            corpus.splits[_HELD_OUT.get(part, "train")].append(document)
    return corpus


def roleset_elements(folder: Path | None, corpus: Corpus) -> Iterator[Element]:
    """Every roleset of the frame files. What is malformed goes to the corpus's losses."""
    for path, text in FRAMES.read(folder, r"frames/[^/]+\.xml").items():
        yield from _parse(path, text, corpus).iter("roleset")


def _parse(path: str, text: str, corpus: Corpus) -> Element:
    """Parse a frame file. A malformed example is cut out, so that the rolesets survive it."""

    def if_well_formed(example: re.Match[str]) -> str:
        try:
            ElementTree.fromstring(example[0])
        except ElementTree.ParseError:
            corpus.losses["examples with malformed XML"].append(path)
            return ""
        return example[0]

    try:
        return ElementTree.fromstring(re.sub(r"(?s)<example\b.*?</example>", if_well_formed, text))
    except ElementTree.ParseError:
        corpus.losses["files of malformed XML"].append(path)
        return Element("frameset")


def _roleset(element: Element) -> Roleset:
    aliases = [
        Alias(alias.text.strip(), alias.get("pos", ""))
        for alias in element.iter("alias")
        if alias.text
    ]
    roles = []
    for role in element.iter("role"):
        number, function = role.get("n", "").upper(), role.get("f", "").upper()
        name = f"ARGM-{function}" if number == "M" else f"ARG{number}"
        roles.append(Role(name, function, " ".join(role.get("descr", "").split())))
    return Roleset(element.get("id", ""), element.get("name", ""), aliases, roles)


def _example(element: Element, roleset: Roleset) -> Document:
    words = (element.findtext("text") or "").split()
    relation = element.find("propbank/rel")
    if relation is None or not relation.get("relloc", "").strip():
        raise InputError("no predicate")
    spans: list[Span] = []
    for position in relation.get("relloc", "").split():
        spans.append(_span("V", position, position, words))
    if _squeezed(relation.text or "") != _squeezed(" ".join(words[s[1]] for s in spans)):
        raise InputError("indices that do not match their words")
    for argument in element.iterfind("propbank/arg"):
        span = _span(argument.get("type", ""), argument.get("start"), argument.get("end"), words)
        if _squeezed(argument.text or "") != _squeezed("".join(words[span[1] : span[2]])):
            raise InputError("indices that do not match their words")
        spans.append(span)

    is_word = [not _TRACE.fullmatch(word) for word in words]
    moved = list(accumulate(is_word, initial=0))
    words = [PENN_BRACKETS.get(word, word) for word in words if not _TRACE.fullmatch(word)]
    spans = [(role, moved[a], moved[b]) for role, a, b in spans if moved[a] < moved[b]]
    spans.sort(key=lambda span: span[1])
    if any(left[2] > right[1] for left, right in pairwise(spans)):
        raise InputError("overlapping spans")

    positions = [first for role, first, _ in spans if role == "V"]
    if not positions:
        raise InputError("no predicate")
    keys = {alias_key(alias.lemma) for alias in roleset.aliases if alias.pos != "l"}
    index = next((i for i in positions if keys.intersection(stems(words[i].lower()))), positions[0])
    document = document_of_words([words])
    sentence = document.sentences[0]
    sentence.frames = [frame_of_spans(document.text, sentence.tokens, index, roleset.id, spans)]
    sentence.partial = True
    return document


def _span(role: str, first: str | None, last: str | None, words: list[str]) -> Span:
    if not (first and last and first.isdecimal() and last.isdecimal()):
        raise InputError("missing indices")
    if not int(first) <= int(last) < len(words):
        raise InputError("indices out of range")
    return role, int(first), int(last) + 1


def _squeezed(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())
