"""A collection: writing it, following a folder, a question to a million events, and memory.

The documents are EWT's training sentences. The million events are those of one labelled story,
stored again and again about 5,000 companies.
"""

import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median

from commands import write_documents
from harness import measure, report, start, training_texts

import rolecall
from rolecall.collection.entry import Entry, entry_of
from rolecall.collection.writing import writing

_STORY = (
    "Orlo Foods bought a mill from Ann Lee for $5 million in June 2030. The deal surprised the "
    "town, and the council asked for a report. Ann Lee said that Orlo Foods did not pay the tax. "
    "Orlo Foods must hire twenty workers by 4 March 2031. "
) * 10
_SYLLABLES = "ba be bo da de do ka ke ko la le lo ma me mo na ne no".split()
_COMPANIES = ["".join(parts).title() for parts in product(_SYLLABLES, repeat=3)][:5000]


def stories(events: int) -> Iterator[Entry]:
    story = entry_of(rolecall.load()(_STORY))

    def renamed(row: object, name: str) -> list[object]:
        assert isinstance(row, tuple)
        return [
            cell.replace("Orlo", name).replace("orlo", name.lower()) if type(cell) is str else cell
            for cell in row
        ]

    for number in range(-(-events // len(story.rows["events"]))):
        name = _COMPANIES[number % len(_COMPANIES)]
        rows = {table: [renamed(row, name) for row in rows] for table, rows in story.rows.items()}
        yield Entry(renamed(story.document, name), rows)


def write_small_files(folder: Path, texts: list[str], count: int) -> Path:
    folder.mkdir()
    for number in range(count):
        (folder / f"{number:06}.txt").write_text(texts[number % len(texts)], "utf-8")
    return folder


def main() -> None:
    arguments = start(__doc__, ("writing", "following", "asking"))
    texts, tiny = training_texts(arguments.archives), arguments.tiny
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if "writing" in arguments.only:
            folder, ratios = write_documents(scratch / "documents", texts), []
            for turn in range(1 if tiny else 3):
                records = measure("label", folder, "-q", "-o", scratch / "facts.jsonl")
                stored = measure("label", folder, "-q", "-o", scratch / f"{turn}.db")
                ratios.append(stored.seconds / records.seconds)
            report("Writing a collection, against JSON Lines", f"{median(ratios) - 1:+.0%} time")
        if "following" in arguments.only:
            for count in (2, 20) if tiny else (1000, 10_000):
                folder = write_small_files(scratch / str(count), texts, count)
                command = "label", folder, "-q", "-o", scratch / f"{count} files.db"
                report(f"Memory, {count:,} files", f"{measure(*command).megabytes:,.0f} MB")
            report(f"A second run, {count:,} files", f"{measure(*command).seconds:.1f} s")
        if "asking" in arguments.only:
            events = 100 if tiny else 1_000_000
            with writing(path := scratch / "events.db", {}) as writer:
                writer.follow([])
                writer.wants(None)
                for entry in stories(events):
                    writer.add(None, entry)
                writer.finish(None)
            report(f"Size, {events:,} events", f"{path.stat().st_size / 1e6:,.0f} MB")
            for option, value in (
                ("--who", f"{_COMPANIES[0]} Foods"),
                ("--who", "Ann Lee"),
                ("--who", "Nobody Known"),
                ("--duty", "must"),
                ("--since", "2031"),
                ("--lemma", "buy"),
            ):
                seconds = measure("convert", path, option, value).first_output
                report(f"First rows of {option} {value}", f"{seconds:.2f} s")


if __name__ == "__main__":
    main()
