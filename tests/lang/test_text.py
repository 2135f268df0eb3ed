import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolecall.lang.en.tokens import tokenise
from rolecall.lexicon.inventory import stems
from rolecall.lexicon.lemmas import LemmaRule
from rolecall.text.pieces import normalise
from rolecall.text.windows import windows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I didn't, she can't; we cannot.", "I did n't , she ca n't ; we can not ."),
        ("Bob’s dog won’t", "Bob ’s dog wo n’t"),
        ("I'd've DON'T dont gonna", "I 'd 've DO N'T do nt gon na"),
        ("the dogs' well-known e-mail", "the dogs ' well - known e-mail"),
        (
            "Dr. J. Lee of the U.S. paid $1,200.50 (5%)",
            "Dr. J. Lee of the U.S. paid $ 1,200.50 ( 5 % )",
        ),
        ("see https://a.org/b?c=1, or me@b.co.uk.", "see https://a.org/b?c=1 , or me@b.co.uk ."),
        ("at 5pm on 01/02/2003, No. 7", "at 5 pm on 01/02/2003 , No. 7"),
        ("wait... what?!--no :-)", "wait ... what ?! -- no :-)"),
        ("AT&T and O'Neil's", "AT&T and O'Neil 's"),
        (r"yay \(^o^)/ (>_<)(a)", r"yay \(^o^)/ (>_<) ( a )"),
        ("its a shame about its tail", "it s a shame about its tail"),
        ("cafe\u0301 👩‍👩‍👧🇫🇷!", "cafe\u0301 👩‍👩‍👧 🇫🇷 !"),
        ("one\u200btwo\u00a0three\x1b", "one two three"),
        ("\x1b[1;31mAcme\x1b[0m sold \x1b[2J it [2J", "Acme sold it [ 2J"),
    ],
)
def test_tokens_look_like_the_treebanks(text, expected):
    assert [token.text for token in tokenise(text)] == expected.split(" ")


@given(st.lists(st.integers(1, 10), max_size=200), st.integers(20, 60))
def test_windows_fit_and_give_each_token_one_owner(counts, size):
    found = windows(counts, size)
    assert [index for window in found for index in window.owned] == list(range(len(counts)))
    for window in found:
        assert sum(counts[index] for index in window.tokens) <= size
        assert set(window.owned) <= set(window.tokens)
    assert len(found) <= 1 + 2 * sum(counts) / size


def test_an_owned_token_has_context_on_both_sides():
    for window in windows([1] * 1000, 100)[1:-1]:
        assert window.owned.start - window.tokens.start >= 25
        assert window.tokens.stop - window.owned.stop >= 25


def test_normalising():
    words = ["n’t", "“", "—", "…", "ﬁne", "-LRB-", "soft\u00adly"]
    assert list(map(normalise, words)) == ["n't", '"', "--", "...", "fine", "(", "softly"]


@pytest.mark.parametrize(
    ("word", "lemma"), [("Sold", "sell"), ("was", "be"), ("Americans", "American"), ("n't", "not")]
)
def test_a_lemma_rule_rebuilds_its_lemma(word, lemma):
    assert LemmaRule.between(word, lemma).apply(word) == lemma


@pytest.mark.parametrize(
    ("form", "lemma"), [("stopped", "stop"), ("tries", "try"), ("lying", "lie"), ("baking", "bake")]
)
def test_stems_include_the_lemma(form, lemma):
    assert lemma in stems(form)
