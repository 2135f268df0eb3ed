import pytest
from read_files import sentences


def captions(cues, pause=0):
    return "WEBVTT\n\n" + "".join(
        f"00:{n * (1 + pause):02}.000 --> 00:{n * (1 + pause) + 1:02}.000\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    "cues",
    [
        [" \nKim<00:00.500><c> sold</c>", "Kim sold\n ", "Kim sold\nthe<c> old mill.</c>"],
        ["Kim", "Kim\nsold", "Kim\nsold\nthe old", "sold\nthe old\nmill."],
        ["Kim", "Kim sold", "Kim sold the\nold", "Kim sold the\nold mill."],
        ["Kim sold the old mill.", "Kim sold the old mill."],
    ],
    ids=["as YouTube's", "rolling up", "word by word", "held"],
)
def test_rolling_captions_say_each_word_once(cues):
    assert sentences("a.vtt", captions(cues)) == ["Kim sold the old mill ."]


def test_what_is_really_said_again_is_kept():
    assert sentences("a.vtt", captions(["Kim left."] * 2, pause=1)) == ["Kim left ."] * 2
    assert sentences("a.vtt", captions(["<v Ann>I agree.", "<v Bo>I agree."])) == ["I agree ."] * 2
    assert sentences("a.vtt", captions(["She had", "had enough."])) == ["She had had enough ."]
