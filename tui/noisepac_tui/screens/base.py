"""What every screen has: the roles' colours, a title bar, and a footer with the keys that apply."""

from collections.abc import Container
from typing import ClassVar, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen

from noisepac_tui.drawing.spans import Line, Span, apart, fitted, length, line, muted, strong
from noisepac_tui.widgets.pane import Pane

Result = TypeVar("Result")
ROLES = "muted strong good bad secret learned marked key rule keyword string"
_ALWAYS_SHOWN = ("app.help", "app.quit", "back")
_LAST = ("app.toggle_dark", "app.save_screen", "app.command_palette", "app.help", "app.quit")
_KEY_NAMES = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "question_mark": "?",
    "plus": "+",
    "minus": "-",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
}
BACK = Binding("escape", "back", "Back", tooltip="Go back")
FORM_MOVES = [
    Binding(
        "down", "app.focus_next", "Field", key_display="↑↓", priority=True, tooltip="Move between the fields"
    ),
    Binding("up", "app.focus_previous", priority=True),
]


class Command(NamedTuple):
    key: str
    label: str  # in the footer; empty to stay out of it
    meaning: str  # in the help and the palette
    action: str


class Page(Screen[Result]):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"role--{role}" for role in ROLES.split()}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012
    heading = ""
    explanation = ""  # opens the help

    def body(self) -> ComposeResult:
        yield from ()

    def subheading(self) -> Span:
        return Span("")

    def compose(self) -> ComposeResult:
        yield Pane(self._title_bar, "title")
        yield from self.body()
        yield Pane(self._footer, "keys")

    def on_mount(self) -> None:
        self._panes = list(self.query(Pane))

    def on_descendant_focus(self) -> None:
        self.repaint()

    def repaint(self, skip: Container[str | None] = ()) -> None:
        for pane in self._panes:
            if pane.id not in skip:
                pane.repaint()

    def commands(self) -> list[Command]:
        """The keys that do something now. A binding with no tooltip is another spelling of one with."""
        found: dict[str, Command] = {}
        for node, binding, enabled, _ in self.active_bindings.values():
            if enabled and binding.tooltip and (node is self or node is self.app):
                action = f"app.{binding.action}" if node is self.app else binding.action
                key = binding.key_display or _KEY_NAMES.get(binding.key, binding.key)
                if action not in found or found[action].key.startswith("ctrl"):
                    found[action] = Command(key, binding.description, binding.tooltip, action)
        return sorted(
            found.values(), key=lambda command: command.action in _LAST and 1 + _LAST.index(command.action)
        )

    def action_back(self) -> None:
        self.dismiss()

    def _title_bar(self, width: int, height: int) -> list[Line]:
        name = line(muted("noisepac"), *([muted(" › "), strong(self.heading)] if self.heading else []))
        return [fitted([*name, Span("   "), self.subheading()], width)]

    def _footer(self, width: int, height: int) -> list[Line]:
        """As many keys as fit, in the order of the bindings. Help, which lists them all, always fits."""
        commands = [command for command in self.commands() if command.label]
        fixed = [span for each in commands if each.action in _ALWAYS_SHOWN for span in _button(each)]
        shown: Line = []
        for command in commands:
            if command.action not in _ALWAYS_SHOWN:
                if length(shown + _button(command) + fixed) >= width:
                    break
                shown += _button(command)
        return [apart(shown, fixed, width)]


def _button(command: Command) -> Line:
    return [Span(f" {command.key}", "key", command.action), Span(f" {command.label} ", "", command.action)]
