import json

import pytest
import torch
from helpers import assert_refused, frame_of, records, roles, run, toy_corpus
from tiny import save, train, trainer_of

import rolecall
from rolecall.systems.published.base import SentenceWindow, padded
from rolecall.systems.published.lisa.network import Bilinear, given_heads
from rolecall.training.recipe import Schedule
from rolecall.training.trainer import rate_factor

WORDS = ["Kim", "fed", "the", "goat", "."]


def conllu(path, heads, words=WORDS):
    rows = enumerate(zip(words, heads, strict=True), 1)
    path.write_text("".join(f"{n}\t{w}\t_\t_\t_\t_\t{h}\tdep\t_\t_\n" for n, (w, h) in rows))
    return path


def test_the_bilinear_scorer_against_its_equation():
    torch.manual_seed(0)
    scorer, a, b = Bilinear(3, 4).eval(), torch.randn(2, 3), torch.randn(2, 5, 3)
    for weight in scorer.parameters():
        torch.nn.init.normal_(weight)
    u = torch.cat([scorer.weights.weight, scorer.weights.bias[:, None]], dim=1).view(4, 4, 4)
    a1, b1 = (torch.cat([x, torch.ones_like(x[..., :1])], dim=-1) for x in (a, b))
    torch.testing.assert_close(scorer(a, b), torch.einsum("pi,kji,ptj->ptk", a1, u, b1))


def test_the_papers_rate():
    schedule = Schedule(epochs=1, batch_size=1, warmup_steps=8000)
    for step in (1, 4000, 8000, 50_000):
        expected = 0.04 * min(step**-0.5, step * 8000**-1.5)
        assert 4.472e-4 * rate_factor(schedule, 0.5, step) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("contextual", [False, True])
def test_padding_changes_nothing(toy_data, toy_encoder, tmp_path, contextual):
    changes = [f"model.encoder={toy_encoder}"] * contextual
    network = trainer_of("lisa", toy_data, tmp_path, *changes).system.network.eval()
    sentences = sorted((d.sentences[0] for d in toy_corpus(9, 0)), key=lambda s: len(s.tokens))
    short, long = SentenceWindow.whole(sentences[0]), SentenceWindow.whole(sentences[-1])
    together = network([long, short]).states[1:, : len(short.tokens)]
    torch.testing.assert_close(together, network([short]).states)


def test_a_frozen_encoder_can_be_the_input(toy_data, toy_encoder, tmp_path):
    model = train("lisa", toy_data, tmp_path, f"model.encoder={toy_encoder}")
    frame = frame_of(rolecall.load(model)("Kim fed the goat."), "fed")
    assert roles(frame) == {"ARG0": "Kim", "ARG1": "the goat"}


def test_it_gives_its_tags_and_tree_and_sa_gives_no_tree(models):
    tokens = rolecall.load(models["lisa"]).label_tokens(WORDS).sentences[0].tokens
    assert [token.pos for token in tokens] == ["NNP", "VBD", "DT", "NN", "."]
    assert [token.head for token in tokens] == [1, -1, 3, 1, 1]
    assert [token.relation for token in tokens] == ["nsubj", "root", "det", "obj", "punct"]
    tokens = rolecall.load(models["sa"]).label_tokens(WORDS).sentences[0].tokens
    assert {token.head for token in tokens} == {None}
    with pytest.raises(rolecall.ModelError):
        rolecall.load(models["sa"], syntax="input")


def test_an_injected_parse_changes_the_roles_scores(models):
    network = rolecall.load(models["lisa"]).engine.annotator._network
    batch = [SentenceWindow.whole(toy_corpus(1, seed=0)[0].sentences[0])]
    gold = padded(map(given_heads, batch), torch.device("cpu"))
    own, right, wrong = (
        network.role_scores(network(batch, heads).states, [(0, 1)])
        for heads in (None, gold, torch.zeros_like(gold))
    )
    assert (wrong - right).abs().max() > 10 * (own - right).abs().max() > 0


def test_parses_come_from_the_input_or_from_a_file_of_their_own(models, tmp_path):
    path = conllu(tmp_path / "odd.conllu", [0, 1, 1, 1, 1])
    label = ["label", "-m", models["lisa"], "--to", "jsonl"]
    (inside,) = records(run(*label, path, "--syntax", "input"))
    (apart,) = records(run(*label, "--text", " ".join(WORDS), "--parses", path))
    assert [token["head"] for token in apart["sentences"][0]["tokens"]] == [-1, 0, 0, 0, 0]
    assert inside["sentences"][0]["frames"] == apart["sentences"][0]["frames"]
    own = rolecall.load(models["lisa"]).label_tokens(WORDS).to_dict()
    assert own["sentences"][0]["frames"] != apart["sentences"][0]["frames"]


def test_with_its_own_parse_gold_columns_change_nothing(models):
    labeler = rolecall.load(models["lisa"])
    for gold in toy_corpus(5, seed=7):
        for token in gold.sentences[0].tokens:
            token.head, token.pos, token.lemma = 0, "JJ", "yak"
        assert labeler(gold).frames == labeler.label_tokens(gold.sentences[0].words).frames


def test_evaluate_gives_attachment_scores(models, tmp_path):
    documents = toy_corpus(4, seed=5)
    gold = save(documents, tmp_path / "gold.jsonl")
    for document in documents:
        document.sentences[0].tokens[2].head = 1
        document.sentences[0].tokens[0].relation = "dep"
    parses = save(documents, tmp_path / "parses.conllu")
    scores = json.loads(
        run("evaluate", gold, "-m", models["lisa"], "--parses", parses, "--json").stdout
    )
    count = sum(len(document.sentences[0].tokens) for document in documents)
    assert scores["unlabelled_attachment"] == round(100 - 400 / count, 2)
    assert scores["labelled_attachment"] == round(100 - 800 / count, 2)


@pytest.mark.parametrize(
    ("words", "heads", "cause"),
    [
        (["Kim", "fed", "a", "goat", "."], [2, 0, 4, 2, 2], "line 1: token 3 is 'a', but 'the'"),
        (WORDS, [2, 0, 9, 2, 2], "line 3"),
    ],
)
def test_a_bad_parse_is_refused(models, tmp_path, words, heads, cause):
    path = conllu(tmp_path / "bad.conllu", heads, words)
    done = run("label", "-m", models["lisa"], "-t", " ".join(WORDS), "--parses", path)
    assert_refused(done, path, cause)
