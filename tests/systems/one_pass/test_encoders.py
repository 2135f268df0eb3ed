"""Adapters, encoders of other kinds, and the bundled `base` and `large`."""

import errno
import http.server
import json
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import huggingface_hub
import pytest
import torch
import transformers
from fitting import assert_exported_faithfully, fitted, trainer_of
from helpers import assert_refused, frame_of, records, roles, run

import rolecall
from rolecall.runtime.folder import BUNDLED, ModelFolder
from rolecall.systems.one_pass.train.adapter import add_adapters, merge_adapters

COMMIT = "c" * 40
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


def encoder_of(kind, toy_encoder, folder, **sizes):
    shutil.copytree(toy_encoder, folder)
    pieces = json.loads((folder / "config.json").read_text())["vocab_size"]
    config = transformers.AutoConfig.for_model(kind, vocab_size=pieces, **SIZES, **sizes)
    config.tokenizer_class = "BertTokenizer"
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    return folder


def test_an_adapter_starts_as_no_change_and_merges_to_the_same_outputs():
    torch.manual_seed(0)
    network, inputs = torch.nn.Sequential(torch.nn.Linear(5, 3)), torch.randn(2, 4, 5)
    before = network(inputs)
    add_adapters(network, rank=2)
    torch.testing.assert_close(network(inputs), before)
    assert {name for name, w in network.named_parameters() if w.requires_grad} == {"0.up", "0.down"}
    torch.nn.init.normal_(network[0].up)
    adapted = network(inputs)
    assert not torch.allclose(adapted, before)
    merge_adapters(network)
    assert type(network[0]) is torch.nn.Linear
    torch.testing.assert_close(network(inputs), adapted)


@pytest.fixture
def snapshot(toy_encoder, tmp_path, monkeypatch):
    """The hub's cache has the encoder someone/tiny, in this folder."""
    cached = tmp_path / "hub/models--someone--tiny"
    snapshot = cached / "snapshots" / COMMIT
    encoder_of("roberta", toy_encoder, snapshot, intermediate_size=64)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(COMMIT)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    return snapshot


def test_an_adapter_guided_by_one_over_its_own_encoder_goes_on_from_it(
    snapshot, toy_data, tmp_path
):
    first = fitted("someone/tiny", toy_data, tmp_path / "first", "model.adapter_rank=4")
    changes = "model.adapter_rank=6", f"model.guide={tmp_path / 'first'}"
    second = trainer_of("someone/tiny", toy_data, tmp_path / "second", *changes).system.eval()
    assert_exported_faithfully(second, tmp_path / "first")
    assert second.encoder.projection is None
    fresh = trainer_of("someone/tiny", toy_data, tmp_path / "fresh", changes[0]).system.eval()
    with pytest.raises(AssertionError):
        assert_exported_faithfully(fresh, tmp_path / "first")
    assert second.roles.hidden.bias.equal(first.roles.hidden.bias)


def test_an_adapter_over_the_hubs_encoder_is_saved_alone(snapshot, toy_data, tmp_path):
    adapter = ("model.adapter_rank=4", "model.adapted_layers=[2, 2]")
    system = fitted("someone/tiny", toy_data, out := tmp_path / "out", *adapter)
    trained = {name for name, w in system.encoder.named_parameters() if w.requires_grad}
    assert trained and all(".layer.1." in name for name in trained)
    assert json.loads((out / "pretrained.json").read_text())["revision"] == COMMIT
    assert_exported_faithfully(system, out)

    gentle = ("model.adapter_rank=2", "training.rate_scale=0.01")
    fitted("unused", toy_data, tuned := tmp_path / "tuned", *gentle, epochs=1, init=str(out))
    weights = snapshot / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(rolecall.ModelError, match=r"model\.safetensors: damaged or cut short"):
        rolecall.load(out)
    frame = frame_of(rolecall.load(tuned)("Kim fed the goat."), "fed")  # It has its own weights.
    assert roles(frame) == {"ARG0": "Kim", "ARG1": "the goat"}


@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        ("xlm-roberta", {"intermediate_size": 64}),
        ("distilbert", {"hidden_dim": 64}),
        ("electra", {"intermediate_size": 64, "embedding_size": 16}),
    ],
)
def test_any_encoder_trains_and_labels_without_its_source(
    toy_encoder, toy_data, tmp_path, kind, sizes
):
    encoder = encoder_of(kind, toy_encoder, tmp_path / "encoder", **sizes)
    system = fitted(encoder, toy_data, out := tmp_path / "out", "model.adapter_rank=4", epochs=15)
    shutil.rmtree(encoder)
    assert_exported_faithfully(system, out)
    short, long = rolecall.load(out).pipe(["Kim fed the goat.", "Mia sold her bike today."])
    assert roles(frame_of(short, "fed")) == {"ARG0": "Kim", "ARG1": "the goat"}
    assert roles(frame_of(long, "sold"))["ARGM-TMP"] == "today"


def test_base_reads_text_in_capitals_as_it_reads_other_text():
    text = "The licensor disclaims any liability for losses arising from misuse of the software."
    plain, shouted = (d.frames for d in rolecall.load("base").pipe([text.lower(), text.upper()]))
    assert len(plain) > 2
    assert [{r: t.upper() for r, t in roles(f).items()} for f in plain] == list(map(roles, shouted))


def test_an_ensembles_factuality_is_its_members_mean():
    def judged(model):
        frames = rolecall.load(model)("Acme hopes to buy the mill that Kim refused to sell.").frames
        return {frame.predicate.text: frame.predicate.factuality for frame in frames}

    small, base = judged("small"), judged("base")
    assert max(abs(small[verb] - base[verb]) for verb in small) > 0.05
    means = {verb: (small[verb] + base[verb]) / 2 for verb in small}
    assert judged(["small", "base"]) == pytest.approx(means, abs=0.006)


def test_base_labels_without_pytorch_and_the_same_in_any_batch():
    texts = ["Mia sold her bike yesterday.", "The board's approval of the plan surprised us all."]
    program = "import sys; sys.modules['torch'] = None; from rolecall.cli import main; main()"
    command = ["label", "--model", "base", "--from", "lines", "--to", "jsonl"]
    done = subprocess.run(
        [sys.executable, "-c", program, *command],
        input="\n".join(texts),
        capture_output=True,
        text=True,
    )
    alone = list(map(rolecall.load("base"), texts))
    assert [r["sentences"] for r in records(done)] == [d.to_dict()["sentences"] for d in alone]
    expected = {"ARG0": "Mia", "ARG1": "her bike", "ARGM-TMP": "yesterday"}
    assert roles(frame_of(alone[0], "sold")) == expected


@contextmanager
def hub_that_cuts_downloads_short():
    source = json.loads((BUNDLED / "base/pretrained.json").read_text())

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", source["revision"])
            self.send_header("ETag", source["sha256"])
            self.send_header("Content-Length", "1000")
            self.end_headers()

        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"only this much")

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_base_offline_or_with_its_download_cut_short_says_so(tmp_path, monkeypatch):
    command = ("label", "--model", "base", "--text", "Hi.")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with hub_that_cuts_downloads_short() as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        assert_refused(run(*command), "FacebookAI/roberta-base", "cut short", "run it again")
    assert not list(tmp_path.rglob("*.incomplete"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert_refused(run(*command), "download of FacebookAI/roberta-base (499 MB)", "default model")


@pytest.mark.parametrize(
    ("name", "download"),
    [("large", "roberta-large (1,422 MB)"), ("multilingual", "xlm-roberta-base (1,116 MB)")],
)
def test_a_model_is_whole_and_offline_names_its_download(tmp_path, monkeypatch, name, download):
    folder = ModelFolder.find(name)
    assert all(folder.file(name).is_file() for name in folder.config.sha256)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = run("label", "--model", name, "--text", "Hi.")
    assert_refused(done, f"download of FacebookAI/{download}", "default model")


def test_a_full_disk_is_named_as_the_cause(monkeypatch):
    def fill_the_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fill_the_disk)
    with pytest.raises(rolecall.ModelError, match=r"\(499 MB\).* has no room; .* set HF_HOME"):
        rolecall.load("base")
