"""The templates of every HTML page. Whatever is put into one is escaped."""

from functools import cache
from typing import TYPE_CHECKING

from rolecall.views.terminal import printable

if TYPE_CHECKING:
    import jinja2

_COLOURED_ROLES = ("ARG0", "ARG1", "ARG2", "ARGM", "V")


def role_class(role: str) -> str:
    """The CSS class that colours a role."""
    base = role.removeprefix("R-").removeprefix("C-")[:4]
    return f"rc-{base.lower()}" if base in _COLOURED_ROLES else "rc-other"


def _shown(value: object) -> object:
    if type(value) is not str:  # Markup, which a template made, is a subclass.
        return value
    return printable(value.replace("\r", " ").replace("\n", " ").replace("\t", " "))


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
    environment.filters["role_class"] = role_class
    return environment.get_template(name)
