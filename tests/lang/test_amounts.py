import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolecall.lang.en.amounts import amount_of


@pytest.mark.parametrize(
    ("phrase", "number", "unit"),
    [
        ("for $1.2 billion", 1_200_000_000, "USD"),
        ("to 12bn euros", 12_000_000_000, "EUR"),
        ("only £8.6m", 8_600_000, "GBP"),
        ("A$5 million", 5_000_000, "AUD"),
        ("4,000 CHF", 4000, "CHF"),
        ("€1.250,50", 1250.5, "EUR"),
        ("10 000 euros", 10_000, "EUR"),
        ("Five Hundred Thousand Dollars ($500,000)", 500_000, "USD"),
        ("two and a half million dollars", 2_500_000, "USD"),
        ("$250¹", 250, "USD"),
        ("$10²", 10, "USD"),
        ("3 × 10⁶ cells", 3_000_000, "cells"),
        ("twenty-five per cent", 25, "%"),
        ("by 3 percentage points", 3, "percentage points"),
        ("three (3) years", 3, "years"),
        ("300 new jobs in Oslo", 300, "jobs"),
        ("by 2000 votes", 2000, "votes"),
        ("5m users", 5_000_000, "users"),
        ("5m", 5, "m"),
        ("10 pounds", 10, "pounds"),
        ("2 million pounds", 2_000_000, "GBP"),
        ("2 million pounds of fish", 2_000_000, "pounds"),
        ("40 pesos", 40, "pesos"),
        ("to -5 degrees", -5, "degrees"),
        ("more than 500", 500, None),
    ],
)
def test_an_amount_is_a_number_and_a_unit(phrase, number, unit):
    assert amount_of(phrase)[:2] == (number, unit)


def test_pounds_that_are_paid_are_money():
    assert amount_of("10 pounds", "pay").unit == "GBP"


@pytest.mark.parametrize(
    "phrase",
    [
        *("between 5 and 10 million", "$3m-$5m", "from 5% to 10%", "two-thirds", "millions"),
        *("several hundred", "in 2004", "on 5 March", "under Section 4", "1.2.3", "a lot"),
    ],
)
def test_no_one_number_gives_none(phrase):
    assert amount_of(phrase) is None


PIECES = [*"$€%-.,( 0159⁶×m", "9" * 40, " million", "half ", "pounds", " and a half", "K", "ſ"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_gives_an_amount_or_none(phrase):
    amount = amount_of(phrase)
    assert amount is None or math.isfinite(amount.number)
    assert amount is None or type(amount.number) is float or abs(amount.number) < 2**63
