"""Scoring one corpus against another: what `rolecall.score` and `rolecall score` share."""

from typing import Any

from rolecall.entities.gold import marked_entities
from rolecall.errors import InputError
from rolecall.evaluation.scoring.coreference import SIGNATURE, CoreferenceScores
from rolecall.evaluation.scoring.matching import Unit
from rolecall.evaluation.scoring.official import Scorer
from rolecall.evaluation.scoring.pairing import Corpus, Side, document_pairs, pairs
from rolecall.evaluation.significance import bootstrap_interval, paired_test

_COMPARISON_SAMPLES = 10_000


def score(
    gold: Corpus,
    predicted: Corpus,
    *,
    format: str | None = None,
    predicted_format: str | None = None,
    unit: Unit | None = None,
    strict: bool = False,
    compare: Corpus | None = None,
    samples: int | None = None,
    seed: int = 0,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Score predicted frames as the official CoNLL scripts do. The result is plain JSON data.

    Where both sides have chains of mentions, it scores those too.

    Args:
        gold: A file, a folder or documents.
        predicted: The same sentences, with a system's frames.
        format: The files' format. By default their extensions tell.
        predicted_format: The systems' format, if it is not that of `gold`.
        unit: "spans" (CoNLL-2005) or "heads" (CoNLL-2009). By default spans where both have them.
        strict: Make the main score that of arguments alone, with false predicates' counted.
        compare: A second system, to test against `predicted` for significance.
        samples: How often to resample, for a 95% interval of F1 and for the test.
        seed: Of that resampling.
        encoding: Of the files.

    Raises:
        InputError: A file is malformed, or the sentences do not line up.
    """
    if unit not in (None, "spans", "heads"):
        raise InputError(f"the unit must be spans or heads, not {unit!r}")
    if (samples is not None and samples < 1) or seed < 0:
        raise InputError("samples must be at least 1, and the seed at least 0")
    truth = Side(gold, format, "gold", encoding)
    outputs = {"predicted": predicted, "compared": compare}
    systems = [
        Side(corpus, predicted_format or format, role, encoding)
        for role, corpus in outputs.items()
        if corpus is not None
    ]
    chains = CoreferenceScores()
    if truth.has_only_chains():
        if compare is not None or samples:
            raise InputError(f"{truth.name} has only chains, and resampling is for frames")
        for documents in document_pairs(truth, systems[0]):
            chains.add(*documents)
        return {"coreference": chains.to_dict(), "signature": SIGNATURE}
    has_props = [all(str(s.format).startswith("conll05") for s in (truth, o)) for o in systems]
    scorers: list[Scorer] = []
    last = None
    for pair in pairs(truth, systems, unit):
        wanted, found = pair.documents
        if wanted is not last and wanted.text == found.text and marked_entities(found) is not None:
            chains.add(wanted, found)
        last = wanted
        scorers = scorers or [Scorer(pair.unit, match_lemmas=m, strict=strict) for m in has_props]
        for scorer, sentence in zip(scorers, pair.predicted, strict=True):
            scorer.add(pair.gold, sentence, pair.genre)

    result, counts = scorers[0].to_dict(), scorers[0].sentence_counts
    if chains.documents:
        result["coreference"] = chains.to_dict()
    if compare is not None:
        samples, other = samples or _COMPARISON_SAMPLES, scorers[1].sentence_counts
        other_f1 = scorers[1].to_dict()["f1"]
        result["comparison"] = {
            "f1": other_f1,
            "difference": round(result["f1"] - other_f1, 2),
            "interval": bootstrap_interval(counts, samples, seed, minus=other),
            "p_value": paired_test(counts, other, samples, seed),
        }
    if samples:
        result["interval"] = bootstrap_interval(counts, samples, seed)
        result["signature"] += f"|samples:{samples}|seed:{seed}"
    return result
