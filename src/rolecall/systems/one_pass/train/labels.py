"""Building the one-pass system's label sets from its training data."""

from collections.abc import Sequence
from functools import lru_cache

from rolecall.document import Sentence, Token
from rolecall.lexicon.inventory import Inventory, extend_inventory
from rolecall.lexicon.lemmas import LemmaRule
from rolecall.lexicon.rolesets import Roleset
from rolecall.systems.common.labels import commonest
from rolecall.systems.one_pass.train.settings import Settings
from rolecall.systems.one_pass.vocabulary import Vocabulary
from rolecall.systems.system import MENTION, TrainingData
from rolecall.text.pieces import SpecialPieces, normalise


def lemma_rule(token: Token) -> LemmaRule | None:
    return None if token.lemma is None else _rule_between(token.text, token.lemma)


@lru_cache(maxsize=1 << 16)
def _rule_between(word: str, lemma: str) -> LemmaRule:
    return LemmaRule.between(normalise(word), normalise(lemma))


def build_vocabulary(
    data: TrainingData, special: SpecialPieces, old: Vocabulary | None, settings: Settings
) -> Vocabulary:
    """With an `old` vocabulary, its labels keep their numbers, and new ones follow them."""
    old = old or Vocabulary(["V"], [], [], [], special, Inventory([""], ["?"], {}, {}, {}))
    sentences = data.train + data.replay
    tokens = [token for sentence in sentences for token in sentence.tokens]
    roles = (a.role for s in sentences for frame in s.frames for a in frame.arguments)
    relations = (token.relation for token in tokens if token.relation != "root")
    return Vocabulary(
        roles=list(dict.fromkeys([*old.roles, *commonest(roles)])),
        pos=old.pos or commonest(token.pos for token in tokens),
        lemma_rules=old.lemma_rules or commonest(map(lemma_rule, tokens), 256),
        relations=old.relations or commonest(relations),
        special_pieces=special,
        inventory=extend_inventory(old.inventory, data.rolesets, sentences + data.examples),
        crf=settings.crf,
        open_senses=settings.open_senses,
    )


def bracket_labels(sentence: Sentence) -> tuple[list[str | None], list[str | None]]:
    """For each token, the phrases that open at it and those that close at it.

    Arguments are nearly always phrases, so predicting these teaches the encoder their boundaries.
    """
    if not sentence.constituents or _has_mentions(sentence):
        return [None] * len(sentence.tokens), [None] * len(sentence.tokens)
    opening: list[list[str]] = [[] for _ in sentence.tokens]
    closing: list[list[str]] = [[] for _ in sentence.tokens]
    for constituent in sentence.constituents:
        first, stop = constituent.tokens
        opening[first].append(constituent.label)
        closing[stop - 1].append(constituent.label)
    # Clause ends close long runs of phrases: the outermost and the depth say enough.
    return (
        [" ".join(labels) for labels in opening],
        [f"{''.join(labels[:1])} {min(len(labels), 6)}" for labels in closing],
    )


def mention_labels(sentence: Sentence) -> list[str | None]:
    """For each token, the type of the innermost mention that it is in.

    Nothing else asks the encoder to keep what kind of thing a word names, which entities need.
    """
    if not _has_mentions(sentence):
        return [None] * len(sentence.tokens)
    found: list[str | None] = [""] * len(sentence.tokens)
    for mention in sentence.constituents:
        first, stop = mention.tokens
        found[first:stop] = [mention.label] * (stop - first)
    return found


def _has_mentions(sentence: Sentence) -> bool:
    return bool(sentence.constituents) and sentence.constituents[0].label.startswith(MENTION)


def roleset_features(inventory: Inventory, rolesets: Sequence[Roleset]) -> list[list[int]]:
    """For each roleset, the numbers (from 1) of the features that it shares with others."""
    by_id = {roleset.id: roleset for roleset in rolesets}
    numbers: dict[str, int] = {}
    features = []
    for name in inventory.rolesets:
        lemma, _, sense = name.rpartition(".")
        found = [f"sense {sense}", f"particle {lemma.partition('_')[2]}"]
        if "_" in lemma:
            found.append("phrasal")
        if roleset := by_id.get(name):
            found += sorted({f"alias {alias.pos}" for alias in roleset.aliases})
            found += [f"has {role.role}" for role in roleset.roles]
            found += [f"{role.role} is {role.function}" for role in roleset.roles]
        features.append([numbers.setdefault(feature, len(numbers) + 1) for feature in found])
    return features


def roleset_glosses(inventory: Inventory, rolesets: Sequence[Roleset]) -> list[str]:
    glosses = {
        roleset.id: " ".join([roleset.name] * 2 + [role.description for role in roleset.roles])
        for roleset in rolesets
    }
    return [
        f"{name.rpartition('.')[0].replace('_', ' ')} {glosses.get(name, '')}"
        for name in inventory.rolesets
    ]
