"""The terminal's view of entities and of marked-up text."""

import io

from helpers import annotated

import rolecall
from rolecall.document import Entity
from rolecall.views import pretty


def shown(*documents):
    pretty.write(documents, stream := io.BytesIO())
    return stream.getvalue().decode()


def test_a_pronoun_is_named_and_entities_are_listed():
    frames = (1, "say.01", ("ARG0", 0, 1)), (3, "pay.01", ("ARG0", 2, 3), ("ARG2", 4, 5))
    document = annotated("Norvale said it paid Kim", *frames)
    document.entities = [
        Entity("Norvale", "organization", [[0, 7], [13, 15]]),
        Entity("Kim", "person", [[21, 24]]),
    ]
    view = shown(document)
    assert view.count("(= ") == view.count("it (= Norvale)") == 1
    assert view.endswith("Entities\n  Norvale  organization, 2 mentions\n    Norvale · it\n\n")


def test_no_markdown_is_shown(labeler, tmp_path):
    text = "# The *plan*\n\n> **Lee** Ash paints [the doors](http://a.test) with `oil`. He _won_.\n"
    (path := tmp_path / "plan.md").write_text(text)
    (document,) = labeler.pipe(rolecall.read(path))
    start, pronoun = text.index("Lee"), text.index("He")
    document.entities = [Entity("Lee Ash", "person", [[start, start + 9], [pronoun, pronoun + 2]])]
    view = shown(document)
    assert "Lee Ash paints the doors with oil." in view
    assert "Lee Ash · He" in view
    assert not set(view) & set("#*[]`_>")
