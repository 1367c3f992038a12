"""One line of a form: a name, a box to type in, and a hint."""

from collections.abc import Sequence

from textual.containers import Horizontal
from textual.suggester import SuggestFromList
from textual.widgets import Input, Static


def field(
    id: str, name: str, value: str, hint: str, choices: Sequence[str] = (), example: str = ""
) -> Horizontal:
    return Horizontal(
        Static(name, classes="name", markup=False),
        Input(
            value,
            placeholder=example,
            id=id,
            compact=True,
            suggester=SuggestFromList(choices) if choices else None,
        ),
        Static(hint, classes="hint", markup=False),
        classes="field",
    )
