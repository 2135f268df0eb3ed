"""The public interface, as plain data. Run it to record a release: see CONTRIBUTING.md."""

import inspect
import json
from importlib import import_module

import typer

import rolecall
from rolecall.cli.app import app

INTEGRATIONS = ("allennlp", "ray", "spacy")


def parameters(function):
    """Each as `name` or `name=default`, with a `*` before one that can be passed by name only."""
    found = []
    for parameter in inspect.signature(function).parameters.values():
        stars = {parameter.KEYWORD_ONLY: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        found.append(f"{stars}{parameter.name}{default}")
    return found


def names(module):
    """Public names, each with its parameters if it can be called."""
    found = {}
    for name in module.__all__:
        item = getattr(module, name)
        is_error = inspect.isclass(item) and issubclass(item, Exception)
        found[name] = parameters(item) if callable(item) and not is_error else []
        for key in dir(item) if inspect.isclass(item) and not is_error else ():
            if not key.startswith("_") or key == "__call__":
                member = getattr(item, key)
                found[f"{name}.{key}"] = parameters(member) if inspect.isroutine(member) else []
    return found


def commands(command=None, path="rolecall"):
    """Each command's flags and arguments."""
    command = command or typer.main.get_command(app)
    found, position = {path: []}, 0
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            position += 1
            found[path].append(f"argument {position}")
        else:
            found[path] += parameter.opts + parameter.secondary_opts
    for name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{path} {name}")
    return found


if __name__ == "__main__":
    modules = [rolecall, *(import_module(f"rolecall.integrations.{n}") for n in INTEGRATIONS)]
    surface = {module.__name__: names(module) for module in modules} | {"commands": commands()}
    groups = (
        f'"{title}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in group.items())
        for title, group in surface.items()
    )
    print("{\n" + "\n},\n".join(groups) + "\n}\n}")
