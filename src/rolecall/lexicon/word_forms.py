"""The lemmas of which an English word could be a form."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rolecall.document import Kind

_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("ses", "sis")),
    *(("ed", ""), ("ed", "e"), ("ied", "y"), ("en", ""), ("en", "e"), ("cked", "c")),
    *(("ing", ""), ("ing", "e"), ("ying", "ie"), ("cking", "c")),
    *(("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")),
)
_PARTS_OF_SPEECH: dict[Kind | None, str] = {"noun": "noun", "adjective": "adj"}
_PREFIXES = """
    a back be breast by co counter cross dis far for fore gain ghost ham hand in inter mis misunder
    moon off out over par pre proof re self side sight spot sub super type un under up way with
""".split()


def stems(form: str) -> list[str]:
    """Every lemma of which a lower-case word could be a regular form. Most are not words."""
    found = [form]
    for ending, replacement in _ENDINGS:
        if form.endswith(ending) and len(form) > len(ending) + (not replacement):
            stem = form[: -len(ending)]
            found.append(stem + replacement)
            if not replacement and ending != "s" and stem[-1] == stem[-2]:
                found.append(stem[:-1])
    return found


def irregular_verbs(form: str) -> list[str]:
    """The verbs of which a lower-case word is an irregular form: "rebuild" for "rebuilt"."""
    return _irregular_forms().get(form, [])


def true_lemma(form: str, kind: Kind | None, guess: str) -> str:
    """A real word where one is known, and `guess` if that is among them.

    For an unknown word, the guess stands only if it takes off no more than a regular ending.
    """
    part = _PARTS_OF_SPEECH.get(kind, "verb")
    for prefix in ["", *(prefix for prefix in _PREFIXES if form.startswith(prefix))]:
        stem = form.removeprefix(prefix)
        listed = _dictionary().get(f"{stem},{part}") if len(stem) > 2 else None
        if listed:
            lemmas = [prefix + lemma for lemma in listed.lower().split("/")]
            return guess if guess in lemmas else lemmas[0]
    if part == "verb" and (verbs := irregular_verbs(form)):
        return verbs[0]
    if form.endswith("in") and f"{form}g,{part}" in _dictionary():  # As in "goin".
        return true_lemma(f"{form}g", kind, guess)
    return guess if guess in stems(form) else form


@cache
def _dictionary() -> dict[str, str]:
    """LemmInflect's table, from "form,part of speech" to "lemma/lemma".

    The package is not imported, since that imports spaCy, and its fallback loads a pickle.
    """
    package = find_spec("lemminflect")
    assert package and package.origin
    path = Path(package.origin).parent / "resources" / "lemma_lu.csv.gz"
    rows = gzip.decompress(path.read_bytes()).decode().splitlines()
    return dict(row.rpartition(",")[::2] for row in rows)


@cache
def _irregular_forms() -> dict[str, list[str]]:
    lemmas: dict[str, list[str]] = {}
    lines = Path(__file__).with_name("irregular_verbs.txt").read_text("utf-8").splitlines()
    for verb, *forms in (line.split() for line in lines if not line.startswith("#")):
        for prefix in [""] if verb in ("be", "have") else ["", *_PREFIXES]:
            for form in forms:
                lemmas.setdefault(prefix + form, []).append(prefix + verb)
    return lemmas
