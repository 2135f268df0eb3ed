"""Sentence ends, broken words and other languages. In the examples, ¦ marks a sentence's start."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolecall.document import Document, check_document
from rolecall.lang.languages import ENGLISH, language_named
from rolecall.layout import NEWLINES, Block, Layout
from rolecall.text.broken import as_read, whole_word

STOPS = [
    "It rained. ¦We left! ¦Why? ¦nobody knows.",
    "Dr. Lee met J. Smith at 5 p.m. on Jan. 3.",
    "They moved to the U.S. ¦Then they left.",
    "We met at 5 p.m. Monday and left at 9 p.m. ¦Rain fell.",
    'It is owned by Acme Inc. ¦"We are glad," she said.',
    'She said, "Go." ¦He went. ¦"Why?" she asked.',
    "1. Open the lid. ¦2. Pour. ¦iv. Stir.",
    "Well... maybe not. :) ¦Bye",
    "Well... I did. ¦It was poor... ¦I left.",
    "we sold the boat. ¦the buyer paid cash. ¦nobody came.",
    "I fed the cat. ¦then i left.",
    "Take vitamin C. ¦Doctors say so.",
    "We thanked Ann. ¦Peter left.",
    "They blamed the Fed. ¦Markets fell.",
    "It happened in Oslo. ¦12 people saw it.",
    "Yahoo! Finance reported it.",
    "The film Mamma Mia! opened in Jan. ¦Ann saw it. 😀 ¦Bo did not.",
    "Heat it to 350 °F. ¦Bake it as in Eq. (3) on Main St. ¦It is 9 ft. ¦Snow fell on Ft. Worth.",
    # Footnote marks
    "The mill closed in 1931.[4] ¦The town bought it later.[5]",
    "The king fled.[3][4] ¦Rebels took the palace.",
    "The king fled. [3] ¦Rebels came.[citation needed] ¦They stayed.[2]:14 ¦So.[a] ¦End.",
    "The drug lowers blood pressure.12 ¦Doctors like it.3,4 ¦It sells (well).5–7 ¦Good.",
    "The port opened in spring.[^1] ¦Trade grew.¹² ¦He said “no.”3 ¦She left.† ¦End.",
    "It was seen at E18.5 (Fig. 4) and in version 2.5 Beta.",
    # Citations
    "The court followed Hale v. Dunn, 412 F. Supp. 2d 88 (S.D.N.Y. 2005), and dismissed the claim.",
    "The defendant moved under Fed. R. Civ. P. 12(b)(6) to dismiss.",
    "The judge cited Abel v. Marsh, 130 S. Ct. 900, at the hearing.",
    "The President signed Pub. L. No. 110-20, 121 Stat. 75, in May.",
    "We agree. ¦See Orr v. Nat'l Mut. Ins. Co., 512 So. 2d 9, 11 (Fla. Dist. Ct. App. 1987). "
    "¦Id. at 12. ¦Id. ¦Plaintiff erred.",
    "Review is de novo. ¦Roe v. Dep't of Educ., 88 Cal.App.4th 1, 101 L.Ed.2d 7, cert. denied, "
    "5 U.S. 9 (1999). ¦Cf. Fed.R.Evid. 401.",
    "It arose under Cal. Penal Code § 187 and Mass. Gen. Laws ch. 93A, § 2. ¦We affirm.",
    "See Tex. Fam. Code Ann. § 6.001; 42 U.S.C. § 1983 et seq. ¦The claim fails.",
    'It bars "any suit . . . Congress names." ¦(Emphasis added.) ¦We agree.',
    'It bars "any suit." (emphasis added). ¦See id. § 4. ¦We agree.[*] ¦So does he.',
    "See Amalg. Life Co. v. Natl. Fid. & Guar. Assn., 1 Vet. App. 49, 53 (1990). ¦We agree.",
    "We relied on Hale v. Dunn. ¦Hale, 1 U.S. at 4. ¦So held Roe. ¦Mapp v. Ohio came later.",
    "It burned. ¦Tr. 44. ¦He ran. ¦(Def.'s Mem. Supp. Summ. J. 4.) ¦Dkt. No. 7. ¦Defs.' Br. 2.",
    "She sold it in June. ¦Pl.'s Opp'n 7. ¦Lee Decl., Ex. B. ¦Jones agreed.",
    "It is law. ¦U.S. Const. amend. IV. ¦Cal. Const. art. I, § 13. ¦S. 2, 2d Sess. (1986).",
    "Cut 1 in. cubes under Md.Code Ann. § 7 in the U.K. ¦Nobody came.",
    "Det. Ruiz sold U.S. Pat. No. 5 in the U.S. ¦Plaintiff objected.",
    'He wrote that it "is void . . . ." ¦Smith disagreed.',
    'See Lee, 1 F.3d at 4 ("It is late. We stop.") (citing Poe). ¦So do we.',
    "It appeared in J. Biol. Chem. 12:3 and in 90 Harv. L. Rev. 489 last year.",
    # Speech tags
    '"Where is the ladder?" Marta asked.',
    "“Is it far?” Priya whispered. ¦“No!” Old Tom quickly replied. ¦“Why?” I asked.",
    '"Stop!" Mrs. Okafor said, and the bus stopped.',
    '"Stop!" ¦Marta ran. ¦"Why?" ¦He asked again. ¦"Go!" ¦Lee said nothing.',
    # Abbreviations
    "She joined the Dept. of Agric. and Fish. last year.",
    "The pt. denied chest pain.",
    "Add 2 tbsp. of oil, 1 tsp. salt and a pkg. frozen peas.",
    "The avg. delay rose, and the max. speed fell by 3 min. per lap.",
    "We grew E. coli and Bacillus spp. in broth.",
    "They opened a shop in Salem, Ore. on Monday.",
    "He quoted the verse (Rom. 5:3) and Matt. 6:1 and sat down.",
    "Send the form to K. Obi and review Fig. B first.",
    "The asst. manager and the acct. exec. met the Assoc. Prof. today.",
]
LINES = [
    "One newline\ndoes not end it.",
    "A title\n\n¦A paragraph\n \n¦Another\n\n¦The last",
    "Before you leave:\n¦- Lock the shed\n¦- Feed the hens\n¦- Water the beans",
    "1. Open the lid\n¦2. Remove the filter\n¦3. Rinse the tray",
    "• Managed a team of six\n¦• cut costs by a third\n¦•Launched two products",
    "The tenant must:\n¦(a) pay the rent;\n¦(b) clean the windows; and\n¦(c) insure the flat.",
    "Steps\n¦a) mix the flour with the\n   water\n¦b) bake\n  ¦* slowly\n  ¦* twice",
    "•\nA bullet above its item\n¦•\nAnother",
    "Ann: I sent the draft\n¦Bo: I read it yesterday\n¦Ann: good",
    "[10:02] ann: sent it\n¦[10:03] bo: thanks\n¦<cy> me too",
    "From: Ann Lee\n¦To: Bo\n¦Subject: the lease\n¦Dear Bo,\n¦I signed it.\n¦Thanks,\n¦Ann",
    "Mayor opens new hospital\n¦By Jane Smith\n¦The mayor opened a hospital on Monday.",
    "Council approves the harbour wall after a long and bitter debate\n¦Work starts in May.",
    "# Title\n¦text follows\n¦-----\n¦more text",
    "called the bank about the loan\n¦sent the invoice\n¦booked flights\n¦paid rent",
    "She gave the letter to\nMaria.",
    "The board praised\nMaria Lopez.",
    "The new plan\n¦Maria Lopez said that it would never work.",
    "Ownership of Content, the Right to Post, and the Licences You Grant\n"
    "¦Customers keep all that they post, and they give us only the right to\nshow it.",
    "We wrapped these lines at a width of exactly sixty letters\nand none of them had any room "
    "left for the word that went\nafter it, so that a line that stops a little short of the\n"
    "margin is a heading.\n¦Policies in relation to slavery and child labour\n¦Acme has none.",
    "Ann LEE, Appellant,\nv.\nBo TAN, Appellee.",
    "Why the bridge fell and what the engineers who built it knew about it\n"
    "¦The bridge opened in 1940 and fell four months later in a wind of forty\nmiles an hour.",
    "The committee that met on Tuesday evening in the old town hall praised\n"
    "Maria Lopez for her work on the harbour wall and then approved the\nbudget.",
    "The committee that met on Tuesday evening in the old town hall praised\nMaria Lopez.",
    "The mill had been losing money for years when it finally closed in\n"
    "1931. ¦The town, which had long wanted it for a school or a library\n"
    "- nobody could agree which - bought it from the widow of the late\nJ. Smith.",
    "We protect your rights in two steps, which are to (1) copyright it, and\n(2) license it.",
    "THE SOFTWARE COMES WITH NO WARRANTY OF ANY\nKIND, AND THE MAKER IS NOT LIABLE FOR ANY\nLOSS.",
    "The first paragraph is wrapped at a width of some fifty\nletters, and it ends here.\n"
    "¦A heading\n¦The second paragraph follows it with no blank line at\nall.",
    "Bo wrote:\n> ¦I signed the lease for the flat on the second floor\n> yesterday\n¦Good news",
    "> > ¦Did you sign\n> > it\n> ¦Yes\n>\n> ¦Twice",
    "> 5 mg is too much.",
]

LISTS = [
    "1. Drain the tank ¦2. Close the valve",
    "1.) Drain the tank ¦2.) Close the valve ¦3.) Wait",
    "1.) Drain the tank. ¦2.) Close the valve.",
    "1) Drain the tank ¦2) Close the valve",
    "a. Drain the tank ¦b. Close the valve ¦c. Wait",
    "a. drain the tank ¦b. close the valve",
    "(a) Drain the tank ¦(b) Close the valve",
    "i. Drain it ¦ii. Close it ¦iii. Wait",
    "A. Drain it ¦B. Close it ¦C. Wait",
    "• 9. Drain the tank ¦• 10. Close the valve",
    "⁃9. Drain the tank ¦⁃10. Close the valve",
    "Do this: ¦1. Drain the tank. ¦It is full ¦2. Close the valve",
    "1. Add 2. ¦Rest. ¦2. Go on.",
    "1.) Drain the tank\n¦2.) Close the valve",
    "Lee must: a. pay the rent, b. keep it clean and c. leave in May.",
    "Lee must: (a) pay the rent (b) keep it clean.",
    "1. Set the dial to 2. ¦Wait a minute.",
    "1. See Table 2. ¦It has the sizes.",
    "1. Mix parts 1 and 2. ¦Wait.",
    "He scored 1. ¦She scored 2. ¦They left.",
    "A. Brown met B. Green there.",
]


def sentences(text, **options):
    return [text[sentence.start : sentence.end] for sentence in ENGLISH.segment(text, **options)]


def words(text, layout=None):
    return [sentence.words for sentence in ENGLISH.segment(text, layout)]


def check(marked):
    parts = [part.rstrip("> \r\n") for part in marked.split("¦")]
    assert sentences(marked.replace("¦", "")) == list(filter(None, parts))


@pytest.mark.parametrize("marked", STOPS + LINES + LISTS)
def test_sentences(marked):
    for line_end in ("\n", "\r\n", "\r", " \n"):
        check(marked.replace("\n", line_end))


@pytest.mark.parametrize("width", [40, 60, 72, 100])
def test_wrapping_moves_no_sentence_end(width):
    text = " ".join(marked for marked in STOPS[1:] if marked[0].isupper()).replace("¦", "")
    wrapped = textwrap.fill(text, width, break_on_hyphens=False)
    assert [found.replace("\n", " ") for found in sentences(wrapped)] == sentences(text)


@pytest.mark.parametrize(
    "turn", ["\n\n  2\n<PAGE>   3\n\n", "\n\n- 2 -\n\n", "\r\n\r\nPage 2 of 9\r\n", "\n\n2\n\n\f"]
)
def test_a_sentence_goes_on_past_a_pages_number(turn):
    text = f"Neither Lee, his officers,{turn}agents or staff shall tell."
    (sentence,) = ENGLISH.segment(text)
    assert as_read(text, sentence.tokens) == text.replace(turn, " ")
    assert sentences(f"It ends here.{turn}The next begins.")[0] == "It ends here."


def test_a_running_head_is_passed_over_too():
    text = "Lee must not" + " tell the\n\n<PAGE>\n\nCONFIDENTIAL\n\npress or" * 3 + " Bo."
    assert words(text) == [("Lee must not" + " tell the press or" * 3 + " Bo .").split()]


def test_a_number_on_a_line_of_its_own_is_kept():
    assert ["42"] in words("The total is\n\n42\n\nand rising.")


def test_newlines_overrides_the_layout():
    text = "Jobs:\n- lock the\nshed\n\nDone"
    assert sentences(text) == ["Jobs:", "- lock the\nshed", "Done"]
    assert sentences(text, newlines="break") == ["Jobs:", "- lock the", "shed", "Done"]
    assert sentences(text, newlines="join") == ["Jobs:\n- lock the\nshed", "Done"]
    joined = Layout([Block(0, len(text), "join")])
    assert len(sentences(text, layout=joined)) == 2
    assert len(sentences(text, layout=joined, newlines="break")) == 4


def test_a_layout_has_blocks_skips_and_literals():
    text = "code **Bo** don&#39;t run `a.b. C`&nbsp;un*fit*. Next one"
    skips = [(5, 7), (9, 11), (26, 27), (33, 34), (42, 43), (46, 47)]
    layout = Layout([Block(5, 53), Block(54, 57)], skips, [(27, 33)])
    assert words(text, layout) == [
        ["Bo", "do", "n&#39;t", "run", "a.b. C", "un", "fit", "."],
        ["Next"],
        ["one"],
    ]
    assert words(text, Layout([])) == []


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("ap-\nproved", "approved"),
        ("dis-\r\n  approved", "disapproved"),
        ("> in-\n> stalled", "installed"),
        ("co\u00ad\nworker", "coworker"),
        ("Washing-\nton", "Washington"),
        ("TERMI-\nNATED", "TERMINATED"),
        ("phospho-\nrylated", "phosphorylated"),
        ("could-\nn't", "could n't"),
        ("well-\nknown", "well - known"),
        ("Seattle-\nbased", "Seattle - based"),
        ("Anglo-\nSaxon", "Anglo - Saxon"),
        ("pre-\nand post-war", "pre - and post-war"),
        ("1914-\n18", "1914 - 18"),
    ],
)
def test_broken_words(text, read):
    (found,) = words(text)
    assert " ".join(map(whole_word, found)) == read


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("paid² $250¹ or $5³ in 1999¹˒²", "paid ² $ 250 ¹ or $ 5 ³ in 1999 ¹˒²"),
        ("10⁶ t, 5 km² and 2×10⁻³ of CO₂", "10⁶ t , 5 km² and 2 × 10⁻³ of CO₂"),
        ("$250<sup>1</sup> for 10<SUP>-12</SUP> t", "$ 250 ¹ for 10⁻¹² t"),
    ],
)
def test_a_power_is_one_token_and_a_footnotes_mark_is_its_own(text, read):
    (found,) = words(text)
    assert " ".join(map(whole_word, found)) == read
    assert len(words(f"{text}.¹˒² The fee rose.<sup>3</sup> It fell.")) == 3


def test_text_as_it_reads():
    text = "> A well-\n> known firm ap-\n> proved R&amp;D."
    (sentence,) = ENGLISH.segment(text)
    assert as_read(text, sentence.tokens) == "A well-known firm approved R&D."


@pytest.mark.parametrize(
    ("text", "predicate", "lemma", "roles"),
    [
        ("> The supplier finally signed\n> the deal.", "signed", "sign", {"ARG1": "the deal"}),
    ],
)
def test_the_model_reads_whole_words(labeler, text, predicate, lemma, roles):
    (frame,) = (frame for frame in labeler(text).frames if frame.predicate.text == predicate)
    assert frame.predicate.lemma == lemma
    assert {a.role: a.text for a in frame.arguments}.items() >= roles.items()


PARTS = [*"aZ1 .'’-@/:\n\r\">*([])é\u0301\u00ad🎉", "ap-\n", "proved", "&amp;", "- ", "Id.", "n't"]
PARTS += ["1. ", " 2. ", "²", "<sup>12</sup>", "猫", "。", "»", "\ud83d"]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=40).map("".join) | st.text()


@given(TEXTS, st.sampled_from(NEWLINES), st.sampled_from(["en", "de", "fr", "zh"]))
def test_tokens_slice_the_text_and_lose_no_visible_character(text, newlines, code):
    found = language_named(code).segment(text, newlines=newlines)
    check_document(Document(text, found))
    rest = list(text)
    for token in (token for sentence in found for token in sentence.tokens):
        assert token.text and None not in rest[token.start : token.end]
        rest[token.start : token.end] = [None] * len(token.text)
    # Besides the marks of a reply, only a break between two tokens is passed over.
    assert all(c in " >-" for c in rest if c and c.isprintable())


@given(TEXTS, st.lists(st.integers(0, 60), max_size=8).map(sorted))
def test_no_token_starts_in_a_skip(text, edges):
    edges = [min(edge, len(text)) for edge in edges]
    skips = list(zip(edges[::2], edges[1::2], strict=False))
    found = ENGLISH.segment(text, Layout([Block(0, len(text))], skips))
    check_document(Document(text, found))
    starts = [token.start for sentence in found for token in sentence.tokens]
    assert not any(first <= start < stop for start in starts for first, stop in skips)
