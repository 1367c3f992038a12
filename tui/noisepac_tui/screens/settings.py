"""A form for the settings. It gives back the lesson or game made anew, or says what is wrong."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from noisepac import ParameterError
from noisepac_grader.text import plain
from noisepac_tui.drawing.spans import Line, paragraphs
from noisepac_tui.screens.base import BACK, FORM_MOVES, Page
from noisepac_tui.setups.settings import FIELDS
from noisepac_tui.setups.setup import Setup
from noisepac_tui.widgets.field import field
from noisepac_tui.widgets.pane import Pane

Chosen = TypeVar("Chosen", bound=Setup)


class SettingsScreen(Page[Chosen]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "apply", "Run", priority=True, tooltip="Start again with these settings"),
        *FORM_MOVES,
        BACK,
    ]
    explanation = (
        "Change any of the settings and press enter. Each is also a command-line option of that name."
    )

    def __init__(self, setup: Chosen) -> None:
        super().__init__()
        self._setup = setup
        self.heading = f"{setup.name} › settings"
        self.problem = ""

    def body(self) -> ComposeResult:
        with Vertical(id="form"):
            for name in self._setup.uses:
                symbol = FIELDS[name].symbol
                label = name if symbol.lower() == name else f"{name} {symbol}"
                value = str(getattr(self._setup.settings, name))
                yield field(name, label, value, FIELDS[name].meaning, self._setup.choices(name))
        yield Pane(self._advise, "advice")

    def _texts(self) -> dict[str, str]:
        return {box.id or "": box.value for box in self.query(Input)}

    def on_input_changed(self) -> None:
        self.problem = ""
        self.repaint()

    def action_apply(self) -> None:
        try:
            self.dismiss(type(self._setup)(self._setup.settings.changed(self._texts())))
        except ParameterError as error:
            self.problem = plain(str(error))
            self.repaint()

    def _advise(self, width: int, height: int) -> list[Line]:
        name = (self.focused and self.focused.id) or ""
        if self.problem:
            lines = paragraphs(f"✗ {self.problem}", width, "bad")
        else:
            lines = paragraphs(self._setup.advice(name), width)
        command = plain(self._setup.command_line(self._texts()))
        return [
            *lines,
            [],
            *paragraphs("To open it like this again:", width, "muted"),
            *paragraphs(command, width, "learned"),
        ]
