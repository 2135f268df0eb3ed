import pytest
from helpers import call

from rolecall.cli import label as label_command


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def label(labeler, monkeypatch):
    """Labels into facts.db, and gives the messages. `label.texts` has what the model was given."""
    monkeypatch.setattr(label_command, "load", lambda *_, **__: labeler)
    prepare = labeler.engine.prepare

    def noting(document, **options):
        run.texts.append(getattr(document, "text", document))
        return prepare(document, **options)

    def run(*arguments, status=0, **options):
        run.texts = []
        done = call("label", "-o", "facts.db", *arguments, **options)
        assert done.returncode == status, done.stderr
        return done.stderr

    run.texts = []
    monkeypatch.setattr(labeler.engine, "prepare", noting)
    return run
