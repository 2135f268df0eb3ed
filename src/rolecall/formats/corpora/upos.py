"""Universal parts of speech, from Penn Treebank tags and Universal Dependencies relations."""

from collections.abc import Sequence

from rolecall.document import Token

_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD AUX AUXG",
    "CCONJ": "CC",
    "DET": "DT PDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD LS",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ WDT EX",
    "PROPN": "NNP NNPS ADD",
    "PUNCT": ". , : `` '' ( ) -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- HYPH NFP",
    "SCONJ": "",
    "SYM": "SYM $ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW GW CODE",
}
UPOS = frozenset(_PENN_TAGS)
_USUAL = {penn: upos for upos, tags in _PENN_TAGS.items() for penn in tags.split()}
_BY_RELATION = {("IN", "mark"): "SCONJ", ("TO", "case"): "ADP", ("WDT", "det"): "DET"}
_DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
_NOUN_RELATIONS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "root", "conj", "appos"})
_INDEFINITES = frozenset(
    {a + b for a in ("any", "every", "no", "some") for b in ("body", "one", "thing")} | {"none"}
)


def universal_tags(tokens: Sequence[Token]) -> list[str | None]:
    """None for a token with no tag, or with one of another tag set."""
    existential = {token.head for token in tokens if token.pos == "EX"}
    return [_universal(token, index in existential) for index, token in enumerate(tokens)]


def _universal(token: Token, is_existential: bool) -> str | None:
    tag, word = token.pos or "", token.text.lower()
    relation = (token.relation or "").partition(":")[0]
    usual = tag if tag in UPOS else _BY_RELATION.get((tag, relation)) or _USUAL.get(tag)
    if tag.startswith("VB"):
        is_be = token.lemma == "be" and not is_existential
        return "AUX" if is_be or relation in ("aux", "cop") else usual
    if tag == "RB" and word in ("not", "n't", "n’t"):
        return "PART"
    stands_alone = tag == "DT" and word in _DEMONSTRATIVES and relation in _NOUN_RELATIONS
    return "PRON" if stands_alone or (tag == "NN" and word in _INDEFINITES) else usual
