"""Packs the running noisepac as a wheel, with no build tool and no network."""

import base64
import csv
import hashlib
import importlib.metadata
import importlib.util
import io
import tomllib
from pathlib import Path
from typing import NamedTuple

import noisepac
from noisepac_grader.release.archive import Files, zipped
from noisepac_grader.release.selection import package_files

_STEM = f"noisepac-{noisepac.__version__}"
WHEEL = f"{_STEM}-py3-none-any.whl"
_PACKAGES = ("noisepac", "noisepac_grader", "noisepac_assignments", "noisepac_tui")


class _Project(NamedTuple):
    python: str
    requirements: list[str]
    entry_points: dict[str, dict[str, str]]


def wheel_contents() -> Files:
    files = {}
    for package in _PACKAGES:
        spec = importlib.util.find_spec(package)
        assert spec and spec.origin
        for name, file in package_files(Path(spec.origin).parent).items():
            files[f"{package}/{name}"] = file.read_bytes()
    return files


def packed_wheel(contents: Files) -> bytes:
    project = _project_in_checkout() or _installed_project()
    metadata = [
        "Metadata-Version: 2.1",
        "Name: noisepac",
        f"Version: {noisepac.__version__}",
        f"Requires-Python: {project.python}",
        *(f"Requires-Dist: {each}" for each in project.requirements),
    ]
    entry_points = [
        line
        for group, entries in sorted(project.entry_points.items())
        for line in (f"[{group}]", *(f"{name} = {target}" for name, target in sorted(entries.items())))
    ]
    wheel = ["Wheel-Version: 1.0", "Generator: noisepac", "Root-Is-Purelib: true", "Tag: py3-none-any"]
    texts = {"METADATA": metadata, "WHEEL": wheel, "entry_points.txt": entry_points}
    files = contents | {
        f"{_STEM}.dist-info/{name}": "\n".join([*lines, ""]).encode() for name, lines in texts.items()
    }
    record = f"{_STEM}.dist-info/RECORD"
    return zipped(files | {record: _record(files, record)})


def _record(files: Files, own_name: str) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        table.writerow([name, f"sha256={digest}", len(content)])
    table.writerow([own_name, "", ""])
    return text.getvalue().encode()


def _project_in_checkout() -> _Project | None:
    """An editable install keeps the dependencies of the day it was made, so pyproject.toml comes first."""
    home = Path(noisepac.__file__).parents[1]
    file = home.with_name("pyproject.toml")
    if home.name != "reference" or not file.is_file():
        return None
    project = tomllib.loads(file.read_text(encoding="utf-8"))["project"]
    entry_points = {"console_scripts": project["scripts"], **project["entry-points"]}
    return _Project(project["requires-python"], sorted(project["dependencies"]), entry_points)


def _installed_project() -> _Project:
    installed = importlib.metadata.distribution("noisepac")
    entry_points: dict[str, dict[str, str]] = {}
    for entry in installed.entry_points:
        entry_points.setdefault(entry.group, {})[entry.name] = entry.value
    requirements = sorted(each for each in installed.requires or [] if "extra ==" not in each)
    return _Project(installed.metadata["Requires-Python"], requirements, entry_points)
