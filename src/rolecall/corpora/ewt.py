"""The English Web Treebank: PropBank's roles joined with Universal Dependencies' words."""

from pathlib import Path, PurePosixPath

from rolecall.corpora import factuality
from rolecall.corpora.archives import DECOMP, PROPBANK, UD_EWT
from rolecall.corpora.corpus import SPLITS, Corpus
from rolecall.corpora.skeletons import Rows, blocks, read_skeleton
from rolecall.document import Document, Sentence, Token
from rolecall.errors import InputError
from rolecall.formats.corpora.conll12 import read_labels
from rolecall.syntax.dependencies import depths, span_head


def build(folder: Path | None) -> Corpus:
    propbank = PROPBANK.read(folder, r"docs/evaluation/ewt\.\w+\.txt|data/google/ewt/.*\.gold_skel")
    treebank = UD_EWT.read(folder, r"not-to-release/sources/.*\.conllu")
    corpus, scores = Corpus(), {}
    if DECOMP.is_at_hand(folder):
        scores = factuality.read_scores(folder)
    else:
        corpus.losses["archives of factuality labels, not found"].append(DECOMP.url)
    for split in SPLITS:
        listing = propbank.get(f"docs/evaluation/ewt.{split}.txt")
        if listing is None:
            raise InputError(f"the {PROPBANK.name} archive has no list of {split} documents")
        for entry in listing.split():
            path = PurePosixPath(entry.removesuffix(".conllu"))
            genre = path.parts[0]
            name = f"{genre}/{path.stem}"
            skeleton = propbank.get(f"data/google/ewt/{path}.gold_skel")
            words = treebank.get(f"not-to-release/sources/{genre}/{path.name}.conllu")
            if skeleton is None:
                corpus.losses["documents with no skeleton"].append(name)
            elif words is None:
                corpus.losses["documents with no words"].append(name)
            elif len(rows := read_skeleton(skeleton)) != len(sentences := blocks(words)):
                corpus.losses["documents whose sentence counts differ"].append(name)
            else:
                document = _join(name, rows, sentences, scores, corpus)
                document.extra["genre"] = genre
                if document.sentences:
                    corpus.splits[split].append(document)
    return corpus


def _join(
    name: str,
    skeleton: list[Rows],
    treebank: list[list[str]],
    scores: factuality.Scores,
    corpus: Corpus,
) -> Document:
    document = Document("", id=name)
    for number, (rows, lines) in enumerate(zip(skeleton, treebank, strict=True), 1):
        words = [cells for line in lines if (cells := line.split("\t"))[0].isdigit()]
        if len(words) != len(rows):
            corpus.losses["sentences whose token counts differ"].append(f"{name} #{number}")
            continue
        if document.text:
            document.text += "\n\n" if any(line.startswith("# newpar") for line in lines) else " "
        start = len(document.text)
        document.text += _comment(lines, "text")
        try:
            sentence = Sentence(start, len(document.text), _align(document.text, start, words))
            read_labels(document.text, sentence, rows)
            depth = depths(sentence.tokens)
        except InputError as error:
            raise InputError(f"{name}, sentence {number}: {error}") from None
        for frame in sentence.frames:
            for argument in frame.arguments:
                argument.head = span_head(sentence.tokens, depth, *argument.tokens)
        # The judgements were made on an older release, so a few of their places have shifted.
        verbs = {f.predicate.index: f for f in sentence.frames}
        for index, judgement in scores.get(_comment(lines, "sent_id"), {}).items():
            if index in verbs and words[index][3] in ("VERB", "AUX"):
                verbs[index].predicate.factuality = judgement.of(verbs[index], sentence)
            else:
                corpus.losses["factuality labels on no verb"].append(f"{name} #{number}")
        document.sentences.append(sentence)
    return document


def _comment(lines: list[str], key: str) -> str:
    opening = f"# {key} = "
    return next((line.removeprefix(opening) for line in lines if line.startswith(opening)), "")


def _align(text: str, position: int, words: Rows) -> list[Token]:
    tokens = []
    for _, form, lemma, _, _, _, head, relation, *_ in words:
        start = text.find(form, position)
        if start < 0 or text[position:start].strip():
            raise InputError(f"{form!r} is not next in the sentence's text")
        position = start + len(form)
        # The treebank gives "_" as the lemma of a word's stray second half.
        known_lemma = None if lemma == "_" != form else lemma
        tokens.append(Token(form, start, position, known_lemma, None, int(head) - 1, relation))
    return tokens
