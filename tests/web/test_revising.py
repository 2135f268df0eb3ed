"""Editing the text of opened files, and correcting links, as the server does them."""

from browsing import with_entities

from rolecall.document import Document, ReadFrom
from rolecall.layout import Block, Layout
from rolecall.web.links import relinked
from rolecall.web.moving import excerpt
from rolecall.web.revising import revised, unlabelled


def report(labeler):
    """Two pages, between which the reader passed over a footer."""
    text = "Mia sold\nbikes. Kim left.\nPage 1 of 2\nLee ran. Zoe swam."
    second = text.index("Lee")
    layout = Layout([Block(0, text.index("\nPage"), "join"), Block(second, len(text))])
    origin = ReadFrom("a.pdf", [(0, 1), (second, 2)])
    return labeler(Document(text, id=7, read_from=origin, layout=layout))


def relabelled(labeler, documents, text):
    return list(labeler.pipe(revised(list(map(unlabelled, documents)), text, labeler.engine)))


def test_an_edited_text_keeps_its_pages_and_what_was_passed_over(labeler):
    old = report(labeler)
    text = "Ann sang. " + old.text.replace("bikes", "cars").replace("Lee ran", "Lee jumped")
    (new,) = relabelled(labeler, [old], text)
    assert (new.text, new.id, new.read_from.file) == (text, 7, "a.pdf")
    assert [" ".join(s.words) for s in new.sentences] == [
        *("Ann sang .", "Mia sold cars .", "Kim left .", "Lee jumped .", "Zoe swam .")
    ]
    assert [frame.page for frame in new.frames] == [1, 1, 1, 2, 2]


def test_each_edit_goes_to_its_own_record_and_another_text_to_none(labeler):
    texts = ["Mia sold it.", "Kim left.", "Lee ran."]
    old = list(labeler.pipe({"id": n, "text": text} for n, text in enumerate(texts)))
    new = relabelled(labeler, old, "Mia sold it. Ann sang.\n\nZoe swam. Kim left.")
    assert [(d.id, d.text) for d in new] == [
        (0, "Mia sold it. Ann sang."),
        (1, "Zoe swam. Kim left."),
    ]
    assert [(d.id, d.text) for d in relabelled(labeler, old, "Go home.")] == [(None, "Go home.")]


def test_an_excerpt_keeps_pages_and_names(labeler):
    whole = with_entities(report(labeler), ("Mia", "person", "Mia", "Zoe"), ("Kim", None, "Kim"))
    part, _ = excerpt(whole, whole.sentences[2:])
    assert (part.text, part.read_from.pages) == ("Lee ran. Zoe swam.", [(0, 2)])
    assert [(entity.name, entity.mentions) for entity in part.entities] == [("Mia", [[9, 12]])]
    assert Document.from_dict(part.to_dict()).frames[1].predicate.start == 13


def test_a_description_takes_its_pronouns_along_unless_they_were_corrected():
    chains = ("Acme", "organization", "Acme"), ("the firm", None, "The firm", "it", "its")
    document = with_entities(Document("Acme won. The firm said it met its goal."), *chains)
    entities = relinked(document, [(10, 18, "Acme"), (31, 34, "Borex")]).entities
    assert [(e.name, e.mentions) for e in entities] == [
        ("Acme", [[0, 4], [10, 18], [24, 26]]),
        ("Borex", [[31, 34]]),
    ]
