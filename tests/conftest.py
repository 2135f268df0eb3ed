import os
import shutil
from pathlib import Path

import pytest
from helpers import toy_corpus, write_recipe
from hypothesis import settings

import rolecall
from rolecall.corpora.prepare import prepare
from rolecall.formats.documents import jsonl

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


HEAVY_FIXTURES = {"archives", "browser", "models", "toy_encoder"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if HEAVY_FIXTURES.intersection(item.fixturenames):
            item.add_marker("extras")


@pytest.fixture(scope="session", autouse=True)
def empty_data_folder(tmp_path_factory):
    """Frame files that the developer has prepared must not change any description."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROLECALL_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def labeler(empty_data_folder):
    return rolecall.load()


@pytest.fixture(scope="session")
def archives():
    if not (folder := os.environ.get("ROLECALL_ARCHIVES")):
        pytest.skip("set ROLECALL_ARCHIVES to a folder of the corpora's archives")
    return Path(folder)


@pytest.fixture(scope="session")
def prepared(archives, tmp_path_factory):
    """The real corpora, in a folder laid out like the user's data folder."""
    folder = tmp_path_factory.mktemp("prepared")
    for name in ("ewt", "masc", "frames"):
        prepare(name, archives, folder / name, print)
    return folder


@pytest.fixture(scope="session")
def toy_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    jsonl.save(toy_corpus(120, seed=1), folder / "train.jsonl")
    jsonl.save(toy_corpus(30, seed=2), folder / "dev.jsonl")
    return folder


@pytest.fixture(scope="session")
def toy_encoder(tmp_path_factory):
    """A real BERT with two narrow layers and random weights."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = {t.text.lower() for d in toy_corpus(200, seed=0) for t in d.sentences[0].tokens}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *sorted(words - {"cats"}), "cat"]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def toy_recipe(toy_encoder, tmp_path_factory):
    return write_recipe(tmp_path_factory.mktemp("recipe") / "toy.toml", toy_encoder)


@pytest.fixture(scope="session")
def models(toy_data, tmp_path_factory):
    """A tiny model of each published system, by its recipe's name."""
    from tiny import SIZES, train

    return {name: train(name, toy_data, tmp_path_factory.mktemp(name)) for name in SIZES}


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, or the one that the CHROMIUM variable names."""
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        # Without a path, Playwright uses the browser that `make test` had it download.
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
