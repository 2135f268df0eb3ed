"""Rewriting labelled English into constructions that web text seldom has, with sure labels.

Each rewrite returns None for a sentence that it does not fit.
"""

import string
from collections.abc import Iterator
from random import Random

from msgspec.structs import replace

from rolecall.document import Argument, Frame, Sentence, Token, make_argument
from rolecall.lexicon.word_forms import irregular_verbs, stems
from rolecall.roles import is_core
from rolecall.training.rewriting import NewWord, rewrite

ARTICLES = frozenset({"a", "an", "the"})
_DETERMINERS = ARTICLES | set("my your his her its our their some".split())
_FULL_STOP = NewWord(".", ".")
_NO_NOUN_PHRASE = frozenset(
    """
    about after against as at because before by down for from how if in into it me of off on out
    over that them this through to up us what when whether which who why with him you i we they he
    she not be is are was were been being have has had will would can could
    """.split()
)
# The role that the frame files give to the first of two objects.
_DATIVES = {
    roleset: role
    for role, rolesets in {
        "ARG2": """
            allot.01 assign.01 award.01 bring.01 charge.01 draw.01 email.01 feed.01 fetch.01
            forward.01 give.01 grant.01 hand.01 issue.01 lend.01 loan.01 mail.01 order.02 owe.01
            pay.01 read.01 save.01 sell.01 send.01 serve.02 ship.01 show.01 teach.01 throw.01
        """,
        "ARG3": "bake.01 fix.01 make.01 offer.01",
        "ARG4": "buy.01",
    }.items()
    for roleset in rolesets.split()
}
_RECIPIENTS = """
    her brother,his neighbour,the client,their staff,our guests,each worker,the children,
    its members,my cousin,the winner,the school,a friend,the tenants,your team,Omar,Priya
""".split(",")
_BY_PHRASES = {
    "ARGM-TMP": "Monday,Tuesday,Thursday,Sunday,midnight,dawn,March,October,2031,tomorrow,then,"
    "next week,the deadline,the weekend,year end,the end of June",
    "ARGM-LOC": "the river,the door,the sea,the roadside,the window,the pond,"
    "the entrance,the shore",
}
_WORDS_AS_NAMES = """
    April Art Bill Bob Chase Dawn Drew Faith Frank Grace Hunter Jack Joy June Mark May Miles Pat
    Penny Rich Rob Rose Sue Wade Baker Banks Cook Day Fields Long Love Price Rice Stone Young
""".split()
_NOBODY = """
    Nobody,No one,None of them,Neither side,No member,No other firm,Neither of us,Not one guest
""".split(",")
_SURE = 2.6  # The factuality that people give to a plain past event.
_ASIDES = {
    "ARGM-ADV": ("despite", "notwithstanding", "unlike"),
    "ARGM-TMP": ("after", "during"),
}
_ASIDE_PHRASES = """
    a long year in the old offices on the far side of town/two bad winters/the heavy rain of the
    last few weeks/many months at sea/the three storms of that spring/a summer of dust and heat in
    the hills above the harbour/all the noise from the street outside/several quiet days at home
""".split("/")


def recast(sentence: Sentence, random: Random) -> Sentence:
    """One of the rewrites that fit, or else the sentence as it is."""
    rewrites = [_command, _odd_name, _far_subject, _by_phrase, _amount, _bare_clause, denial]
    # Few sentences fit the first, so it takes every chance that it gets.
    for attempt in [_dative, *random.sample(rewrites, len(rewrites))]:
        if (result := attempt(sentence, random)) is not None:
            return result
    return sentence


def _active_verbs(sentence: Sentence, random: Random) -> Iterator[tuple[Frame, str, Argument]]:
    """Frames whose ARG1 is a plain noun phrase right after the verb, with the verb's lemma."""
    words = [word.lower() for word in sentence.words]
    for frame in random.sample(sentence.frames, len(sentence.frames)):
        own, lemma = frame.predicate, (frame.predicate.roleset or "").partition(".")[0]
        form = words[own.index]
        if own.kind not in ("verb", None) or lemma not in (*stems(form), *irregular_verbs(form)):
            continue
        for argument in frame.arguments:
            first, stop = argument.tokens
            follows = argument.role == "ARG1" and first == own.index + 1 and stop - first <= 5
            if (
                follows
                and lemma not in ("be", "have")
                and _opens_noun_phrase(sentence.tokens[first])
            ):
                yield frame, lemma, argument


def _opens_noun_phrase(token: Token) -> bool:
    word, is_nominal = token.text.lower(), (token.pos or "").startswith(("N", "J", "C"))
    return word in _DETERMINERS or (is_nominal and word not in _NO_NOUN_PHRASE)


def _doer_before_verb(frame: Frame) -> Argument | None:
    index = frame.predicate.index
    return next((a for a in frame.arguments if a.role == "ARG0" and a.tokens[1] == index), None)


def _has_predicate(sentence: Sentence, argument: Argument) -> bool:
    return any(frame.predicate.index in range(*argument.tokens) for frame in sentence.frames)


def _alone(sentence: Sentence, frame: Frame, arguments: list[Argument]) -> Sentence:
    """The sentence with no labels but these, ready to be cut down to them."""
    only = Frame(replace(frame.predicate, factuality=None), arguments)
    return replace(sentence, frames=[only], constituents=[], partial=False)


def _command(sentence: Sentence, random: Random) -> Sentence | None:
    """Gives "Empty old tank in May." for "They emptied the old tank in May"."""
    for frame, lemma, thing in _active_verbs(sentence, random):
        if _has_predicate(sentence, thing) or not any(a.role == "ARG0" for a in frame.arguments):
            continue
        kept = [thing]
        for after in frame.arguments:
            first, stop = after.tokens
            if first == kept[-1].tokens[1] and stop - first <= 4 and random.random() < 0.7:
                kept += [] if _has_predicate(sentence, after) else [after]
        index, words = frame.predicate.index, sentence.words
        rest = [i for i in range(index + 1, kept[-1].tokens[1]) if words[i] not in _DETERMINERS]
        if rest:
            verb = NewWord(lemma.capitalize(), "VB", index, lemma)
            stop_mark = [_FULL_STOP] * (random.random() < 0.8)
            return rewrite(_alone(sentence, frame, kept), [verb, *rest, *stop_mark])
    return None


def _dative(sentence: Sentence, random: Random) -> Sentence | None:
    """Gives "Ann sent her brother a note." for "Later Ann sent a note by post"."""
    for frame, _, thing in _active_verbs(sentence, random):
        index, role = frame.predicate.index, _DATIVES.get(frame.predicate.roleset or "")
        doer = _doer_before_verb(frame)
        if not (role and doer) or _has_predicate(sentence, doer) or _has_predicate(sentence, thing):
            continue
        who = random.choice([random.choice(_RECIPIENTS).split(), _name(random)])
        before = [*range(*doer.tokens), index]
        plan = [*before, *(NewWord(word, None) for word in who), *range(*thing.tokens), _FULL_STOP]
        clause = rewrite(_alone(sentence, frame, [doer, thing]), plan)
        return _add_argument(clause, 0, role, len(before), len(before) + len(who))
    return None


def _bare_clause(sentence: Sentence, random: Random) -> Sentence | None:
    """Gives "Tolvex sued Rima." for "The bank sued its rival", so only the verb is a known word."""
    for frame, _, thing in _active_verbs(sentence, random):
        index = frame.predicate.index
        doer = _doer_before_verb(frame)
        if doer and sentence.tokens[index].pos in ("VBD", "VBZ"):
            first, last = (NewWord(_coined_name(random), "NNP", a.tokens[0]) for a in (doer, thing))
            return rewrite(_alone(sentence, frame, [doer, thing]), [first, index, last, _FULL_STOP])
    return None


def denial(sentence: Sentence, random: Random) -> Sentence | None:
    """Gives "Nobody sold the van." or "Rima sold no van." for "She sold the van"."""
    for frame, _, thing in _active_verbs(sentence, random):
        index, doer = frame.predicate.index, _doer_before_verb(frame)
        if not doer or sentence.tokens[index].pos != "VBD" or _has_predicate(sentence, thing):
            continue
        if frame.predicate.factuality is None:
            continue
        who, what = [NewWord(_coined_name(random), "NNP", doer.tokens[0])], range(*thing.tokens)
        rest: list[int | NewWord] = list(what)
        # Some are not denied, or the bare clause would be taken for the cue.
        if not (is_denied := random.random() < 0.7):
            who = [NewWord(random.choice(("Somebody", "Everyone")), "NN", doer.tokens[0])]
        elif sentence.words[what[0]].lower() in _DETERMINERS and random.random() < 0.4:
            rest[0] = NewWord("no", "DT", what[0])
        else:
            who = [NewWord(w, None, doer.tokens[0]) for w in random.choice(_NOBODY).split()]
        clause = rewrite(_alone(sentence, frame, [doer, thing]), [*who, index, *rest, _FULL_STOP])
        for token in clause.tokens[: len(who)]:
            token.lemma = None
        clause.frames[0].predicate.factuality = -_SURE if is_denied else _SURE
        return clause
    return None


def _coined_name(random: Random) -> str:
    syllables = [random.choice("bcdfgklmnprstvz") + random.choice("aeiou") for _ in range(2)]
    return ("".join(syllables) + random.choice(("", "", "n", "x", "l", "co", "tis"))).capitalize()


def _insert(sentence: Sentence, place: int, words: list[str]) -> Sentence:
    new = [NewWord(word, None) for word in words]
    return rewrite(sentence, [*range(place), *new, *range(place, len(sentence.tokens))])


def _add_argument(sentence: Sentence, number: int, role: str, first: int, stop: int) -> Sentence:
    arguments = sentence.frames[number].arguments
    arguments.append(make_argument(" ".join(sentence.words), sentence.tokens, role, first, stop))
    arguments.sort(key=lambda argument: argument.start)
    sentence.constituents = []
    return sentence


def _by_phrase(sentence: Sentence, random: Random) -> Sentence | None:
    """A passive with no doer gets a "by" phrase of time or place."""
    role = random.choice(list(_BY_PHRASES))
    for number, frame in enumerate(sentence.frames):
        index, roles = frame.predicate.index, {argument.role for argument in frame.arguments}
        if index == 0 or (sentence.tokens[index - 1].lemma, frame.predicate.kind) != ("be", "verb"):
            continue
        if sentence.tokens[index].pos != "VBN" or "ARG1" not in roles or roles & {"ARG0", role}:
            continue
        # Any span that ends with the verb would have to grow, so such sentences are passed over.
        if not any(a.tokens[1] == index + 1 for f in sentence.frames for a in f.arguments):
            phrase = ["by", *random.choice(_BY_PHRASES[role].split(",")).split()]
            longer = _insert(sentence, index + 1, phrase)
            return _add_argument(longer, number, role, index + 1, index + 1 + len(phrase))
    return None


def _far_subject(sentence: Sentence, random: Random) -> Sentence | None:
    """A long aside comes between the opening subject and its verb."""
    for number, frame in enumerate(sentence.frames):
        index = frame.predicate.index
        subject = next((a for a in frame.arguments if a.tokens == [0, index]), None)
        if subject and is_core(subject.role) and index > 1 and frame.predicate.kind == "verb":
            role = random.choice(list(_ASIDES))
            *others, last = random.sample(_ASIDE_PHRASES, random.randint(2, 5))
            aside = f"{random.choice(_ASIDES[role])} {' , '.join(others)} and {last}".split()
            longer = _insert(sentence, index, [",", *aside, ","])
            return _add_argument(longer, number, role, index + 1, index + 1 + len(aside))
    return None


def _odd_name(sentence: Sentence, random: Random) -> Sentence | None:
    """People get user names, or names that are also common words."""
    people = {
        argument.tokens[0]
        for frame in sentence.frames
        for argument in frame.arguments
        if is_core(argument.role) and argument.text.lower() in ("he", "she", "him", "me", "them")
    }
    if not people:
        return None
    plan: list[int | NewWord] = []
    for index in range(len(sentence.tokens)):
        plan += [NewWord(w, "NNP", index) for w in _name(random)] if index in people else [index]
    return rewrite(sentence, plan)


def _name(random: Random) -> list[str]:
    if random.random() < 0.7:
        return random.sample(_WORDS_AS_NAMES, 2)
    jumble = "".join(random.choices(string.ascii_letters + string.digits, k=random.randint(2, 6)))
    parts = random.sample([jumble, random.choice(_WORDS_AS_NAMES).lower()], 2)
    return [random.choice(("@", "")) + "_".join(parts)]


def _amount(sentence: Sentence, random: Random) -> Sentence | None:
    """Sums of money and percentages get other figures and currencies."""
    words = sentence.words
    plan: list[int | NewWord] = list(range(len(words)))
    for index, word in enumerate(words):
        if word == "$":
            plan[index] = NewWord(random.choice("$£€¥"), "$", index)
        elif word[:1].isdigit() and {"$", "%"} & set(words[max(index - 1, 0) : index + 2]):
            figure = f"{10 ** random.uniform(0, 5):,.{random.randint(0, 2)}f}"
            plan[index] = NewWord(figure, "CD", index)
    return None if all(isinstance(step, int) for step in plan) else rewrite(sentence, plan)
