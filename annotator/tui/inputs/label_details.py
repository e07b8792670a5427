"""The hint and the training examples of the label in focus, under a long list."""

from collections.abc import Sequence

from annotator.core.spec import Label
from annotator.i18n.texts import Texts
from annotator.labelling import wording
from annotator.tui.inputs.base import Question
from annotator.tui.toolkit.typeset import Line, Piece, clipped, cut_short, wrapped

_HINT_LINES = 2


def height_of_details(question: Question, labels: Sequence[Label]) -> int:
    """The same for every label, so that nothing moves with the focus."""
    examples = min(max(map(len, question.examples.values()), default=0), wording.MOST_EXAMPLES)
    if any(label.hint for label in labels):
        return _HINT_LINES + examples
    return 1 + examples if examples else 0


def details(say: Texts, question: Question, label: Label, width: int, height: int) -> list[Line]:
    texts = wording.example_texts(say, question.layout.task, question.examples.get(label.value, ()))
    name = [Piece(say.label(label), "accent strong"), Piece(f"  {say.wording(label.hint)}")]
    hint = cut_short(wrapped(name, width, [Piece("▶ ", "key")]), max(height - len(texts), 1), width)
    examples = [clipped([Piece(f"  {say('example')}", "faint"), Piece(text)], width) for text in texts]
    return (hint + examples)[:height]
