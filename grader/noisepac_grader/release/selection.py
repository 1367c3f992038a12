"""Which files may leave the staff's hands. A file stays behind unless something needs it."""

import ast
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from noisepac_grader.exercise import PUBLIC_FILES, STAFF_FILES

_CLUTTER = re.compile(r"[.#~].*|.*~|__pycache__|.*\.(pyc|bak|orig|rej|sw[a-p]|tmp)", re.IGNORECASE)
_PACKAGE_SUFFIXES = (".py", ".typed", ".md", ".toml", ".html", ".tcss", ".sh")
_NAME_OR_PATTERN = re.compile(r"[^*?\[]+|.*\.\w+")  # a bare * would match everything


def files_under(folder: Path) -> dict[str, Path]:
    """By relative name, without hidden files, bytecode and editors' backups."""
    found = {}
    for entry in sorted(folder.iterdir()):
        if _CLUTTER.fullmatch(entry.name):
            continue
        if entry.is_file():
            found[entry.name] = entry
        elif entry.is_dir():
            found |= {f"{entry.name}/{name}": file for name, file in files_under(entry).items()}
    return found


def is_for_staff(name: str) -> bool:
    parts = PurePosixPath(name.lower()).parts
    return any(part in STAFF_FILES or "solution" in part or ".ipynb" in part for part in parts)


def exercise_files(folder: Path) -> dict[str, Path]:
    """The public files, the modules that the checks import, and the data that any of those names."""
    others = {name: file for name, file in files_under(folder).items() if not is_for_staff(name)}
    chosen = {name: folder / name for name in PUBLIC_FILES}
    unread = [folder / "checks.py"]
    modules, texts = {"__init__"}, set[str]()
    while unread:
        tree = ast.parse(unread.pop().read_bytes())
        modules.update(_imported_names(tree))
        texts.update(_path_parts(tree))
        for name, file in others.items():
            if name not in chosen and _is_needed(PurePosixPath(name), modules, texts):
                chosen[name] = file
                unread += [file] if file.suffix == ".py" else []
    return chosen


def package_files(root: Path) -> dict[str, Path]:
    """One of our own packages, which in a checkout may have gathered somebody's drafts."""
    exercises = [
        file.parent for file in sorted(root.glob("*/checks.py")) if file.with_name("starter.py").exists()
    ]
    chosen = {
        name: file
        for name, file in files_under(root).items()
        if file.suffix in _PACKAGE_SUFFIXES
        and not is_for_staff(name)
        and not any(file.is_relative_to(folder) for folder in exercises)
    }
    for folder in exercises:
        chosen |= {f"{folder.name}/{name}": file for name, file in exercise_files(folder).items()}
    return chosen


def _is_needed(path: PurePosixPath, modules: set[str], texts: set[str]) -> bool:
    if path.suffix == ".py":
        is_imported = path.stem in modules and set(path.parent.parts) <= modules | texts
        return is_imported or path.name in texts
    in_named_folder = all(part in texts for part in path.parent.parts[:1])
    is_named = any(fnmatchcase(path.name, text) for text in texts)
    # A folder's name alone brings all the data in it, since the checks may list it.
    return in_named_folder and (is_named or len(path.parts) > 1)


def _imported_names(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            yield from node.name.split(".")
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module or "").split(".")


def _path_parts(tree: ast.Module) -> Iterator[str]:
    """Every string that could name a file or a folder, with * for each gap in an f-string."""
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            text = "".join(str(each.value) if isinstance(each, ast.Constant) else "*" for each in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            text = node.value
        else:
            continue
        yield from filter(_NAME_OR_PATTERN.fullmatch, re.split(r"[/\\]", text))
