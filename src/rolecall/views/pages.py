"""The templates of every HTML page. Whatever is put into one is escaped."""

import re
from functools import cache
from typing import TYPE_CHECKING

from rolecall.roles import PREDICATE, base_role
from rolecall.views.confidence import percent

if TYPE_CHECKING:
    import jinja2

_COLOURED_ROLES = ("ARG0", "ARG1", "ARG2", "ARGM", PREDICATE)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Direction overrides would reorder the labels around them, and UTF-8 has no lone surrogates.
_UNSHOWN = re.compile("[\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def role_class(role: str) -> str:
    """The CSS class that colours a role."""
    base = base_role(role)[:4]
    return f"rc-{base.lower()}" if base in _COLOURED_ROLES else "rc-other"


def _shown(value: object) -> object:
    if type(value) is not str:  # Markup, which a template made, is a subclass.
        return value
    return value if value.isprintable() else _UNSHOWN.sub("", _CONTROLS.sub(" ", value))


@cache
def template(name: str) -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rolecall.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.filters |= {"role_class": role_class, "percent": percent}
    return environment.get_template(name)
