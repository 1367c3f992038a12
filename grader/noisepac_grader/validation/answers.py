"""The staff's known answers: solutions, other right answers, starters and mistakes."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from noisepac_grader.errors import BadInput
from noisepac_grader.exercise import Exercise

Kind = Literal["solution", "variant", "starter", "mistake"]


class Edit(msgspec.Struct, forbid_unknown_fields=True):
    """An answer written as changes to the solution. A comment above it says what it stands for."""

    replace: list[tuple[str, str]] = []
    body: str = ""  # takes the place of the body of the solution's last function
    hint: str = ""  # words that the feedback must contain
    earns_nothing: bool = False


@dataclass(frozen=True)
class KnownAnswer:
    exercise: Exercise
    kind: Kind
    name: str
    source: str
    hint: str = ""
    earns_nothing: bool = False

    @property
    def is_right(self) -> bool:
        return self.kind in ("solution", "variant")


def known_answers(exercise: Exercise, staff: Path | None) -> Iterator[KnownAnswer]:
    """An outside exercise keeps them in its own folder; the built-in ones, in the staff folder."""
    name, home = exercise.folder.name, staff or exercise.folder.parent.parent
    if (own := exercise.folder / "solution.py").is_file():
        file, variants, mistakes = own, exercise.folder / "variants", exercise.folder / "mistakes"
    else:
        file, variants, mistakes = (
            home / f"solutions/{name}.py",
            home / "variants" / name,
            home / "mistakes" / name,
        )
    if not file.is_file():
        raise BadInput(
            f"{exercise.id} has no solution: there is neither {own} nor {file}. "
            "For built-in exercises, give the checkout's assignments folder with --staff"
        )
    solution = file.read_text(encoding="utf-8-sig")
    yield KnownAnswer(exercise, "solution", "solution", solution)
    yield from _in_folder(exercise, "variant", variants, solution)
    yield KnownAnswer(exercise, "starter", "starter", exercise.starter, earns_nothing=True)
    yield from _in_folder(exercise, "mistake", mistakes, solution)


def _in_folder(exercise: Exercise, kind: Kind, folder: Path, solution: str) -> Iterator[KnownAnswer]:
    for file in sorted(folder.glob("*.py")):
        yield KnownAnswer(exercise, kind, file.stem, file.read_text(encoding="utf-8-sig"))
    for file in sorted(folder.glob("*.toml")):
        try:
            for name, edit in msgspec.toml.decode(file.read_text("utf-8-sig"), type=dict[str, Edit]).items():
                yield KnownAnswer(
                    exercise, kind, name, _edited(solution, name, edit), edit.hint, edit.earns_nothing
                )
        except (ValueError, SyntaxError) as error:
            raise BadInput(f"{file}: {error}") from error


def _edited(source: str, name: str, edit: Edit) -> str:
    if edit.body:
        last = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)][-1]
        kept = source.splitlines()[: last.body[0].lineno - 1]
        source = "\n".join([*kept, *(f"    {line}" for line in edit.body.splitlines()), ""])
    for old, new in edit.replace:
        if source.count(old) != 1:
            raise ValueError(f"[{name}] replaces {old!r}, which the solution has {source.count(old)} times")
        source = source.replace(old, new)
    ast.parse(source, name)  # a typo must not pass for a mistake that was caught
    return source
