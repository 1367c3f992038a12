"""The stepper on the vertex cover lesson, whose vertices can be toggled."""

from dataclasses import replace
from typing import ClassVar, cast

from textual.binding import Binding, BindingType

from noisepac_tui.lessons.vertex_cover import VertexCover
from noisepac_tui.screens.lesson import LessonScreen
from noisepac_tui.setups.instances import RANDOM


class GraphScreen(LessonScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "0", "toggle_vertex(0)", "Toggle", key_display="0-9", tooltip="Put a vertex in T or take it out"
        ),
        *(Binding(str(vertex), f"toggle_vertex({vertex})") for vertex in range(1, 10)),
        *LessonScreen.BINDINGS,
        Binding("tab", "point(1)", "Point", tooltip="Point at the next vertex"),
        Binding("shift+tab", "point(-1)"),
        Binding("x", "toggle_pointed", "Toggle it", tooltip="Toggle the vertex that is pointed at"),
    ]

    @property
    def graph(self) -> VertexCover:
        return cast(VertexCover, self.lesson)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "toggle_pointed":
            return self.graph.cursor is not None
        return super().check_action(action, parameters)

    def action_toggle_vertex(self, vertex: int) -> None:
        if vertex < self.graph.settings.n:
            self.graph.toggle(vertex, self.player.view)
            self.repaint()

    def action_again(self) -> None:
        """Another seed means another graph."""
        self.rerun(VertexCover(replace(self.graph.settings.with_next_seed(), edges=RANDOM)))

    def action_point(self, by: int) -> None:
        graph = self.graph
        graph.cursor = 0 if graph.cursor is None else (graph.cursor + by) % graph.settings.n
        self.repaint()

    def action_toggle_pointed(self) -> None:
        self.action_toggle_vertex(self.graph.cursor or 0)
