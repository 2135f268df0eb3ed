"""Which language a document is in, and the sentences and tokens of other languages."""

import textwrap

import pytest

from rolecall.document import Document, document_of_words
from rolecall.formats.documents import markdown
from rolecall.lang.languages import ENGLISH, MULTILINGUAL, language_named, passed_over

GERMAN = "Der Vorstand hat den Vertrag nicht unterschrieben. "
FOREIGN = {
    "Der Vorstand genehmigte den Haushalt.": "de",
    "Marie a vendu son vélo hier.": "fr",
    "El banco no vende la casa porque el precio es muy bajo.": "es",
    "Het bestuur heeft het contract niet getekend.": "nl",
    "Kissa söi kalan eilen illalla.": "fi",
    "Hội đồng đã không ký hợp đồng.": "vi",
    "Кошка съела рыбу вчера вечером.": "ru",
    "猫が魚を食べた。": "ja",
    "董事会没有批准合同。": "zh",
    "لم يوافق المجلس على العقد.": "ar",
    f"{GERMAN * 8}He said that it was over.": "de",
}
LABELLED = [
    "Juan de la Cruz met Ludwig von Mises.",
    'She said "je ne sais quoi" and then she left the room.',
    "Phosphorylated kinases upregulate the transcription of α and β.",
    "Pt c/o dyspnea, hx afib, rx metoprolol bid prn",
    "lol ok thx",
]


@pytest.mark.parametrize(("text", "code"), FOREIGN.items())
def test_another_language_is_named_and_passed_over(text, code):
    document = ENGLISH.prepare(Document(text))
    assert (document.language, document.sentences) == (code, [])
    assert "--model multilingual" in passed_over(document)
    document = MULTILINGUAL.prepare(Document(text))
    assert {document.language, *(s.language for s in document.sentences)} == {code}
    assert passed_over(document) is None


@pytest.mark.parametrize(
    "text",
    [*LABELLED, "Vielen Dank.", f"{GERMAN * 2}The board did not sign it.", "Mia left. 她走了。"],
)
def test_short_or_mixed_text_is_labelled(text):
    document = ENGLISH.prepare(Document(text))
    assert document.sentences and document.language is None


@pytest.mark.parametrize("text", LABELLED)
def test_english_stays_english_under_a_multilingual_model(text):
    document = MULTILINGUAL.prepare(Document(text))
    assert (document.language, document.sentences) == ("en", ENGLISH.segment(text))


@pytest.mark.parametrize("model", [ENGLISH, MULTILINGUAL])
def test_given_tokens_are_kept_and_get_a_language(model):
    document = model.prepare(document_of_words([GERMAN.split()]))
    assert (document.language, document.sentences[0].words) == ("de", GERMAN.split())
    assert passed_over(model.prepare(Document(" ", language="de"))) is None


@pytest.mark.parametrize(
    ("model", "given", "text", "code"),
    [
        ("en", "go", "The board did not sign it.", "en"),
        ("en-GB", "en-US", "The board did not sign it.", "en-US"),
        ("en", "en", GERMAN, "de"),
        ("mul", "de", "The board did not sign it.", "en"),
        ("mul", "en", GERMAN, "de"),
        ("mul", "gl", "O banco non vende.", "gl"),
        ("de", None, GERMAN, "de"),
        ("de", None, "Marie a vendu son vélo hier soir.", "fr"),
        ("fur", None, "Il consei nol à firmât il contrat.", "fur"),
    ],
)
def test_the_text_comes_before_a_records_own_language(model, given, text, code):
    assert language_named(model).prepare(Document(text, language=given)).language == code


def test_only_what_is_read_shows_the_language():
    text = f"```\n{'print the value of this file ' * 20}\n```\n\n{GERMAN}"
    assert ENGLISH.prepare(Document(text, layout=markdown.layout_of(text))).language == "de"


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        (
            "de",
            "😀 Am 3. Mai kam Dr. Lang bzw. Frau K. Roy im 6. Stock an. ¦Er zahlte 3 Mio. Euro.",
        ),
        ("de", '„Warum?“ fragte sie. ¦Er sagte "nein. ¦Sie ging. ¦Er rief "halt.'),
        ("de", "Aufgaben\n¦- Tür schließen\n¦1. Hühner füttern"),
        ("es", "El Sr. García viajó a EE. UU. en mayo. ¦¿Por qué? ¦Nadie lo sabe."),
        ("fr", "« Pourquoi ? » demanda M. Dupont. ¦« Non. » ¦Elle est partie."),
        ("pl", "Prof. Nowak mieszka przy ul. Długiej. ¦Ma kota."),
        ("zh", "董事会没有批准合同。¦他说：“我们明天签字。”¦好！"),
        ("zh", "通知\n¦董事会昨天在北京召开了会议并且决定不批准这份\n合同。"),
        ("ar", "لم يوافق المجلس. ¦هل باع الدراجة؟ ¦نعم."),
        ("hi", "बोर्ड ने मंज़ूरी नहीं दी। ¦वह चला गया।"),
    ],
)
def test_sentences(code, marked):
    text = marked.replace("¦", "")
    found = [text[s.start : s.end] for s in language_named(code).segment(text)]
    assert found == [part.strip() for part in marked.split("¦")]


def test_wrapped_lines_are_joined():
    text = textwrap.fill(GERMAN * 12, 60)
    assert len(language_named("de").segment(text)) == 12


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("de", "im| Ver-\ntrag| z.B.| 3,5| an| a@b.de|.|¹"),
        ("fr", "Il| n'|a| pas| signé| l’|accord| aujourd'hui|."),
        ("zh", "我们|明天|见|https://a.cn/x|了|。"),
        ("th", "เขา|ขาย|จักรยาน"),
    ],
)
def test_tokens(code, marked):
    (sentence,) = language_named(code).segment(marked.replace("|", ""))
    assert sentence.words == [part.strip() for part in marked.split("|")]
