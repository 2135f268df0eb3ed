import json
import shutil
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from helpers import assert_refused, frame_of, roles, run

import rolecall
from rolecall.runtime.folder import BUNDLED, ModelFolder, bundled_names
from rolecall.systems.one_pass.vocabulary import VOCABULARY, Vocabulary, load_tokenizer


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "small", tmp_path / "copy")


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_folder_labels_like_the_bundled_name(labeler, folder):
    assert rolecall.load(folder)("Dogs bark.") == labeler("Dogs bark.")


@pytest.mark.extras
def test_a_folder_of_format_version_1_can_be_fine_tuned(toy_recipe, toy_data, tmp_path):
    start = Path(__file__).parents[1] / "format-1/one-pass"
    changes = ("--set=training.epochs=1", "--set=training.rate_scale=0.01")
    done = run(
        "train", toy_recipe, "--init", start, "--data", toy_data, "--out", tmp_path, *changes
    )
    assert done.returncode == 0, done.stderr
    frame = frame_of(rolecall.load(tmp_path)("Kim fed the goat."), "fed")
    assert roles(frame) == {"ARG0": "Kim", "ARG1": "the goat"}


def test_an_unknown_format_version_names_both(folder):
    edit_config(folder, format_version=99, system=None)
    done = run("label", "--text", "Hi", "--model", folder)
    assert_refused(done, "config.json", "format version 99", "reads versions up to 2")


@pytest.mark.parametrize(
    "name", ["encoder.onnx", "vocabulary.json", "tokenizer.json", "config.json"]
)
def test_a_damaged_or_missing_file_is_named(folder, name):
    content = bytearray((folder / name).read_bytes())
    content[len(content) // 2] ^= 0x80
    (folder / name).write_bytes(content)
    with pytest.raises(rolecall.ModelError, match=f"{name}: damaged"):
        rolecall.load(folder)
    (folder / name).unlink()
    with pytest.raises(rolecall.ModelError, match=name):
        rolecall.load(folder)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"system": "other"}, "no system 'other'"), ({"settings": {"window": 0}}, "window")],
)
def test_a_bad_configuration_is_explained(folder, changes, cause):
    edit_config(folder, **changes)
    with pytest.raises(rolecall.ModelError, match=cause):
        rolecall.load(folder)


def test_an_unknown_name_lists_the_bundled_models():
    with pytest.raises(
        rolecall.ModelError, match=r"bundled model \(base, large, multilingual, small\)"
    ):
        rolecall.load("smol")


def test_a_hub_id_loads_from_the_hubs_cache_and_fails_clearly_without_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = ("label", "--text", "Mia sold it.", "--model", "someone/roles")
    assert_refused(run(*command), "someone/roles", "Hugging Face hub")
    repository, commit = tmp_path / "models--someone--roles", "a" * 40
    shutil.copytree(BUNDLED / "small", repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    assert "sell.01" in run(*command).stdout


@pytest.mark.parametrize("name", bundled_names())
def test_each_bundled_tokenizer_splits_words_with_this_version_of_its_library(name):
    folder = ModelFolder.find(name)
    words = folder.read_json(VOCABULARY, Vocabulary).word_encoder(load_tokenizer(folder))
    assert words("sold").pieces != words("bought").pieces
    if name == "multilingual":  # Its mark of a word's start is never a word's first piece.
        assert len({words(word).pieces[0] for word in ("董事会", "工厂", "建造")}) == 3


def test_cuda_is_used_or_refused_but_never_faked():
    done = run("label", "--text", "Mia sold it.", "--device", "cuda")
    if find_spec("torch") and import_module("torch").cuda.is_available():
        assert "sell.01" in done.stdout
    else:
        assert_refused(done, "install")


@pytest.mark.extras
@pytest.mark.filterwarnings("ignore:.*tagger")
def test_the_argument_threshold_holds_for_a_system_without_bio_tags():
    def confidences(threshold):
        kept = Path(__file__).parents[1] / "format-2/dependency-lstm"
        words = "Yesterday a yak , a cow and Kim fed".split()
        (frame,) = rolecall.load(kept, argument_threshold=threshold).label_tokens(words, [2]).frames
        return sorted(argument.confidence for argument in frame.arguments)

    least, *others = confidences(None)
    assert confidences(least + 1e-4) == others != []


def test_a_models_language_chooses_how_text_is_read(folder):
    text = "Der Hund hat gestern den Postboten gebissen, weil er sich sehr erschrocken hat. " * 9
    with pytest.warns(match="in another language"):
        rolecall.load(folder)(text)
    edit_config(folder, language="de")
    with warnings.catch_warnings(action="error"):
        rolecall.load(folder)(text)
