"""Which rolesets a word can evoke. The inventory is part of a model's vocabulary."""

import re
from collections.abc import Iterable

import msgspec

from rolecall.document import Sentence
from rolecall.lexicon.rolesets import Roleset
from rolecall.lexicon.word_forms import irregular_verbs, stems

UNKNOWN = 0
"""The number of the roleset that stands for any outside the inventory."""

VERB, NOUN, ADJECTIVE = 1, 2, 4
_ALIAS_USES = {"v": VERB, "m": VERB, "n": NOUN, "j": ADJECTIVE}
_KIND_USES = {"verb": VERB, "auxiliary": VERB, "noun": NOUN, "adjective": ADJECTIVE, None: 0}


def alias_key(alias: str) -> str:
    """The word of an alias that is the predicate's own token: "pick" for "pick_up"."""
    return re.split(r"[_ ]", alias.lower())[0]


class Inventory(msgspec.Struct):
    rolesets: list[str]
    roles: list[str]
    """For each roleset, the digits of its numbered roles, or "?" if they are not known."""
    senses: dict[str, list[int]]
    """For each lemma, the numbers of its rolesets."""
    uses: dict[str, int]
    """For each lemma, the sum of those of VERB, NOUN and ADJECTIVE as which it is a predicate."""
    irregular: dict[str, list[str]]
    """Lemmas that `stems` does not find, by word form."""

    def lemmas(self, form: str) -> list[str]:
        """The known lemmas of which a lower-case word could be a form."""
        guesses = [*self.irregular.get(form, ()), *stems(form), *irregular_verbs(form)]
        return [lemma for lemma in dict.fromkeys(guesses) if lemma in self.senses]

    def candidates(self, lemmas: Iterable[str]) -> list[int]:
        return sorted({number for lemma in lemmas for number in self.senses.get(lemma, ())})

    def uses_of(self, form: str) -> int:
        uses = 0
        for lemma in self.lemmas(form):
            uses |= self.uses[lemma]
        return uses


def extend_inventory(
    inventory: Inventory, rolesets: Iterable[Roleset], sentences: Iterable[Sentence]
) -> Inventory:
    """Add the frame files' rolesets, and whatever else it takes to reach those of `sentences`."""
    numbers = {name: number for number, name in enumerate(inventory.rolesets)}
    keys: dict[str, list[str]] = {}

    def number_of(name: str, roles: str = "?") -> int:
        if name not in numbers:
            numbers[name] = len(inventory.rolesets)
            inventory.rolesets.append(name)
            inventory.roles.append(roles)
        return numbers[name]

    def link(lemma: str, number: int, use: int) -> None:
        if number not in inventory.senses.setdefault(lemma, []):
            inventory.senses[lemma].append(number)
        inventory.uses[lemma] = inventory.uses.get(lemma, 0) | use

    for roleset in rolesets:
        digits = "".join(role.role[3:] for role in roleset.roles if role.role[3:].isdigit())
        number = number_of(roleset.id, digits)
        # "take_test" is an alias of test.01, but there the noun is the predicate.
        for alias in (alias for alias in roleset.aliases if alias.pos != "l"):
            link(alias_key(alias.lemma), number, _ALIAS_USES.get(alias.pos, 0))
            keys.setdefault(roleset.id, []).append(alias_key(alias.lemma))

    for predicate in (frame.predicate for sentence in sentences for frame in sentence.frames):
        if predicate.roleset is None:
            continue
        number, form = number_of(predicate.roleset), predicate.text.lower()
        if predicate.lemma is not None:
            lemma = predicate.lemma.lower()
        elif number in inventory.candidates(inventory.lemmas(form)):
            continue
        else:  # An irregular form such as "forsook", or a slip in an example.
            lemma = next((k for k in keys.get(predicate.roleset, ()) if k[:1] == form[:1]), form)
        link(lemma, number, _KIND_USES[predicate.kind])
        if lemma not in inventory.lemmas(form):
            inventory.irregular.setdefault(form, []).append(lemma)
    return inventory
