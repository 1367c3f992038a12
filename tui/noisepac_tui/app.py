"""The app: the keys that work everywhere, the palette, and which screens open first."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from noisepac_tui.screens.base import Page

DARK, LIGHT = "textual-dark", "textual-light"


class NoisepacApp(App[None]):
    TITLE = "noisepac"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1", "help", "Help", tooltip="Explain this screen and its keys"),
        Binding("q", "quit", "Quit", tooltip="Quit"),
        Binding("d", "toggle_dark", tooltip="Switch between the dark and the light theme"),
        Binding("ctrl+s", "save_screen", tooltip="Save the screen as an SVG file in the current folder"),
        Binding("ctrl+p", "command_palette", "Commands", priority=True, tooltip="Search the commands"),
    ]

    def __init__(self, screens: Sequence[Screen[Any]], light: bool = False) -> None:
        """The last of `screens` is on top, and going back reaches the others."""
        super().__init__()
        self._first_screens = screens
        self.theme = LIGHT if light else DARK

    def get_default_screen(self) -> Screen[Any]:
        return self._first_screens[0]

    def on_mount(self) -> None:
        for screen in self._first_screens[1:]:
            self.push_screen(screen)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for command in screen.commands() if isinstance(screen, Page) else ():
            if command.action != "app.command_palette":
                run = partial(self.run_action, command.action, screen)
                yield SystemCommand(command.meaning, f"key: {command.key}", run)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "help" or (isinstance(self.screen, Page) and bool(self.screen.explanation))

    def action_help(self) -> None:
        from noisepac_tui.screens.help import help_screen

        if isinstance(self.screen, Page):
            self.push_screen(help_screen(self.screen.explanation, self.screen.commands()))

    def action_save_screen(self) -> None:
        file = next(path for i in count(1) if not (path := Path(f"noisepac-{i}.svg")).exists())
        try:
            file.write_text(self.export_screenshot(simplify=True), encoding="utf-8")
        except OSError as error:
            self.notify(f"The screen could not be saved: {error}", severity="error", markup=False)
        else:
            self.notify(f"Saved {file.resolve()}", markup=False)
