"""An amount as a number and a unit: 1200000000 and USD for "about $1.2 billion".

text2num reads the numbers that are words. price-parser would lose "billion", and gives no codes.
"""

import re
import tomllib
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rolecall.lang.en.dates import written_dates

_LONGEST = 200
_EXACT = 10**15
"""Larger integers would not fit a spreadsheet's cell, and soon not a database's."""
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_NUMBER = r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|\.\d+"
_SCALE = "(?:hundred|thousand|[mb]illion|trillion)"
_POWER = re.compile(r"(?:(\d+(?:\.\d+)?) ?[×x] ?)?(?<![\d.,$£€])10(⁻?[⁰¹²³⁴-⁹]{1,2})")
_PERCENT = re.compile(r" ?(?:%|per ?cent\b|pct\b)", re.IGNORECASE)
_RANGE = re.compile(r" ?(?:[-–—/:]|to|and|or) ?\D{0,4}\d", re.IGNORECASE | re.ASCII)
_FRACTION = re.compile(
    r"[ -](?:half|(?:quarter|third|\d+rd|\d+th|(?:four|fif|six|eigh|ten)th)s?)\b"
)
_UNCOUNTED = re.compile(r"\b(?:several|few|many|section|clause|article|no\.) $", re.IGNORECASE)
_WORDS = re.compile(r"[ -]?([^\W\d][\w/]*(?:[ -][^\W\d][\w/]*){0,2})")


class Amount(NamedTuple):
    number: int | float
    unit: str | None
    """An ISO 4217 code, "%", or the word that the text has."""
    is_money: bool = False


class _Vocabulary:
    def __init__(self) -> None:
        data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
        self.paying, self.function_words, self.modifiers = (
            frozenset(data[key].split()) for key in ("paying", "function_words", "unit_modifiers")
        )
        self.scales = {word: int(value) for word, value in data["scales"].items()}
        currencies = data["currencies"]
        self.codes = {n.lower(): code for code in currencies for n in [code, *currencies[code]]}
        names = sorted((n for names in currencies.values() for n in names), key=len, reverse=True)
        currency = "|".join([f"(?-i:{'|'.join(currencies)})", *map(re.escape, names)])
        self.amount = re.compile(
            rf"(?<![\w.,])(?P<minus>(?<!\S)[-−]|minus )?(?:(?P<before>{currency}) ?\$?)?"
            rf"(?P<number>{_NUMBER})(?!\d|st\b|nd\b|rd\b|th\b|[.,]\d)(?: ?\([\d,.]+\))?"
            rf"(?P<half> and a half| ?½)?(?:[ -]?(?P<scale>{'|'.join(self.scales)})(?![\w/²³]))?"
            rf"(?:[ -]?(?P<after>{currency})s?(?![a-z\d]))?",
            re.IGNORECASE | re.ASCII,
        )


_vocabulary = cache(_Vocabulary)


def amount_of(phrase: str, lemma: str | None = None) -> Amount | None:
    """The first amount in a phrase of the verb `lemma`. None for a range, a date or a fraction."""
    words, text = _vocabulary(), _in_digits(phrase[:_LONGEST])
    if not (found := words.amount.search(text)) or (number := _number(found["number"])) is None:
        return None
    rest, scale = text[found.end() :], (found["scale"] or "").lower()
    currency = words.codes.get((found["after"] or found["before"] or "").lower())
    if found["before"] and currency == "USD":  # "A$5 million dollars"
        currency = words.codes[found["before"].lower()]
    percent = _PERCENT.match(rest)
    unit = currency or ("%" if percent else _unit(rest))
    if _RANGE.match(rest, percent.end() if percent else 0) or not (currency or _is_count(found)):
        return None
    is_counted = currency or (unit or "").endswith(("s", "people"))
    if scale in ("m", "mm", "b") and not is_counted:  # "5m" may be metres.
        unit, scale = found["scale"], ""
    is_weight = rest.lower().startswith((" pounds of", " pound of"))
    if unit in ("pound", "pounds") and not is_weight and (scale or lemma in words.paying):
        unit = currency = "GBP"
    number = (number + Decimal("0.5") * bool(found["half"])) * words.scales.get(scale, 1)
    number *= -1 if found["minus"] else 1
    is_whole = number == int(number) and abs(number) < _EXACT
    return Amount(int(number) if is_whole else float(number), unit, bool(currency))


def _in_digits(phrase: str) -> str:
    """With "twenty-five" as 25 and "10⁶" as 1000000. A scale after digits stays a word."""
    from text_to_num import alpha2digit

    def power(found: re.Match[str]) -> str:
        return f"{Decimal(found[1] or 1).scaleb(int(found[2].translate(_RAISED))):f}"

    text = _POWER.sub(power, " ".join(phrase.split()))
    text = re.sub(rf"(?i)(?<!and a )\bhalf(?: a)? (?={_SCALE}\b)", "0.5 ", text)
    text = re.sub(r"(?i)\b(?:half a|a) dozen\b", lambda d: "6" if len(d[0]) > 7 else "12", text)
    parts = re.split(rf"(?i)((?:\d|half)[ -]?{_SCALE}\b|\b{_SCALE}s\b)", text)
    parts[::2] = [alpha2digit(part, "en", threshold=0) for part in parts[::2]]
    return "".join(parts)


def _number(digits: str) -> Decimal | None:
    digits = "".join(digits.split())
    if re.fullmatch(r"\d{1,3}(?:,\d\d\d?)*,\d{3}(?:\.\d+)?|\d*\.?\d+", digits):
        return Decimal(digits.replace(",", ""))
    if re.fullmatch(r"\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d\d?", digits):  # "1.250,50"
        return Decimal(digits.replace(".", "").replace(",", "."))
    return None


def _is_count(found: re.Match[str]) -> bool:
    """Whether a number with no currency counts something, unlike that of a date or "2 thirds"."""
    text, start = found.string, found.start("number")
    if _FRACTION.match(text, found.end()) or _UNCOUNTED.search(text[:start]):
        return False
    dates = (w for w in written_dates(text) if w.start <= start < w.end)
    return all(w.end - w.start == 4 and _unit(text[w.end :]) for w in dates)


def _unit(rest: str) -> str | None:
    """The noun that is counted: "jobs" of "new jobs in Oslo"."""
    vocabulary, found = _vocabulary(), _WORDS.match(rest)
    words: list[str] = []
    for word in re.split("[ -]", found[1]) if found else ():
        if word.lower() in vocabulary.function_words:
            break
        words.append(word)
    place = next((i for i, word in enumerate(words) if re.search("[^s]s$|people$", word)), 0)
    if place < len(words) - 1 and words[place].lower() in vocabulary.modifiers:
        place += 1
    first = place - (place > 0 and words[place - 1].lower() in vocabulary.modifiers)
    return " ".join(words[first : place + 1]) or None
