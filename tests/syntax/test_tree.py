from helpers import annotated

from rolecall.document import ROOT
from rolecall.syntax.tree import Tree


def tree_of(text, heads, relations):
    tokens = annotated(text).sentences[0].tokens
    for token, head, relation in zip(tokens, heads, relations.split(), strict=True):
        token.head, token.relation = head, relation
    return Tree(tokens)


def test_questions_to_a_tree():
    tree = tree_of(
        "Lee sold the mill , and a barn .",
        [1, ROOT, 3, 1, 7, 7, 7, 3, 1],
        "nsubj root det obj punct cc det conj punct",
    )
    assert (tree.subject(1), tree.child(1, "obj"), tree.child(1, "obl")) == (0, 3, None)
    assert (tree.conjuncts(3), list(tree.ancestors(6))) == ([3, 7], [7, 3, 1])
    assert (tree.span(3), tree.span(7), tree.span(1)) == ((2, 8), (5, 8), (0, 8))
    assert tree.head_of(4, 8) == 7
    assert tree.match(2, {"the", "the mill", "the mill race"}) == 2


def test_a_cycle_is_cut():
    tree = tree_of("a b c", [1, 2, 1], "dep dep dep")
    assert sorted(tree.top_down) == [0, 1, 2]
    assert all(len(list(tree.ancestors(index))) < 3 for index in range(3))
