"""The documented interface, as plain data. Run it to record a release: see CONTRIBUTING.md."""

import inspect
import json
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Unpack, get_args, get_origin

import typer

import rolecall
from rolecall.cli.app import app

INTEGRATIONS = ("allennlp", "ray", "spacy")
PAGES = [Path(__file__).parents[1] / f"docs/{n}.md" for n in ("api", "integrations", "allennlp")]


def parameters(function):
    """Each as `name` or `name=default`, with a `*` before one that can be passed by name only.

    The keys of a `TypedDict` of keywords are `*name=`, since their defaults cannot be seen.
    """
    found = []
    for parameter in inspect.signature(function).parameters.values():
        if get_origin(parameter.annotation) is Unpack:
            found += (f"*{key}=" for key in get_args(parameter.annotation)[0].__annotations__)
            continue
        stars = {parameter.KEYWORD_ONLY: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        found.append(f"{stars}{parameter.name}{default}")
    return found


def names(module):
    """Exported names, each with its parameters if it can be called."""
    found = {}
    for name in module.__all__:
        item = getattr(module, name)
        is_error = inspect.isclass(item) and issubclass(item, Exception)
        found[name] = parameters(item) if callable(item) and not is_error else None
        is_class = inspect.isclass(item) and not is_error
        for key in sorted({*dir(item), *inspect.get_annotations(item)}) if is_class else ():
            if not key.startswith("_") or key == "__call__":
                member = getattr(item, key, None)
                found[f"{name}.{key}"] = parameters(member) if inspect.isroutine(member) else None
    return found


def documented(exported, pages):
    """Those of the names and optional parameters that the pages have as code.

    A class has parameters only if a page calls it.
    """
    code = " ".join(re.findall(r"(?s)```.*?```|`.*?`", "\n".join(pages)))
    words, found = {*re.findall(r"\w+", code), "__call__"}, {}
    for name, taken in exported.items():
        if not words.issuperset(name.split(".")):
            continue
        if taken is None or (name.rpartition(".")[2][0].isupper() and f"{name}(" not in code):
            found[name] = None
            continue
        shown = [p for p in taken if "=" not in p or re.search(r"\w+", p)[0] in words]
        last = max((n for n, p in enumerate(taken) if p in shown and p[0] != "*"), default=-1)
        found[name] = [p for n, p in enumerate(taken) if n < last or p in shown]
    return found


def commands(command=None, path="rolecall"):
    """Each command's arguments, and the flags that its help shows."""
    command = command or typer.main.get_command(app)
    found, position = {path: []}, 0
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            position += 1
            found[path].append(f"argument {position}")
        elif not parameter.hidden:
            found[path] += parameter.opts + parameter.secondary_opts
    for name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{path} {name}")
    return found


if __name__ == "__main__":
    modules = [rolecall, *(import_module(f"rolecall.integrations.{n}") for n in INTEGRATIONS)]
    pages = [Path(path).read_text("utf-8") for path in sys.argv[1:] or PAGES]
    surface = {module.__name__: documented(names(module), pages) for module in modules}
    surface["commands"] = commands()
    groups = (
        f'"{title}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in group.items())
        for title, group in surface.items()
    )
    print("{\n" + "\n},\n".join(groups) + "\n}\n}")
