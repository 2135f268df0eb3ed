"""Every benchmark runs to its end on a tiny input. What it then measures means nothing."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from conversion import UP
from corpus_samples import tabbed
from helpers import toy_corpus

from rolecall.corpora import archives
from rolecall.corpora.gum import GUM
from rolecall.document import Constituent
from rolecall.formats.documents import jsonl
from rolecall.lexicon import rolesets

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
SCRIPTS = sorted(p.stem for p in BENCHMARKS.glob("*.py") if "__main__" in p.read_text("utf-8"))
USUAL = "--tiny --archives {archives}"
ARGUMENTS = {
    "baseline": "{data}/ewt/dev.jsonl",
    "dependencies": "{data}/ewt/dev.jsonl",
    "fine_tuning": f"{USUAL} --only {{construction}}",
    "languages": "--archives {archives} --model small --only de",
    "training": f"{USUAL} --only highway",
}

PROSE = (
    "The council approved a well-known design yesterday. Engineers never finished the bridge, "
    "and they may close it.\n"
)
PAGE = f"# Notes\n\n- Buy bread\n- Call Kim\n\n{PROSE * 2}"
TREE = tabbed("""# sent_id = a
1 Kim Kim PROPN NNP _ 2 nsubj _ _
2 ran run VERB VBD _ 0 root _ _

""")
PROPOSITIONS = tabbed("""1 Kim Kim PROPN NNP _ 2 nsubj _ _ A0
2 ran run VERB VBD _ 0 root Y run.02 _

""")
CHAINS = "# meta::dateCreated = 2020-01-02\n" + TREE.replace(
    "nsubj\t_\t_", "nsubj\t_\tEntity=(1-person)"
)
TRIPLE = "Mia sold her bike .\tsold\tMia\ther bike\n"
FILES = {
    archives.CARB: {"data/gold/dev.tsv": TRIPLE, "data/gold/test.tsv": TRIPLE},
    archives.MASC: {"metadata/FULL_MASC/a.txt": PROSE},
    archives.NEWS: {"Texts-SeparatedByReadingLevel/Adv-Txt/a.txt": PROSE},
    archives.NOVELS: {"original/1155_the_secret_adversary.txt": PROSE},
    archives.POLICIES: {"Policies/a.md": PAGE},
    archives.RECIPES: {"content/a.md": PAGE},
    archives.UD_EWT: {"not-to-release/sources/a.conllu": TREE},
    archives.WIKIPEDIA: {"test.tsv": PROSE},
    GUM: {
        "splits.md": "## train\nGUM_news_a\n## dev\nGUM_news_a\n## test\nGUM_news_a\n",
        "dep/GUM_news_a.conllu": CHAINS,
    },
    UP: {
        "UP_English-EWT/en_ewt-up-dev.conllu": PROPOSITIONS,
        "UP_German/de-up-dev.conllu": PROPOSITIONS,
    },
}


@pytest.fixture(scope="module")
def tiny_archives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives")
    for archive, files in FILES.items():
        with tarfile.open(folder / f"{archive.name}.tar.gz", "w:gz") as packed:
            for name, text in files.items():
                member = tarfile.TarInfo(f"{archive.name}-{archive.commit}/{name}")
                member.size = len(content := text.encode())
                packed.addfile(member, io.BytesIO(content))
    return folder


@pytest.fixture(scope="module")
def tiny_data(labeler, tmp_path_factory):
    """The toy corpus, for its trees, and some of the default model's own labels."""
    (folder := tmp_path_factory.mktemp("data") / "ewt").mkdir()
    documents = [*toy_corpus(6, seed=0), labeler(PROSE)]
    for sentence in documents[-1].sentences:
        sentence.constituents = [Constituent("S", [0, len(sentence.tokens)])]
    for split in ("train", "dev", "test"):
        jsonl.save(documents, folder / f"{split}.jsonl")
    rolesets.save_rolesets([], folder / rolesets.FILE_NAME)
    (folder / "report.json").write_text("{}")
    for name in ("gum", "litbank", "gap"):
        shutil.copytree(folder, folder.with_name(name))
    return folder.parent


@pytest.mark.parametrize("script", SCRIPTS)
def test_it_runs(script, tiny_archives, tiny_data, toy_encoder, tmp_path):
    from constructions import CONSTRUCTIONS

    if script == "without_vnni" and not shutil.which("qemu-x86_64"):
        pytest.skip("it needs qemu-x86_64")
    values = {"archives": tiny_archives, "data": tiny_data, "construction": min(CONSTRUCTIONS)}
    arguments = [part.format(**values) for part in ARGUMENTS.get(script, USUAL).split()]
    done = subprocess.run(
        [sys.executable, BENCHMARKS / f"{script}.py", *arguments],
        env=os.environ | {"ROLECALL_DATA": str(tiny_data), "BASELINE_ENCODER": str(toy_encoder)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert any(map(str.isdigit, done.stdout.splitlines()[-1]))
