"""A small file in each layout of each corpus format, and reading and writing in memory."""

import io
from pathlib import Path

from rolecall.formats import registry
from rolecall.source import Source, stop


def tabbed(text):
    lines = (line if line[:1] == "#" else line.replace(" ", "\t") for line in text.split("\n"))
    return "\n".join(lines)


SAMPLES = {
    "conll05 props": "- (A0*A0)\npick (V*)\n- (A1*\n- *A1)\n- (C-V*)\n\n-\n\n",
    "conll05 words": """Kim NNP (S1(S(NP*) (PER*) - - (A0*)
picked VBD (VP* * 04 pick (V*)
# # (NP* * - - (A1*
5 CD *) * - - *)
up RP *))) * - - (C-V*)

""",
    "conll09": tabbed("""1 Kim Kim kim NNP NN Case=N _ 2 2 SBJ SBJ _ _ A0|AM-TMP
2 picked pick pick VBD VBD _ _ 0 0 ROOT ROOT Y pick.04 -
3 it it it PRP PRP _ _ 2 1 OBJ OBJ _ _ A1

"""),
    "conll12 ontonotes": """#begin document (bc/cnn/00/a); part 000
bc/cnn/00/a 0 0 Kim NNP (TOP(S(NP*) - - - Ann (PERSON) (ARG0*) (7)
bc/cnn/00/a 0 1 picked VBD (VP* pick 04 2 Ann * (V*) -
bc/cnn/00/a 0 2 fruit NN (NP*)))) fruit - 1 Ann * (ARG1*) -

#end document
#begin document (bc/cnn/00/a); part 001
bc/cnn/00/a 1 0 Oh UH (TOP*) - - - Ann * -

#end document
""",
    "conll12 propbank": """google/ewt/email/a 0 0 Kim NNP (TOP(S(NP*) - - (ARG0*)
google/ewt/email/a 0 1 picked VBD (VP* pick pick.04 (V*)
google/ewt/email/a 0 2 it PRP (NP*)))) - - (ARG1*)

""",
    "conllu english": tabbed("""# sent_id = a
# text = Kim's picked it
1-2 Kim's _ _ _ _ _ _ _ _ _ _
1 Kim Kim PROPN NNP _ 3 nsubj 3:nsubj _ _ ARG0
2 's have AUX VBZ _ 3 aux _ _ _ _
3 picked pick VERB VBN Tense=Past 0 root _ Note=x pick.04 V
3.1 did do VERB VBD _ _ _ 3:conj _\t\t
4 it it PRON PRP _ 3 obj _ _ _ ARG1

1 Oh oh INTJ UH _ 0 root 0:root _ _\t

"""),
    "conllu universal": tabbed("""# sentence-text: 好
1 好 好 ADJ JJ _ 0 root _ _

1 Kim Kim PROPN NE _ 2 nsubj _ _ A0
2 pflückt pflücken VERB VVFIN _ 0 root Y pick.04 _
3-4 im _ _ _ _ _ _ _ _ _
3 in in ADP APPR _ 4 case _ _ _
4 dem der PRON PDS _ 2 obl _ _ A1

"""),
    "conllu-plus": tabbed("""\
# global.columns = ID FORM UPOS HEAD DEPREL X:NOTE UP:PRED UP:ARGHEADS UP:ARGSPANS
# sent_id = a
1 Kim PROPN 2 nsubj Note=x _ _ _
2 picked VERB 0 root _ pick.04 A0:1|A1:4 A0:1-1|A1:3-4
3-4 im _ _ _ _ _ _ _
3 in ADP 4 case _ _ _ _
4 dem PRON 2 obl _ _ _ _

# sent_id = b
1 Oh INTJ 0 root _ _ _ _

"""),
    "bio columns": """# A note
Kim\tB-ARG0\tO
picked\tB-V\tO
New York\tB-ARG1\tO
#\tI-ARG1\tO

""",
    "bio lines": """1 Kim picked it and left ||| B-ARG0 B-V B-ARG1 O O
Kim picked it and left\tB-ARG0 O O O B-V
""",
    "bio json": '{"id": 1, "words": ["I", "got", "it"], "tags": ["B-ARG0", "B-V", "B-ARG1"]}\n',
}


def read(text, form, on_error=stop, encoding=None):
    """`form` may have a layout after it, as the samples' names do."""
    data = text if isinstance(text, bytes) else text.encode()
    source = Source(Path("sample"), encoding, on_error=on_error, data=data)
    return list(registry.READERS[form.split()[0]](source))


def write(documents, form, losses=None):
    stream = io.BytesIO()
    registry.WRITERS[form.split()[0]](
        documents, stream, [].append if losses is None else losses.append
    )
    return stream.getvalue().decode()


def outline(documents):
    return [
        [(f.predicate.index, [(a.role, a.tokens) for a in f.arguments]) for f in sentence.frames]
        for document in documents
        for sentence in document.sentences
    ]


def words(documents):
    return [sentence.words for document in documents for sentence in document.sentences]
