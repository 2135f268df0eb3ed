"""The docs' examples run, on tiny files that have the names that they give.

A command that trains, downloads or serves has only its options checked.
"""

import math
import re
import shlex
import shutil
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest
import typer
from helpers import call, toy_corpus
from tiny import save

import rolecall
from rolecall.cli.app import app
from rolecall.formats import registry
from rolecall.training.recipe import load_recipe

pytestmark = pytest.mark.extras

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
KEPT_MODELS = PROJECT / "tests/released/0.2.0/models"
TEXT = "Acme must pay Borex $500 by 1 May 2024. Ann Lee said that she sold the mill."

SLOW_COMMANDS = {"data", "experiment", "serve", "train"}
FETCHES_OR_NEEDS_A_GPU = re.compile(r"\b(base|large|multilingual|cuda)\b")
OTHER_PROGRAMS = re.compile(r"\b(stanza|ray)\b|nearby|Nearby")  # Two have tests of their own.
OUTPUT_FLAGS = {"-o", "--output", "--out", ">"}


def blocks(page, *languages):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8"))
    return [code for language, code in found if language in languages]


def commands(page):
    """Each as its words, with the output that the page shows for it, if any."""
    for code in blocks(page, "console"):
        for line, shown in re.findall(r"(?ms)^\$ (.*?[^\\])\n(.*?)(?=^\$ |\Z)", code):
            yield shlex.split(line.replace("\\\n", ""), comments=True), shown
    for code in blocks(page, "sh"):
        for line in re.split(r"\n| && ", code.replace("\\\n", "")):
            if words := shlex.split(line, comments=True):
                yield words, None


def provide(name):
    """Make what an example reads, if this names it."""
    path = Path(name)
    if path.exists() or not re.fullmatch(r"\w[\w/.-]*", name):
        return
    if name.startswith("runs/") or name.endswith("-model"):
        shutil.copytree(KEPT_MODELS / ("features" if "features" in name else "one-pass"), path)
    elif name.endswith("/"):
        provide(f"{name}a.txt")
    elif path.suffix and not path.suffix[1:].isdigit():
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path)


def write(path):
    if path.suffix in (".csv", ".tsv"):
        path.write_text(
            f"id,body,text\n1,{TEXT},{TEXT}\n".replace(",", "\t,"[path.suffix == ".csv"])
        )
    elif path.suffix in (".txt", ".md", ".html"):
        path.write_text(TEXT)
    elif path.suffix == ".db":
        assert call("label", "--text", TEXT, "-o", path).returncode == 0
    elif path.suffix == ".pdf":
        import pdfs

        path.write_bytes(pdfs.pdf([pdfs.lines([TEXT])]))
    elif registry.implied(path) in registry.WRITERS:
        save(toy_corpus(3, seed=0), path)


def check_options(words):
    command, arguments = typer.main.get_command(app), words[1:]
    while hasattr(command, "commands") and arguments[0] in command.commands:
        command = command.commands[arguments.pop(0)]
    given = command.make_context("rolecall", arguments).params
    if words[1] == "train" and not re.search(r"\.toml$|nearby", given["recipe"]):
        load_recipe(given["recipe"], given["preset"], given["changes"] or ())


def run_rolecall(words, shown):
    for before, word in pairwise(words):
        if before not in OUTPUT_FLAGS:
            provide(word)
    stop = next((n for n, word in enumerate(words) if word in ("<", ">", "|")), len(words))
    stdin = Path(words[stop + 1]).read_bytes() if words[stop : stop + 1] == ["<"] else b""
    done = call(*words[1:stop], stdin=stdin)
    assert done.returncode == 0, f"{shlex.join(words)}\n{done.stderr}"
    if shown:  # The words must be the same. Confidences move with the processor.
        assert re.sub(r"\d+%|0\.\d+|\s", "", done.stdout) == re.sub(r"\d+%|0\.\d+|\s", "", shown)


@pytest.mark.filterwarnings("ignore:.*(tagger|frame files)")
@pytest.mark.parametrize("page", [p for p in PAGES if any(commands(p))], ids=lambda page: page.name)
def test_commands(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    for words, shown in commands(page):
        program, line = words[0], " ".join(word for word in words if " " not in word)
        if program == "rolecall" and (
            words[1] in SLOW_COMMANDS or FETCHES_OR_NEEDS_A_GPU.search(line)
        ):
            check_options([word for word in words if not word.startswith("$")])
        elif program == "rolecall":
            run_rolecall(words, shown)
        elif program == "python" and words[1].endswith(".py"):
            assert (PROJECT / words[1]).is_file()
        elif program == "make":
            assert f"\n{words[1]}:" in (PROJECT / "Makefile").read_text("utf-8")
        elif program == "pip" and (extras := re.search(r"(?:\.|rolecall)\[(.*)\]", line)):
            assert set(extras[1].split(",")) <= project["optional-dependencies"].keys()


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python(page, labeler, tmp_path, monkeypatch):
    """A page's examples build on each other, and take these names as known."""
    import pandas
    import spacy

    monkeypatch.chdir(tmp_path)
    known = {"math": math, "pandas": pandas, "rolecall": rolecall, "spacy": spacy}
    known |= {"labeler": labeler, "text": TEXT, "texts": [TEXT], "documents": toy_corpus(3, seed=0)}
    for code in blocks(page, "python"):
        compiled = compile(code, page.name, "exec")
        if not (OTHER_PROGRAMS.search(code) or FETCHES_OR_NEEDS_A_GPU.search(code)):
            for name in re.findall(r'[(\[ ]"([^"]+)"', code):
                provide(name)
            exec(compiled, known)


@pytest.mark.parametrize("page", [*PAGES, PROJECT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def anchors(path):
        titles = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    broken = []
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []
