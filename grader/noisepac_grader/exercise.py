"""An exercise is a folder: handout.md, starter.py and checks.py."""

import ast
import importlib.util
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from noisepac_grader.checks.definition import Check
from noisepac_grader.errors import BadInput

PUBLIC_FILES = ("handout.md", "starter.py", "checks.py")
# Where an outside exercise keeps what students must not get.
STAFF_FILES = ("solution.py", "variants", "mistakes")
DEFAULT_CPU_SECONDS = 10.0
DEFAULT_MEMORY_MB = 1024


@dataclass(frozen=True, eq=False)
class Exercise:
    id: str
    folder: Path
    title: str
    handout: str
    starter: str
    parameters: dict[str, list[str]]  # of each function that the starter asks for
    checks: tuple[Check, ...]
    order: float
    points: float
    cpu_seconds: float  # for each trial
    memory_mb: int = DEFAULT_MEMORY_MB

    @property
    def functions(self) -> tuple[str, ...]:
        return tuple(self.parameters)

    def points_for(self, check: Check) -> float:
        return self.points * check.points / sum(each.points for each in self.checks)


def exercise_id(folder: Path) -> str:
    return folder.name.replace("_", "-")


def installed_roots() -> list[Path]:
    spec = importlib.util.find_spec("noisepac_assignments")
    return [Path(root) for root in (spec and spec.submodule_search_locations) or []]


def installed_folders() -> dict[str, Path]:
    files = sorted(file for root in installed_roots() for file in root.glob("*/checks.py"))
    return {exercise_id(file.parent): file.parent for file in files}


def load_exercise(folder: Path) -> Exercise:
    if missing := [name for name in PUBLIC_FILES if not (folder / name).is_file()]:
        raise BadInput(f"{folder} is not an exercise folder: it has no {' and no '.join(missing)}")
    if not re.fullmatch(r"\w[\w-]*", folder.name):
        raise BadInput(f"{folder}: an exercise folder's name may hold only letters, digits, - and _")
    try:
        handout = (folder / "handout.md").read_text(encoding="utf-8-sig")
        starter = (folder / "starter.py").read_text(encoding="utf-8-sig")
        functions = [node for node in ast.parse(starter).body if isinstance(node, ast.FunctionDef)]
        declared = _run_checks_file(folder / "checks.py")
    except Exception as error:
        raise BadInput(f"the exercise in {folder} does not load: {type(error).__name__}: {error}") from error
    checks = tuple(value for value in declared.values() if isinstance(value, Check))
    if not checks or not functions:
        raise BadInput(f"{folder} needs a function in starter.py and a @check in checks.py")
    return Exercise(
        id=exercise_id(folder),
        folder=folder,
        title=handout.strip().partition("\n")[0].lstrip("# ") or folder.name,
        handout=handout,
        starter=starter,
        parameters={
            f.name: [arg.arg for arg in f.args.args] for f in functions if not f.name.startswith("_")
        },
        checks=checks,
        order=declared.get("ORDER", float("inf")),
        cpu_seconds=declared.get("CPU_SECONDS", DEFAULT_CPU_SECONDS),
        points=sum(check.points for check in checks),
    )


def _run_checks_file(file: Path) -> dict[str, Any]:
    # Not imported: cached bytecode can miss an edit made within the same second.
    spec = importlib.util.spec_from_file_location(f"noisepac_checks_{file.parent.name}", file)
    assert spec
    module = importlib.util.module_from_spec(spec)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return vars(module)
