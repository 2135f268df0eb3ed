"""The two spellings of roles: `ARG0` and `ARGM-TMP`, or `A0` and `AM-TMP`."""

import re
from functools import lru_cache

_SHORT = re.compile(r"^((?:[RC]-)*)A(?=[0-9AM](?:-|$))")
_LONG = re.compile(r"^((?:[RC]-)*)ARG(?=[0-9AM](?:-|$))")


@lru_cache(maxsize=1024)
def long_role(role: str) -> str:
    return _SHORT.sub(r"\1ARG", role)


@lru_cache(maxsize=1024)
def short_role(role: str) -> str:
    return _LONG.sub(r"\1A", role)
