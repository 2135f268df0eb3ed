"""Argument F1, with predicates predicted, on half of EWT dev rewritten as people really write."""

from random import Random

import harness
from harness import report

import rolecall
from rolecall.corpora.corpus import sentences_of
from rolecall.document import Document
from rolecall.evaluation.labelling import evaluate
from rolecall.formats.documents import jsonl
from rolecall.training.noise import add_noise
from rolecall.training.recipe import Noise
from rolecall.training.rewriting import rewrite

STYLES = {
    "As written": Noise(),
    "Headlines: no articles or final stop": Noise(headline=1),
    "All capitals": Noise(upper_case=1),
    "No capitals": Noise(lower_case=1),
    "Speech: no punctuation, some fillers": Noise(speech=1),
}

if __name__ == "__main__":
    dev = jsonl.load(harness.corpus("ewt", harness.start(__doc__).archives) / "dev.jsonl")
    sentences = [rewrite(s, range(len(s.tokens))) for s in sentences_of(dev)][::2]
    labelers = {name: rolecall.load(name) for name in harness.models()}
    for style, noise in STYLES.items():
        random = Random(0)
        rewritten = [add_noise(sentence, noise, random) for sentence in sentences]
        corpus = [Document(" ".join(sentence.words), [sentence]) for sentence in rewritten]
        scores = {n: evaluate(one, corpus, "predicted").scores for n, one in labelers.items()}
        report(style, ", ".join(f"{n} {found.arguments.f1:.1f}" for n, found in scores.items()))
