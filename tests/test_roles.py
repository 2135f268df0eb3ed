import pytest

from rolecall import roles


@pytest.mark.parametrize(
    ("long", "short", "base", "is_core", "is_modifier"),
    [
        ("ARG0", "A0", "ARG0", True, False),
        ("ARGA", "AA", "ARGA", True, False),
        ("ARG1-DSP", "A1-DSP", "ARG1-DSP", False, False),
        ("ARGM-TMP", "AM-TMP", "ARGM-TMP", False, True),
        ("R-ARGM-LOC", "R-AM-LOC", "ARGM-LOC", False, True),
        ("C-R-ARG1", "C-R-A1", "ARG1", False, False),
        ("C-V", "C-V", "V", False, False),
        ("AMOUNT", "AMOUNT", "AMOUNT", False, False),
    ],
)
def test_both_spellings_follow_one_grammar(long, short, base, is_core, is_modifier):
    assert (roles.long_role(short), roles.short_role(long)) == (long, short)
    assert roles.base_role(long) == base
    for name in (long, short):
        assert (roles.is_core(name), roles.is_modifier(name)) == (is_core, is_modifier)


def test_a_prefix_names_the_role_that_it_leans_on():
    names = ["C-R-ARG1", "R-ARG0", "ARG0"]
    assert list(map(roles.continued_role, names)) == ["R-ARG1", None, None]
    assert list(map(roles.referred_role, names)) == [None, "ARG0", None]
