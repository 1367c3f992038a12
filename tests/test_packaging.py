"""The project's wheel and sdist, and the wheel that `release` packs: all the product, and no answers."""

import base64
import csv
import email
import hashlib
import os
import shutil
import tarfile
from configparser import ConfigParser
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from tests.commands import write
from tests.grader.release.staff import holding, opened

from noisepac_grader.release.wheel import packed_wheel, wheel_contents

ROOT = Path(__file__).parents[1]
HOMES = ("reference", "grader", "assignments", "tui")
MARKER = "PLANTED-MARKER"
PLANTED = [
    *(f"assignments/{name}/planted.py" for name in ("solutions", "variants/erm", "mistakes/erm")),
    *("grades/secret.txt", "release/staff-only/secret.txt", "course-secret.txt", "tests/test_planted.py"),
    *(f"assignments/noisepac_assignments/erm/{name}" for name in ("solution.py", "try.ipynb", "starter.py~")),
    "assignments/noisepac_assignments/erm/__pycache__/solution.cpython-311.pyc",
]


def build(builder, source, out):
    return Path(next(builder(str(source)).build(directory=str(out), versions=["standard"])))


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    copy = tmp_path_factory.mktemp("checkout")
    for name in HOMES:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in filter(os.path.isfile, ROOT.iterdir()):
        shutil.copy(file, copy)
    return write(copy, dict.fromkeys(PLANTED, f"# {MARKER}\n"))


@pytest.fixture(scope="module")
def packages(checkout, tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    with tarfile.open(build(SdistBuilder, checkout, out)) as archive:
        sdist = {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}
    for name, content in sdist.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    return {
        "sdist": sdist,
        "wheel": opened(build(WheelBuilder, checkout, out).read_bytes()),
        "wheel from the sdist": opened(build(WheelBuilder, next(out.glob("*/")), out).read_bytes()),
        "released wheel": opened(packed_wheel(wheel_contents())),
    }


def described(files, name):
    return next(content for path, content in files.items() if path.endswith(f".dist-info/{name}")).decode()


@pytest.mark.parametrize("kind", ["sdist", "wheel", "wheel from the sdist", "released wheel"])
def test_no_answer_or_secret_is_packed(packages, kind):
    everything = {kind: b"".join(b"".join(packages[kind].values()).split())}
    assert not holding(everything, MARKER)
    staff = [
        file
        for name in ("solutions", "variants", "mistakes")
        for file in (ROOT / "assignments" / name).rglob("*")
        if file.suffix in (".py", ".toml")
    ]
    assert len(staff) >= 12
    assert [file for file in staff if b"".join(file.read_bytes().split()) in everything[kind]] == []


@pytest.mark.parametrize("kind", ["wheel", "wheel from the sdist", "released wheel"])
def test_every_module_and_data_file_is_packed(checkout, packages, kind):
    expected = {
        file.relative_to(package.parent).as_posix()
        for package in checkout.glob("*/noisepac*/")
        for file in package.rglob("*")
        if file.is_file() and file.relative_to(checkout).as_posix() not in PLANTED
    }
    assert {name for name in packages[kind] if ".dist-info/" not in name} == expected
    for ending in (
        "handout.md",
        "primer.md",
        "values.toml",
        "feedback.html",
        ".tcss",
        "setup.sh",
        "py.typed",
    ):
        assert any(name.endswith(ending) for name in expected)


def test_the_released_wheel_declares_what_the_built_one_does(packages):
    def declared(files):
        metadata = email.message_from_string(described(files, "METADATA"))
        needs = {each for each in metadata.get_all("Requires-Dist") if "extra" not in each}
        entry_points = ConfigParser()
        entry_points.read_string(described(files, "entry_points.txt"))
        return [metadata[key] for key in ("Name", "Version", "Requires-Python")], needs, entry_points

    assert declared(packages["released wheel"]) == declared(packages["wheel"])


def test_the_released_wheel_records_its_files(packages):
    files = packages["released wheel"]
    *rows, last = csv.reader(described(files, "RECORD").splitlines())
    assert {row[0] for row in [*rows, last]} == set(files)
    for name, digest, size in rows:
        assert (
            base64.urlsafe_b64decode(f"{digest.removeprefix('sha256=')}=")
            == hashlib.sha256(files[name]).digest()
        )
        assert int(size) == len(files[name])
