"""GUM: documents of nine genres, with dependency trees and typed chains of mentions."""

import re
from collections import defaultdict
from pathlib import Path

from rolecall.corpora.archives import Archive
from rolecall.corpora.corpus import SPLITS, Corpus
from rolecall.corpora.skeletons import blocks
from rolecall.document import Document, Entity, Sentence, Token
from rolecall.errors import InputError

GUM = Archive("amir-zeldes", "gum", "72ce5ac14978a324c2fd18d49484e65292cbe316")
# The whole repository also has genres whose texts may not be used commercially.
GENRES = ("academic", "bio", "court", "interview", "news", "speech", "textbook", "vlog", "voyage")

_SECTION = re.compile(r"^## (\w+)\s*$", re.MULTILINE)
_NAME = re.compile(rf"\bGUM_({'|'.join(GENRES)})_\w+")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_BRACKET = re.compile(r"\((?P<opens>\d+)-(?P<type>[a-z]+)[^()]*(?P<short>\))?|(?P<closes>\d+)\)")


def build(folder: Path | None) -> Corpus:
    files = GUM.read(folder, rf"splits\.md|dep/{_NAME.pattern}\.conllu")
    _, *parts = _SECTION.split(files.get("splits.md", ""))
    listings = dict(zip(parts[::2], parts[1::2], strict=True))
    corpus = Corpus()
    for split in SPLITS:
        if split not in listings:
            raise InputError(f"the {GUM.name} archive has no list of {split} documents")
        for entry in _NAME.finditer(listings[split]):
            if (conllu := files.get(f"dep/{entry[0]}.conllu")) is None:
                corpus.losses["documents missing from the archive"].append(entry[0])
                continue
            document = Document("", id=entry[0], extra={"genre": entry[1]})
            try:
                _read(conllu, document)
            except InputError as error:
                raise InputError(f"{entry[0]}: {error}") from None
            corpus.splits[split].append(document)
    return corpus


def _read(conllu: str, document: Document) -> None:
    notes: list[tuple[Token, str]] = []
    for lines in blocks(conllu):
        if document.text:
            document.text += "\n\n" if "# newpar" in lines else " "
        tokens, joined_until, space = [], 0, ""
        for row in (line.split("\t") for line in lines if not line.startswith("#")):
            if "-" in row[0]:  # Such as "don't", whose words follow.
                joined_until, last_notes = int(row[0].partition("-")[2]), row[9]
            if not row[0].isdigit():
                continue
            number, form, lemma, _, tag, _, head, relation, _, misc = row
            start = len(document.text) + len(space)
            document.text += space + form
            tokens.append(
                Token(form, start, len(document.text), lemma, tag, int(head) - 1, relation)
            )
            notes.append((tokens[-1], misc))
            spacing = last_notes if int(number) == joined_until else misc
            space = "" if int(number) < joined_until or "SpaceAfter=No" in spacing else " "
        document.sentences.append(Sentence(tokens[0].start, tokens[-1].end, tokens, partial=True))
    document.entities = _entities(notes)


def _entities(notes: list[tuple[Token, str]]) -> list[Entity]:
    """The chains that the `Entity=` brackets of each token's last column make."""
    entities: dict[str, Entity] = {}
    starts: defaultdict[str, list[int]] = defaultdict(list)
    for token, misc in notes:
        for bracket in _BRACKET.finditer("".join(_ENTITY.findall(misc))):
            chain = bracket["opens"] or bracket["closes"]
            if bracket["opens"]:
                entities.setdefault(chain, Entity(None, bracket["type"], []))
                starts[chain].append(token.start)
            if bracket["closes"] or bracket["short"]:
                if not starts[chain]:
                    raise InputError(f"a mention of entity {chain} ends, and never began")
                entities[chain].mentions.append([starts[chain].pop(), token.end])
    if unclosed := [chain for chain, waiting in starts.items() if waiting]:
        raise InputError(f"a mention of entity {unclosed[0]} never ends")
    for entity in entities.values():
        entity.mentions.sort()
    return list(entities.values())
