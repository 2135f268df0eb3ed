import json

import pytest
from helpers import annotated, call, toy_corpus

import rolecall
from rolecall.cli.analyze import analyze
from rolecall.document import ROOT, Constituent
from rolecall.evaluation.analysis.comparison import analyse
from rolecall.evaluation.analysis.errors import violations
from rolecall.evaluation.analysis.report import render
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
    (example,) = result["examples"][correction]["sample"]
    assert example["words"] == WORDS.split()
    assert [list(map(tuple, example[side])) for side in ("wanted", "wrong")] == [gold, predicted]


def test_an_example_marks_only_the_error_of_its_class():
    gold = frame(("ARG1", 1, 3), ("ARGM-TMP", 5, 6), ("ARG2", 7, 9))
    examples = analysis_of(gold, frame(("ARG0", 1, 3), ("ARG3", 8, 10)))["examples"]
    marked = {
        name: [e["sample"][0][s] for s in ("wrong", "wanted")] for name, e in examples.items()
    }
    assert marked == {
        "Fix labels": [[["ARG0", 1, 3]], [["ARG1", 1, 3]]],
        "ARG1 labelled ARG0": [[["ARG0", 1, 3]], [["ARG1", 1, 3]]],
        "Add": [[], [["ARGM-TMP", 5, 6]]],
        "Other": [[["ARG3", 8, 10]], [["ARG2", 7, 9]]],
    }


def bought(*spans, tree=None):
    document = annotated("Mia bought a bike with gears last week", (1, "buy.01", *spans))
    (sentence,) = document.sentences
    if tree == "constituents":
        phrases = [("S", 0, 8), ("VP", 1, 8), ("NP", 2, 6), ("PP", 4, 6), ("NP-TMP", 6, 8)]
        sentence.constituents = [Constituent(label, span) for label, *span in phrases]
    elif tree == "dependencies":
        heads, relations = [1, ROOT, 3, 1, 5, 3, 7, 1], "nsubj root det obj case nmod amod obl"
        for token, *arc in zip(sentence.tokens, heads, relations.split(), strict=True):
            token.head, token.relation = arc
    return [document]


@pytest.mark.parametrize("tree", ["constituents", "dependencies"])
@pytest.mark.parametrize(
    ("predicted", "phrases"),
    [
        ([("ARG1", 2, 4), ("ARGM-MNR", 4, 6), ("ARGM-TMP", 6, 8)], ["PP", "PP"]),
        ([("ARG1", 2, 8)], ["NP", "Other phrase"]),
        ([("ARG1", 2, 3), ("ARG2", 3, 6), ("ARGM-TMP", 6, 8)], ["No phrase", "No phrase"]),
        ([("ARG1", 2, 6), ("ARG2", 6, 7), ("ARGM-TMP", 7, 8)], ["One word", "One word"]),
    ],
)
def test_a_merge_or_split_is_classified_by_its_second_span(tree, predicted, phrases):
    gold = bought(("ARG1", 2, 6), ("ARGM-TMP", 6, 8), tree=tree)
    phrase, result = phrases[tree == "dependencies"], analysis_of(gold, bought(*predicted))
    assert result["attachment"] == {"prepositional": 100 * (phrase == "PP"), "phrases": {phrase: 1}}
    assert result["examples"][f"Misattached: {phrase}"]["frames"] == 1


def test_attachment_needs_gold_trees():
    gold, predicted = ("ARG1", 2, 6), [("ARG1", 2, 4), ("ARG2", 4, 6)]
    assert analysis_of(bought(gold), bought(*predicted, tree="constituents"))["attachment"] is None


def report_of(gold, *systems):
    sides = [Side(documents, None, "a/long/path/" * 5, "utf-8") for documents in (gold, *systems)]
    return render(analyse(sides[0], sides[1:]))


def test_the_better_system_has_the_shorter_bar(page):
    gold = frame(("ARG0", 1, 2), ("ARG1", 3, 4), ("ARG2", 5, 6), ("ARG3", 7, 8))
    better = frame(("ARG4", 1, 2), ("ARG1", 3, 4), ("ARG2", 5, 6), ("ARG3", 7, 8))
    page.set_content(report_of(gold, better, frame(("ARG4", 1, 2), ("ARG5", 3, 4))))
    bars = page.locator("#oracle summary").first.locator("i").all()
    widths = [bar.bounding_box()["width"] for bar in bars]
    assert widths[1] / widths[0] == pytest.approx(50 / 20, rel=0.02)  # In points of F1.
    assert page.locator("#oracle .total .bar").all_inner_texts() == ["1\n20.0", "2\n75.0"]


def test_the_report_shows_what_is_misattached(page):
    gold = bought(("ARG1", 2, 6), tree="constituents")
    page.set_content(report_of(gold, bought(("ARG1", 2, 4), ("ARG2", 4, 6)), gold))
    page.get_by_text("Misattached: PP").click()
    assert "1 (100%)" in page.inner_text("#attachment summary")
    assert "with gears" in page.inner_text("#attachment .example")


@pytest.mark.parametrize(("media", "width"), [("screen", 320), ("screen", 700), ("print", 680)])
def test_tables_fit_a_phone_and_a_printed_page(page, media, width):
    roles = [f"R-ARGM-{name}" for name in "TMP LOC MNR DIR ADV CAU PRP EXT GOL COM".split()]
    gold, predicted = (
        frame(*((roles[n - shift], n + 1, n + 2) for n in range(10))) for shift in (0, 1)
    )
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.set_content(report_of(gold, predicted, gold))
    edges = page.eval_on_selector_all("td", "all => all.map(e => e.getBoundingClientRect().right)")
    assert len(edges) > 100
    assert max(edges) <= width == page.evaluate("document.documentElement.scrollWidth")


def test_no_frames_are_not_perfect_frames():
    bare, empty = [annotated(WORDS, (0, "p.01"))], [annotated(WORDS)]
    assert analysis_of(bare, empty)["scores"]["perfect"] == 0
    with pytest.warns(UserWarning, match="has no frames"):
        assert "has no frames" in report_of(empty, bare)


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
    assert [fault.name for fault in found] == [
        "Stray continuation",
        "Repeated core role",
        "Stray reference",
    ]


def test_agreement_with_constituents():
    (gold,) = toy_corpus(1, seed=0)
    predicted = annotated(gold.text, (1, "a.01", ("ARG0", 0, 1), ("ARG1", 3, 5)))
    assert analysis_of([gold], [gold])["constituent_agreement"] == 100
    assert analysis_of([gold], [predicted])["constituent_agreement"] == 50


def test_the_report_in_a_browser(tmp_path, page):
    text = "<script>document.title='x'</script> ran <b>far</b>"
    jsonl.save([annotated(text, (1, "run.02", ("ARG0", 0, 1)))], tmp_path / "gold.jsonl")
    jsonl.save([annotated(text, (1, "run.02", ("<i>", 0, 1)))], tmp_path / "pred.jsonl")
    done = call("analyze", "gold.jsonl", "pred.jsonl", "gold.jsonl", "-o", "r.html", cwd=tmp_path)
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


def test_the_report_replaces_only_an_earlier_report(tmp_path):
    jsonl.save(frame(), gold := tmp_path / "gold.json")
    (other := tmp_path / "mine.json").write_text('{"systems": []}')
    for output, cause in (
        ("gold.json", "both the input and the output"),
        ("gold.html", "not an analysis"),
        ("mine.html", "not an analysis"),
        (".", "is a folder"),
    ):
        with pytest.raises(rolecall.InputError, match=cause):
            analyze(gold, [gold], tmp_path / output)
    assert set(tmp_path.iterdir()) == {gold, other}
    assert other.read_text() == '{"systems": []}'
    for _ in range(2):
        analyze(gold, [gold], tmp_path / "report.html")
    assert json.loads((tmp_path / "report.json").read_text())["gold"]["frames"] == 1
