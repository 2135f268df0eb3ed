"""SRT and WebVTT. The text is the file's own, and a sentence can run from cue to cue.

The libraries for these formats, such as pysubs2, srt and webvtt-py, give each cue's text as a new
string, with no offsets. Finding those again would take this same walk over the lines.
"""

import re
from collections.abc import Iterator

from rolecall.document import Document, ReadFrom
from rolecall.formats.documents.prose import Prose
from rolecall.source import Source

_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*+{_TIME}\s*+-->\s*+{_TIME}")
_MEANT_AS_TIMING = re.compile(r"\s*+[\d:.,]++\s*+-++>\s*+\d|.*?\d:\d.*?-->")
_WEBVTT_ASIDE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
# Tags, SubStation overrides, sounds such as "[door slams]", and the marks of song and speakers.
_MARKUP = re.compile(
    r"<[/\w][^<>]*+>|\{\\[^{}]*+\}|\[[^\[\]]*+\]|[♪♫]|(?P<turn>(?:>>|&gt;&gt;|[-–—](?![-\d])) *)"
)
_VOICE = re.compile(r"<v(?:\.[\w.]*+)? ([^<>]*+)>")
_WORD = re.compile(r"<[/\w][^<>]*+>|([^\s<]++)")
_SECONDS_OF_SILENCE = 5
_SECONDS_OF_A_REDRAW = 0.5
_MOST_ROLLING_LINES = 4


def read(source: Source) -> Iterator[Document]:
    text = source.read_whole()
    prose, times = Prose("join"), []
    voice, last_end, shown = None, 0.0, list[list[re.Match[str]]]()
    for start, end, lines in _cues(source, text):
        times.append((lines[0].start(), start))
        if start - last_end > _SECONDS_OF_SILENCE:
            prose.end_block()
        words = [_words(text, line) for line in lines]
        is_unbroken = start - last_end < _SECONDS_OF_A_REDRAW
        new = _end_of_repeat(shown, words) if is_unbroken else 0
        last_end, shown = end, words
        for line, its_words in zip(lines, words, strict=True):
            if (found := _VOICE.match(line[1])) and found[1] != voice:
                voice, new = found[1], 0
                prose.end_block()
            if new <= line.start() or any(word.start() >= new for word in its_words):
                _keep_speech(prose, text, max(new, line.start()), line)
    if times:
        yield Document(text, read_from=ReadFrom(times=times), layout=prose.layout)


def _words(text: str, line: re.Match[str]) -> list[re.Match[str]]:
    return [found for found in _WORD.finditer(text, *line.span(1)) if found[1]]


def _end_of_repeat(before: list[list[re.Match[str]]], now: list[list[re.Match[str]]]) -> int:
    """Where a cue's new words begin. A rolling caption repeats the last lines of the one before."""
    words = [word for line in now for word in line]
    for first in range(max(len(before) - _MOST_ROLLING_LINES, 0), len(before)):
        old = [word[0] for line in before[first:] for word in line]
        if old and old == [word[0] for word in words[: len(old)]]:
            return words[len(old) - 1].end()
    return 0


def _cues(source: Source, text: str) -> Iterator[tuple[float, float, list[re.Match[str]]]]:
    """The times and lines of each cue that has words."""
    is_webvtt = text.lstrip().startswith("WEBVTT")
    lines = list(_LINE.finditer(text))
    timing, spoken = None, list[re.Match[str]]()
    in_aside, after_blank = False, True
    for number, line in enumerate(lines, 1):
        following = lines[number][1] if number < len(lines) else ""
        if not line[1].strip():
            in_aside = False
        elif found := _TIMING.match(line[1]):
            if timing and spoken:
                yield *_seconds(timing), spoken
            timing, spoken, in_aside = found, [], False
        elif in_aside or (is_webvtt and after_blank and _WEBVTT_ASIDE.match(line[1])):
            in_aside = True
        elif _MEANT_AS_TIMING.match(line[1], 0, 100):
            raise source.error(number, "a cue's times must be as in 00:01:02,500 --> 00:01:04,000")
        elif "->" in following and (
            line[1].strip(" \t\ufeff").isdigit() or (after_blank and _TIMING.match(following))
        ):
            pass  # The next cue's number or name.
        elif timing:
            spoken.append(line)
        else:
            raise source.error(
                number, "text before any cue; if this is plain text, give --from text"
            )
        after_blank = not line[1].strip()
    if timing and spoken:
        yield *_seconds(timing), spoken


def _seconds(timing: re.Match[str]) -> tuple[float, float]:
    start, end = (
        float(f"{int(hours) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction}")
        for hours, minutes, seconds, fraction in (timing.groups("0")[:4], timing.groups("0")[4:])
    )
    return start, end


def _keep_speech(prose: Prose, text: str, position: int, line: re.Match[str]) -> None:
    """Keep the rest of a line and its newline, less markup. A dash before any word is a turn."""
    has_words = False
    for found in _MARKUP.finditer(text, position, line.end(1)):
        has_words = has_words or bool(text[position : found.start()].strip())
        if found["turn"] and has_words:
            continue
        if has_words:
            prose.keep(position, found.start())
        if found["turn"]:
            prose.end_block()
        position = found.end()
    if has_words or text[position : line.end()].strip():
        prose.keep(position, line.end())
