"""Choosing each mention's chain, by the head's probabilities and a few surer rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf

from msgspec import Struct

from rolecall.entities.definitions import definitions
from rolecall.entities.features import BLOCK
from rolecall.entities.mentions import Mention
from rolecall.entities.names import Chain, Names
from rolecall.entities.naming import (
    ORGANIZATION,
    PERSON,
    Types,
    is_indefinite,
    is_the_company,
)
from rolecall.lang.en import referring

NEGLIGIBLE = 0.02
_REACH, _CLAUSE_REACH = 40, 8
"""How many mentions a rule looks back: through the last sentences, or within a clause."""
_LEAST_SALIENCE = 0.08
_UNUSUAL = 0.05
"""Scales the chance that "he" is an Ann, or "she" a Tom."""
_UNKNOWN_NAME = 0.3
"""The head takes many a new name for a person's. This much of that chance is a company's."""
_OTHER_NOUN = 0.8
"""How sure the head must be to join two different nouns with no name, as "a car" and "the van"."""
_REFLEXIVE = referring.REFLEXIVE_ENDINGS
_SINGULAR = (referring.HE, referring.SHE, referring.IT)
"""One thing is called by only one of these."""

Belief = dict[Chain, float]
"""How likely a mention is to be of each chain."""


class Thresholds(Struct, forbid_unknown_fields=True):
    """How likely a chain must be for a mention to join it. They were chosen on dev."""

    pronoun: float = 0.5
    nobody: float = 0.3
    """Scales the chance that "he" or "she" stands for no noun."""
    speaker: float = 0.8
    """For "we" and "you"."""
    noun: float = 0.55
    name: float = 0.5


class Linker:
    """Puts each mention in a chain, from the first to the last."""

    def __init__(
        self, text: str, mentions: Sequence[Mention], types: Types, thresholds: Thresholds
    ) -> None:
        self._text, self._mentions, self._thresholds = text, mentions, thresholds
        self._definitions = definitions(text, mentions)
        self._types, self._bodies = types.best(), types.chances(ORGANIZATION)
        self._people = types.chances(PERSON)
        self.names = Names()
        self.chains: list[Chain] = []
        self._beliefs: dict[int, Belief] = {}
        """An unsure pronoun passes that on: its belief sums over every path to a noun."""

    def link(self, index: int, antecedents: list[tuple[int, float]]) -> None:
        mention = self._mentions[index]
        belief: Belief = {}
        for antecedent, probability in antecedents:
            for option, share in self._beliefs[antecedent].items():
                if (chance := share * probability) > NEGLIGIBLE:
                    belief[option] = belief.get(option, 0.0) + chance
        if mention.form == "pronoun":
            chain = self._of_pronoun(index, belief)
        else:
            chain = self._of_phrase(index, belief)
            chain.first, belief = chain.first or mention, {chain: 1}
        for term in self._definitions.get(index, ()):
            self.names.define(term, chain)
        self.chains.append(chain)
        self._beliefs[index] = belief
        self._beliefs.pop(index - BLOCK, None)  # No link reaches out of its block.

    def _before(self, index: int, reach: int = _REACH) -> Iterator[tuple[int, Mention, Chain]]:
        for place in range(index - 1, max(index - 1 - reach, -1), -1):
            yield place, self._mentions[place], self.chains[place]

    def _apposed(self, index: int) -> int | None:
        """In "the mayor, Ann Lee" or "Ann Lee, the mayor", the first of the two.

        The parser takes other things for appositions too, so one must describe and one name.
        """
        mention = self._mentions[index]
        for place, other, _ in (
            self._before(index, _CLAUSE_REACH) if mention.relation == "appos" else ()
        ):
            if other.token == mention.governors[0]:
                name, description = sorted((mention, other), key=_describes)
                is_pair = name.form == "name" and not _describes(name) and _describes(description)
                is_next = self._text[other.end : mention.start].strip() in ("", ",")
                return place if is_pair and is_next and not _is_plural(description) else None
        return None

    def _of_phrase(self, index: int, belief: Belief) -> Chain:
        mention, apposed = self._mentions[index], self._apposed(index)
        name = self.names.as_name(mention)
        if apposed is not None and _describes(mention):
            chain = self.chains[apposed]
            if name:
                self.names.add(name, self._types[index], chain)
        elif name is None:
            chain = self._of_noun(index, belief) or Chain()
        elif apposed is None:
            chain = self._of_name(name, self._types[index], belief)
        else:
            chain = self._of_name(name, self._types[index], {self.chains[apposed]: 1})
            self.chains[apposed], self._beliefs[apposed] = chain, {chain: 1}
        if name is None:
            chain.pronoun = chain.pronoun or referring.GENDERS.get(mention.key)
        return chain

    def _of_pronoun(self, index: int, belief: Belief) -> Chain:
        """This also mends the belief, which later mentions read."""
        mention = self._mentions[index]
        if mention.relation == "expl":
            belief.clear()
        elif mention.relation in ("obj", "iobj") and not mention.opener.endswith(_REFLEXIVE):
            for _, other, chain in self._before(index, _CLAUSE_REACH):
                if other.relation == "nsubj" and other.governors[0] == mention.governors[0]:
                    belief.pop(chain, None)  # "They dropped them" has two.
        for option in list(belief) if mention.key in _SINGULAR else ():
            if option.pronoun not in (None, mention.key) or _is_plural(option.first):
                del belief[option]
        if mention.key in (referring.HE, referring.SHE):
            _favour_people(belief, mention.key, self._thresholds.nobody)
        is_subject = mention.key == referring.IT and mention.relation.startswith("nsubj")
        if is_subject and (party := self._party(index)):
            belief.clear()
            belief[party] = 1
        is_third = mention.key in (*_SINGULAR, referring.THEY)
        least = self._thresholds.pronoun if is_third else self._thresholds.speaker
        if (best := _likeliest(belief, least)) is None:
            belief[best := Chain()] = max(1 - sum(belief.values()), 0)
        if mention.key in _SINGULAR:
            best.pronoun = mention.key
        return best

    def _party(self, index: int) -> Chain | None:
        """For a subject "it", a contract's party that is the subject above it or before it.

        "Each party warrants that it is solvent." "The Buyer may end this. It must return all."
        """
        mention = self._mentions[index]
        for _, other, chain in self._before(index):
            if not other.relation.startswith("nsubj"):
                continue
            is_party = other.key in referring.PARTIES and chain.pronoun in (None, referring.IT)
            if other.governors[0] == mention.governors[1] and other.modifies in referring.AVOWALS:
                return chain if is_party else None
            if other.governors[1] < 0 or other.sentence == mention.sentence:
                follows = mention.sentence - other.sentence == 1 and mention.governors[1] < 0
                has_duties = other.has_duty and mention.has_duty
                return chain if is_party and follows and has_duties else None
        return None

    def _of_name(self, name: Mention, kind: str | None, belief: Belief) -> Chain:
        sure, possible = self.names.candidates(name, kind)
        if name.is_predicate and not name.is_personal and (kind == PERSON or _describes(name)):
            belief = {}  # "He became Chief Constable" does not name him.
        if len(sure) == 1:
            chain: Chain | None = sure[0]
        else:
            fitting = {
                option: chance
                for option, chance in belief.items()
                if option in sure + possible or not option.name or _names_office(option.name, name)
            }
            same = (option for option in sure if option.name and option.name.words == name.words)
            chain = _likeliest(fitting, self._thresholds.name) or next(same, None)
        self.names.add(name, kind, chain := chain or Chain())
        return chain

    def _of_noun(self, index: int, belief: Belief) -> Chain | None:
        mention = self._mentions[index]
        chain = _likeliest(belief, self._thresholds.noun)
        if mention.relation == "appos" or mention.is_predicate:
            return chain
        if chain and (not _may_repeat(mention, chain) or self._is_spoken_of(index, chain)):
            chain = None
        is_reworded = chain and not chain.name and chain.first and chain.first.key != mention.key
        if chain and is_reworded and belief[chain] < _OTHER_NOUN:
            chain = None
        is_open = chain is None or (not chain.name and chain.first and is_the_company(chain.first))
        if is_open and is_the_company(mention) and mention.name.lower().endswith(mention.key):
            return (self._bodies[index] > 0.3 and self._company(index)) or chain
        return chain

    def _is_spoken_of(self, index: int, chain: Chain) -> bool:
        """In "Lee lied, the minister said" there are two. Only a company is quoted on itself so."""
        mention = self._mentions[index]
        if not mention.speaks or is_the_company(mention):
            return False
        near = self._before(index)
        return any(own is chain and other.sentence == mention.sentence for _, other, own in near)

    def _company(self, index: int) -> Chain | None:
        """The one named company that stands out among the latest mentions, if one does.

        The corpora have little business news, so the head is seldom sure of these.
        """
        mention = self._mentions[index]
        salience: defaultdict[Chain, float] = defaultdict(float)
        for place, other, chain in self._before(index):
            if not chain.name or _usual_pronoun(chain) in (referring.HE, referring.SHE):
                continue
            if other.governors[0] == mention.governors[0]:
                salience[chain] = -inf  # "Acme sued the firm" has two.
            elif chain.name.key not in referring.INSTITUTIONS:
                weight = 3.0 if other.relation.startswith("nsubj") else 1
                unknown = 0 if chain.name.is_personal else _UNKNOWN_NAME * self._people[place]
                weight *= 1 if is_the_company(other) else self._bodies[place] + unknown
                salience[chain] += weight * 0.5 ** (mention.sentence - other.sentence)
        best, second, *_ = [*sorted(salience.values(), reverse=True), 0, 0]
        if best < _LEAST_SALIENCE or best < 2 * second:
            return None
        return max(salience, key=salience.__getitem__)


def _may_repeat(noun: Mention, chain: Chain) -> bool:
    """Whether a noun phrase points back, and adds nothing that the chain's name would lose."""
    if (first := chain.first) is None:
        return True
    if is_indefinite(noun) or first.opener == referring.NEGATION:
        return False
    own = noun.name.lower().split()[bool(noun.opener) :]
    if chain.name:
        return noun.opener in referring.DEFINITE and len(own) <= len(noun.words)
    if noun.opener not in referring.DEFINITE:
        return noun.name.lower() == first.name.lower()
    return len(own) == 1 or set(own) <= set(first.name.lower().split())


def _favour_people(belief: Belief, pronoun: str, nobody: float) -> None:
    """A "he" or "she" nearly always stands for a noun, so the chance of none is scaled down."""
    for option in belief:
        if _usual_pronoun(option) not in (None, pronoun):
            belief[option] *= _UNUSUAL
    if known := sum(chance for option, chance in belief.items() if option.first):
        total = known + (1 - known) * nobody
        for option in belief:
            belief[option] *= (1 if option.first else nobody) / total


def _usual_pronoun(chain: Chain) -> str | None:
    by_name = referring.GIVEN_NAMES.get(chain.name.words[0]) if chain.name else None
    return chain.pronoun or by_name


def _describes(mention: Mention) -> bool:
    return mention.form == "noun" or (mention.form == "name" and mention.key in referring.OFFICES)


def _names_office(*names: Mention) -> bool:
    return [name.key in referring.OFFICES for name in names].count(True) == 1


def _is_plural(first: Mention | None) -> bool:
    return first is not None and (
        first.form == "group" or (first.form, first.tag) == ("noun", "NNS")
    )


def _likeliest(belief: Belief, least: float) -> Chain | None:
    best = max(belief, key=belief.__getitem__, default=None)
    return best if best and belief[best] >= least else None
