"""`rolecall explain`."""

from typing import Annotated, Protocol, runtime_checkable

import typer

from rolecall.document import Argument, Frame, Sentence
from rolecall.errors import ModelError
from rolecall.labeler import load
from rolecall.source import check_is_text
from rolecall.views.terminal import printable


@runtime_checkable
class _Explaining(Protocol):
    def explain(
        self, sentence: Sentence, frame: Frame, argument: Argument
    ) -> tuple[str, list[tuple[str, float]]]:
        """An argument's rival label, and how far each feature favours its own over that one."""


def explain(
    text: Annotated[str, typer.Argument(help="The text to label.")],
    model: Annotated[str, typer.Option("--model", "-m", help="A model of the features system.")],
    most: Annotated[int, typer.Option(min=1, help="How many features for each argument.")] = 5,
) -> None:
    """Show which features decided each label of the feature-based system."""
    check_is_text(text, "the text")
    labeler = load(model, entities=False)
    if not isinstance(annotator := labeler.engine.annotator, _Explaining):
        raise ModelError(f"{model} has no features to show; `rolecall train features` makes one")
    for sentence in labeler(text).sentences:
        for frame in sentence.frames:
            print(printable(frame.predicate.text))
            for argument in frame.arguments:
                rival, margins = annotator.explain(sentence, frame, argument)
                print(printable(f"  {argument.role}, rather than {rival}: {argument.text}"))
                for feature, margin in margins[:most]:
                    print(f"    {margin:+6.2f}  {printable(feature)}")
