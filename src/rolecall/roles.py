"""The grammar of PropBank's role names.

A name is a role (`ARG0`, `ARGM-TMP`, or `V` for the predicate itself), perhaps behind `C-` for the
rest of a broken argument or `R-` for a word that refers to one. The CoNLL shared tasks spell `ARG0`
and `ARGM-TMP` as `A0` and `AM-TMP`.
"""

import re
from functools import lru_cache

PREDICATE = "V"
CONTINUATION, REFERENCE = "C-", "R-"

_PREFIXES = f"(?:{CONTINUATION}|{REFERENCE})*"
_PREFIXED = re.compile(f"^{_PREFIXES}")
_CORE = re.compile(r"A(RG)?[0-9A]")
_MODIFIER = re.compile(rf"{_PREFIXES}A(RG)?M(-|$)")
_SHORT = re.compile(rf"^({_PREFIXES})A(?=[0-9AM](?:-|$))")
_LONG = re.compile(rf"^({_PREFIXES})ARG(?=[0-9AM](?:-|$))")


def is_core(role: str) -> bool:
    """True of a numbered role and of `ARGA`, with no prefix. A frame has each at most once."""
    return _CORE.fullmatch(role) is not None


def is_modifier(role: str) -> bool:
    """True of any `ARGM`, with a prefix or without."""
    return _MODIFIER.match(role) is not None


def continued_role(role: str) -> str | None:
    """`ARG1` for `C-ARG1`, and None for a role that continues nothing."""
    return role.removeprefix(CONTINUATION) if role.startswith(CONTINUATION) else None


def referred_role(role: str) -> str | None:
    """`ARG0` for `R-ARG0`, and None for a role that refers to nothing."""
    return role.removeprefix(REFERENCE) if role.startswith(REFERENCE) else None


@lru_cache(maxsize=1024)
def base_role(role: str) -> str:
    """The role without its prefixes."""
    return _PREFIXED.sub("", role)


@lru_cache(maxsize=1024)
def long_role(role: str) -> str:
    return _SHORT.sub(r"\1ARG", role)


@lru_cache(maxsize=1024)
def short_role(role: str) -> str:
    return _LONG.sub(r"\1A", role)
