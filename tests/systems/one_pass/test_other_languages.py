"""What lets a model that was trained on English label other languages."""

from random import Random

import pytest
import torch
from fitting import fitted
from helpers import frame_of, roles, toy_corpus
from tokenizers import Tokenizer, models, pre_tokenizers

import rolecall
from rolecall.document import check_document, document_of_words
from rolecall.systems.one_pass.train.translations import induce
from rolecall.text.pieces import SpecialPieces, WordEncoder
from rolecall.training.word_order import reorder

PIECES = ["<unk>", "▁", "▁sold", "▁goat", "▁verkauft", "▁Ziege", "▁und", "购买"]


@pytest.fixture
def words():
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return WordEncoder(tokenizer, SpecialPieces(0, 0, 0), None)


def test_a_word_of_a_script_without_spaces_starts_with_its_own_piece(words):
    assert words("购买").pieces == (PIECES.index("购买"),)


def test_a_piece_translates_the_word_that_it_lies_next_to(words):
    table = torch.zeros(len(PIECES), 3)
    table[2:7] = torch.tensor([[1, 0, 0], [-1, 0, 0], [1, 0.2, 0], [-1, 0, 0.2], [0, 1, 1]])
    assert induce(table, words, ["sold", "goat"] * 2) == {2: [4], 3: [5]}


def test_reordering_moves_phrases_and_keeps_their_labels():
    orders, random = set(), Random(0)
    for document in toy_corpus(60, seed=0):
        moved = reorder(document.sentences[0], random)
        whole = document_of_words([moved.words])
        whole.sentences = [moved]
        check_document(whole)
        assert roles(moved.frames[0]) == roles(document.frames[0])
        index = moved.frames[0].predicate.index
        orders.add(tuple(a.tokens[0] < index for a in moved.frames[0].arguments[:2]))
    assert {(True, False), (True, True)} <= orders


@pytest.mark.parametrize("crf", ["true", "false"])
def test_open_senses_give_a_foreign_word_a_real_roleset_and_no_lemma(
    toy_encoder, toy_data, tmp_path, crf
):
    changes = "model.open_senses=true", f"model.crf={crf}", "language=mul"
    fitted(toy_encoder, toy_data, tmp_path, *changes, epochs=15)
    labeler = rolecall.load(tmp_path)
    # The words decide, since a record's own `language` may be only its locale.
    english, foreign = (
        frame_of(labeler({"tokens": text.split(), "language": "de"}), "sold")
        for text in ("Kim sold the goat .", "Kim sold eine Ziege .")
    )
    assert (english.predicate.roleset, english.predicate.lemma) == ("sell.01", "sell")
    assert (foreign.predicate.roleset, foreign.predicate.lemma) == ("sell.01", None)
    assert roles(english) == {"ARG0": "Kim", "ARG1": "the goat"}
    assert roles(foreign)["ARG0"] == "Kim"
