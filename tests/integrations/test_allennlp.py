import shutil
from pathlib import Path
from types import SimpleNamespace

import onnxruntime
import pytest
import spacy

from rolecall import InputError, ModelError, load
from rolecall.integrations.allennlp import OpenIePredictor, Predictor, load_archive, load_predictor

ARCHIVE = "structured-prediction-srl-bert.2020.12.15.tar.gz"
SOLD = {
    "verbs": [
        {
            "verb": "sold",
            "description": "[ARG0: Mia] [V: sold] [ARG1: her bike] [ARGM-TMP: yesterday] .",
            "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "B-ARGM-TMP", "O"],
        }
    ],
    "words": ["Mia", "sold", "her", "bike", "yesterday", "."],
}


@pytest.fixture(scope="module")
def predictor():
    with pytest.warns(UserWarning, match="default model stands in"):
        return Predictor.from_path(
            f"https://example.org/models/{ARCHIVE}", language="en_core_web_md"
        )


def test_every_way_of_predicting(predictor):
    text, words = "Mia sold her bike yesterday.", SOLD["words"]
    assert predictor.predict(sentence=text) == predictor.predict_tokenized(words) == SOLD
    assert predictor.predict_json({"sentence": text, "id": 1}) == SOLD
    assert predictor.predict_batch_json([{"sentence": ""}, {"sentence": text}]) == [
        {"verbs": [], "words": []},
        SOLD,
    ]
    tokens = [SimpleNamespace(text=w, pos_="VERB" if w == "sold" else "X") for w in words]
    assert predictor.predict_instances(predictor.tokens_to_instances(tokens)) == SOLD
    assert predictor.load_line(predictor.dump_line(SOLD)) == SOLD
    with pytest.raises(KeyError):
        predictor.predict_json({"text": text})


def test_a_paragraph_has_one_list_of_words_and_only_verbs(predictor):
    result = predictor.predict("The approval was quick. Kim has picked it up.")
    assert [frame["verb"] for frame in result["verbs"]] == ["was", "has", "picked"]
    assert result["verbs"][2]["tags"] == ["O"] * 5 + ["B-ARG0", "O", "B-V", "B-ARG1", "O", "O"]


def test_descriptions_of_odd_tags():
    tags = ["I-ARG0", "I-ARG1", "O", "B-V", "I-ARG2", "B-ARG1"]
    assert Predictor.make_srl_string("abcde]", tags) == "[a b] c [V: d e] [ARG1: ]]"


@pytest.mark.parametrize(
    "name",
    [
        "structured-prediction-srl-bert",
        "bert-base-srl-2020.03.24.tar.gz",
        "srl-model-2018.05.25.tar.gz",
    ],
)
def test_old_names_load_the_bundled_model(name):
    with pytest.warns(UserWarning, match=name):
        assert load_predictor(name).predict_tokenized(SOLD["words"]) == SOLD


def test_other_archives_and_predictors_are_refused():
    with pytest.raises(ModelError, match="cannot read"):
        Predictor.from_path("runs/my-german-srl/model.tar.gz")
    with pytest.raises(InputError, match="SRL predictors only"):
        Predictor.from_path("small", "coreference_resolution")


def test_words_are_spacys(predictor):
    text = "Its a shame they re-elected the co-founder on 01/02/2003 and/or paid 5k, etc."
    result = predictor.predict(text)
    assert result["words"] == [token.text for token in spacy.blank("en")(text)]
    for verb in result["verbs"]:
        assert len(verb["tags"]) == len(result["words"])
        assert verb["tags"].count("B-V") == 1
    assert predictor.predict("They re-elected the co-founder.")["verbs"][0]["description"] == (
        "[ARG0: They] re - [V: elected] [ARG1: the co - founder] ."
    )


def test_open_ie():
    with pytest.warns(UserWarning, match="stands in"):
        predictor = Predictor.from_path("https://example.org/openie-model.2020.03.26.tar.gz")
    assert isinstance(predictor, OpenIePredictor)
    assert isinstance(Predictor.from_path("small", "open-information-extraction"), OpenIePredictor)
    (verb,) = predictor.predict(sentence="Kim has picked up the box.")["verbs"]
    assert verb == {
        "verb": "has picked up",
        "description": "[ARG0: Kim] [V: has picked up] [ARG1: the box] .",
        "tags": ["B-ARG0", "B-V", "I-V", "I-V", "B-ARG1", "I-ARG1", "O"],
    }


def test_moving_the_model_to_an_absent_gpu_warns(predictor):
    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("this machine can run CUDA")
    with pytest.warns(UserWarning, match="stays where it is"):
        predictor._model = predictor._model.cuda().eval()
    assert predictor.predict_tokenized(SOLD["words"]) == SOLD


def test_a_users_own_folder_is_not_one_of_allennlps_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ModelError):
        load_archive("./runs/srl")
    own = Path(__file__).parents[1] / "format-1" / "one-pass"
    for place in ("runs/srl", "srl", "bert-base-srl"):
        shutil.copytree(own, place)
        assert load_archive(place).labeler.model == load(own).model
