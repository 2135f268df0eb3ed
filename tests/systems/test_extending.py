"""The docs' worked example, installed as a package of its own."""

import re
import tomllib
from pathlib import Path

import pytest
from helpers import frame_of, roles

import rolecall
from rolecall.training.data import DataPlan
from rolecall.training.publish import publish
from rolecall.training.recipe import load_recipe
from rolecall.training.trainer import Trainer

PAGE = Path(__file__).parents[2] / "docs/extending.md"


@pytest.fixture
def entry_points(tmp_path, monkeypatch):
    """Installs the example, and gives the file that lists its entry points."""
    files = re.findall(r"^`([\w/.]+)` .*\n\n```\w+\n((?s:.*?))```", PAGE.read_text("utf-8"), re.M)
    (tmp_path / "nearby").mkdir()
    for name, content in files:
        (tmp_path / name).write_text(content, "utf-8")
    project = tomllib.loads((tmp_path / "pyproject.toml").read_text("utf-8"))["project"]
    ((group, points),) = project["entry-points"].items()
    (info := tmp_path / "nearby-1.dist-info").mkdir()
    (listing := info / "entry_points.txt").write_text(f"[{group}]\nnearby = {points['nearby']}\n")
    monkeypatch.syspath_prepend(tmp_path)
    return listing


def test_a_users_system_trains_and_labels(entry_points, toy_data, tmp_path):
    (out := tmp_path / "model").mkdir()
    trainer = Trainer(load_recipe("nearby"), DataPlan([toy_data]), out)
    trainer.fit()
    assert publish(trainer, out).scores.arguments.f1 > 95
    frame = frame_of(rolecall.load(out)("Mia sold her bike."), "sold")
    assert (frame.predicate.roleset, roles(frame)) == ("sell.01", {"ARG0": "Mia", "ARG1": "bike"})
    entry_points.unlink()
    with pytest.raises(rolecall.ModelError, match=r"no system 'nearby'.*install the package"):
        rolecall.load(out)


@pytest.mark.parametrize(
    ("place", "cause"),
    [("nearby:Path", "not a SystemEntry"), ("faraway:ENTRY", "cannot import faraway:ENTRY")],
)
def test_a_broken_entry_is_named_and_harms_no_other_system(entry_points, place, cause):
    entry_points.write_text(f"[rolecall.systems]\nnearby = {place}\nlisa = {place}\n")
    with pytest.raises(rolecall.ModelError, match=cause):
        load_recipe("nearby")
    assert load_recipe("lisa").system_class().__name__ == "LisaSystem"
