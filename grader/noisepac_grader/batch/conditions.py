"""A checksum of everything besides the submission that an exercise's marks depend on."""

import hashlib
import hmac
import os
from collections.abc import Collection
from functools import cache
from pathlib import Path

import noisepac
import noisepac_grader
from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.exercise import STAFF_FILES, Exercise, installed_folders
from noisepac_grader.grading import versions

_PRESENTATION = ("batch", "cli", "lms", "reports")


def conditions(exercise: Exercise, seeds: Seeds) -> str:
    limits = float(exercise.points), float(exercise.cpu_seconds), exercise.memory_mb
    files = _files(exercise.folder, leaving_out=("handout.md", *STAFF_FILES))
    facts = exercise.id, limits, files, _shared_code()
    return hmac.digest(seeds.key, repr(facts).encode(), "sha256").hex()[:32]


@cache
def _shared_code() -> str:
    installed = installed_folders().values()
    helpers = [
        _files(root, leaving_out=[folder.name for folder in installed])
        for root in sorted({folder.parent for folder in installed})
    ]
    library = _files(Path(noisepac.__file__).parent)
    grader = _files(Path(noisepac_grader.__file__).parent, leaving_out=_PRESENTATION)
    return repr((library, grader, helpers, sorted(versions().items())))


def _files(root: Path, leaving_out: Collection[str] = ()) -> str:
    digest = hashlib.sha256()
    for entry in sorted(os.scandir(root), key=lambda entry: entry.name):
        if entry.name in (*leaving_out, "__pycache__") or entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            digest.update(repr((entry.name, _files(Path(entry)))).encode())
        elif entry.is_file():
            content = Path(entry).read_bytes()
            digest.update(repr((entry.name, len(content))).encode() + content)
    return digest.hexdigest()
