import json

import pytest
from helpers import annotated, assert_refused, run, toy_corpus

from rolecall.evaluation.analysis.comparison import analyse
from rolecall.evaluation.analysis.errors import violations
from rolecall.evaluation.scoring.pairing import Side
from rolecall.formats.documents import jsonl

WORDS = "p a b c d e f g h i j k"


def analysis_of(gold, predicted):
    sides = [Side(documents, None, "side", "utf-8") for documents in (gold, predicted)]
    return analyse(sides[0], sides[1:])["systems"][0]


def frame(*spans):
    return [annotated(WORDS, (0, "p.01", ("ARGM-MOD", 11, 12), *spans))]


@pytest.mark.parametrize(
    ("correction", "gold", "predicted"),
    [
        ("Fix labels", [("ARG1", 1, 3)], [("ARG2", 1, 3)]),
        ("Move argument", [("ARG1", 1, 3)], [("ARG1", 5, 6)]),
        ("Merge", [("ARG1", 1, 6)], [("ARG1", 1, 3), ("ARGM-LOC", 4, 6)]),
        ("Split", [("ARG1", 1, 3), ("ARG2", 3, 6)], [("ARG1", 1, 6)]),
        ("Fix boundary", [("ARG1", 1, 4)], [("ARG1", 2, 6)]),
        ("Drop", [], [("ARGM-TMP", 2, 6)]),
        ("Add", [("ARGM-TMP", 2, 6)], []),
    ],
)
def test_each_correction_alone_mends_its_own_kind_of_error(correction, gold, predicted):
    result = analysis_of(frame(*gold), frame(*predicted))
    reductions = {step["correction"]: step["error_reduction"] for step in result["oracle"]}
    assert reductions == {name: 100 * (name == correction) for name in reductions}
    assert result["examples"][correction]["sample"][0]["words"] == WORDS.split()


def test_confusion_distance_length_and_calibration():
    gold = frame(("ARG1", 1, 2), ("ARG2", 3, 4), ("ARG3", 6, 7))
    predicted = frame(("ARG1", 1, 2), ("ARGM-LOC", 3, 4), ("ARG3", 6, 7))
    for argument in predicted[0].frames[0].arguments:
        argument.confidence = 0.95
    result = analysis_of(gold, predicted)
    assert result["confusion"]["ARG2"] == {"ARGM-LOC": 1}
    assert [row["f1"] for row in result["by_distance"].values()] == [100, 0, 100, 100]
    assert result["by_length"]["11–20"]["f1"] == 75
    assert result["calibration"]["expected_error"] == pytest.approx(0.2)


def test_violations():
    roles = ["C-ARG1", "ARG1", "ARG1", "C-ARG1", "R-ARG0", "R-ARG2", "ARG2", "ARGM-TMP", "ARGM-TMP"]
    found = violations([(role, i, i + 1) for i, role in enumerate(roles)])
    assert found == ["Stray continuation", "Repeated core role", "Stray reference"]


def test_agreement_with_constituents():
    (gold,) = toy_corpus(1, seed=0)
    predicted = annotated(gold.text, (1, "a.01", ("ARG0", 0, 1), ("ARG1", 3, 5)))
    assert analysis_of([gold], [gold])["constituent_agreement"] == 100
    assert analysis_of([gold], [predicted])["constituent_agreement"] == 50


def test_the_report_in_a_browser(tmp_path, page):
    text = "<script>document.title='x'</script> ran <b>far</b>"
    jsonl.save([annotated(text, (1, "run.02", ("ARG0", 0, 1)))], tmp_path / "gold.jsonl")
    jsonl.save([annotated(text, (1, "run.02", ("<i>", 0, 1)))], tmp_path / "pred.jsonl")
    done = run("analyze", "gold.jsonl", "pred.jsonl", "gold.jsonl", "-o", "r.html", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    figures = json.loads((tmp_path / "r.json").read_text())
    assert [system["scores"]["f1"] for system in figures["systems"]] == [0, 100]

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    example = page.locator("#oracle .example").first
    assert not example.is_visible()
    page.get_by_text("Fix labels").click()
    assert example.is_visible()
    assert example.inner_text().count("<b>far</b>") == 2
    assert page.locator("script, .example b, .example i").count() == 0
    assert len(requests) == 1


def test_the_report_never_overwrites_its_input(tmp_path):
    jsonl.save(frame(), tmp_path / "gold.json")
    done = run("analyze", "gold.json", "gold.json", "-o", "gold.html", cwd=tmp_path)
    assert_refused(done, "both the input and the output")
