"""Rewriting treebank sentences to look like speech, headlines and careless typing."""

from random import Random

from rolecall.document import Sentence
from rolecall.training.constructions import ARTICLES, recast
from rolecall.training.recipe import Noise
from rolecall.training.rewriting import NewWord, rewrite
from rolecall.training.word_order import reorder

_UNSPOKEN = frozenset(".,;:!?\"'()[]-*")
_FILLERS = ("uh", "um", "uh", "um", "er", "ah")


def add_noise(sentence: Sentence, noise: Noise, random: Random) -> Sentence:
    if noise.construction and random.random() < noise.construction:
        return recast(sentence, random)
    if noise.word_order and random.random() < noise.word_order:
        sentence = reorder(sentence, random)
    words = sentence.words
    everything = list(range(len(words)))
    unstopped = everything[:-1] if set(words[-1]) <= set(".!?") else everything
    draw = random.random()
    if (draw := draw - noise.speech) < 0:
        plan: list[int | NewWord] = []
        hesitation = random.choice((0, 0.06))
        for index, word in enumerate(words):
            if random.random() < hesitation:
                plan.append(NewWord(random.choice(_FILLERS), "UH"))
            if not set(word) <= _UNSPOKEN:
                plan.append(index)
        return rewrite(sentence, plan, random.choice((str.lower, str)))
    if (draw := draw - noise.headline) < 0:
        plan = [i for i in range(len(unstopped)) if words[i].lower() not in ARTICLES]
        return rewrite(sentence, plan, random.choice((str, _capitalise)))
    if (draw := draw - noise.lower_case) < 0:
        return rewrite(sentence, everything, str.lower)
    if (draw := draw - noise.upper_case) < 0:
        return rewrite(sentence, everything, str.upper)
    return rewrite(sentence, unstopped) if draw < noise.no_final_stop else sentence


def _capitalise(word: str) -> str:
    return word[:1].upper() + word[1:]
