import os
import stat
import zipfile

import pytest
from tests.grader.submission.handing_in import (
    GOOD,
    STARTER,
    WRONG,
    notebook,
    result,
    result_of,
    submit,
    write,
    zipped,
)

from noisepac_grader.errors import Unreadable
from noisepac_grader.submission import Missing, archives, read_files, read_submission, watched_stamp

JUNK = {
    "__MACOSX/._hw.py": b"\0\5\26\7",
    ".ipynb_checkpoints/hw-checkpoint.py": WRONG,
    "env/pyvenv.cfg": "",
    "env/bin/tool.py": WRONG,
    "lib/site-packages/other.py": WRONG,
    "kit/noisepac/__init__.py": "",
    "kit/noisepac/algorithms.py": WRONG,
    ".git/hooks/hook.py": WRONG,
    "__pycache__/hw.cpython-311.pyc": b"\0",
    "._hw.py": b"\0\5\26\7",
}


@pytest.mark.parametrize("form", ["folder", "zip", "mapping"])
def test_junk_is_left_out_and_named(tmp_path, form):
    files = {"hw.py": GOOD, **JUNK}
    if form == "mapping":
        submission = submit(files)
    else:
        write(tmp_path, files if form == "folder" else {"hw.ZIP": zipped(files)})
        submission = read_submission(tmp_path if form == "folder" else tmp_path / "hw.ZIP")
    assert list(submission.files) == ["hw.py"]
    assert result_of(submission) == 42
    assert [note.split()[1] for note in submission.notes] == [
        ".ipynb_checkpoints:",
        "__MACOSX:",
        "env:",
        "kit/noisepac:",
        "lib/site-packages:",
    ]


def test_a_clean_submission_has_no_notes():
    assert submit({"hw.py": GOOD, "other.ipynb": notebook("%matplotlib inline"), "a.pdf": b"\0"}).notes == []


@pytest.mark.parametrize(
    "name",
    ["My homework (2).py", "Übung/lösung é.py", "a/b/c/HW.PY", "hw.py.txt", "noisepac/hw.py", "a\\b.py"],
)
def test_any_name_will_do(name):
    assert result({name: GOOD}) == result({"all.zip": zipped({name: GOOD})}) == 42


def test_zips_inside_zips_are_opened_to_a_limit():
    files = {"hw.py": GOOD}
    for _ in range(archives.MAX_ZIP_DEPTH):
        files = {"inner.zip": zipped(files)}
    assert result(files) == 42
    with pytest.raises(Unreadable, match="nested more than"):
        submit({"outer.zip": zipped(files)})


def test_a_utf8_name_without_its_flag_keeps_its_accents():
    content = zipped({"XX.py": GOOD}).replace(b"XX.py", "é.py".encode())
    assert list(submit({"a.zip": content}).files) == ["a.zip/é.py"]


@pytest.mark.parametrize("name", ["../x.py", "/x.py", "a/../../x.py", "C:\\x.py", "..\\x.py"])
def test_a_path_that_leads_out_is_refused(name):
    with pytest.raises(Unreadable, match="leads outside"):
        submit({"a.zip": zipped({"hw.py": GOOD, name: ""})})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "found nothing"),
        ({"hw.pdf": "x"}, "found only hw.pdf"),
        ({"a.zip": "not a zip"}, "a.zip cannot be opened"),
        ({"a.zip": zipped({"hw.py": GOOD}, zipfile.ZIP_STORED).replace(b"2 * x", b"3 * x")}, "damaged"),
        ({"a.zip": zipped({"hw.py": GOOD}, zipfile.ZIP_BZIP2)}, "unusual method"),
        ({"hw.py": GOOD, "hw.py/x": ""}, "both a file and a folder"),
        ({"a/" * 30 + "hw.py": GOOD}, "folders deep"),
        ({"a" * 300 + ".py": GOOD}, "too long"),
        ({f"{number}.py": "" for number in range(archives.MAX_FILES + 1)}, "more than 2,000 files"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(files, cause):
    with pytest.raises(Unreadable, match=cause):
        submit(files)


def test_a_damaged_zip_of_data_does_not_cost_the_answer_beside_it():
    submission = submit({"hw.py": GOOD, "data.zip": "not a zip"})
    assert result_of(submission) == 42
    assert "data.zip cannot be opened" in submission.notes[0]


def test_a_zip_of_data_stays_packed():
    assert list(submit({"hw.py": GOOD, "data.zip": zipped({"a.csv": "1"})}).files) == ["data.zip", "hw.py"]


def test_a_starter_beside_an_archive_that_we_cannot_open_is_not_graded(tmp_path):
    with pytest.raises(Unreadable, match=r"work\.rar was not opened"):
        read_submission(write(tmp_path, {"hw.py": STARTER, "work.rar": "Rar!"}))


def test_work_inside_its_own_environment_is_read(tmp_path):
    files = {"hw/pyvenv.cfg": "", "hw/hw.py": GOOD, "hw/lib/site-packages/other.py": WRONG}
    assert result(files) == result_of(read_submission(write(tmp_path, files))) == 42


def test_sizes_are_limited(monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 1_000)
    monkeypatch.setattr(archives, "MAX_TOTAL_BYTES", 3_000)
    with pytest.raises(Unreadable, match="limit for one file"):
        submit({"a.zip": zipped({"hw.py": "#" * 1_001})})
    with pytest.raises(Unreadable, match="once unpacked"):
        submit({"a.zip": zipped({f"{number}.py": "#" * 900 for number in range(4)})})
    with_video = submit({"a.zip": zipped({"hw.py": GOOD, "talk.mp4": "x" * 5_000})})
    assert "talk.mp4: larger than" in with_video.notes[0]


def test_a_member_that_understates_its_size_is_refused():
    size = (100_000).to_bytes(4, "little")
    content = zipped({"hw.py": "#" * 100_000}).replace(size, (10).to_bytes(4, "little"))
    with pytest.raises(Unreadable, match="damaged"):
        submit({"a.zip": content})


def test_links_and_pipes_are_not_followed(tmp_path):
    write(tmp_path, {"hw/hw.py": GOOD, "private/other.py": WRONG})
    (tmp_path / "hw/linked.py").symlink_to(tmp_path / "private/other.py")
    (tmp_path / "hw/linked").symlink_to(tmp_path / "private")
    os.mkfifo(tmp_path / "hw/pipe.py")
    files, notes = read_files(tmp_path / "hw")
    assert list(files) == ["hw.py"]
    assert len(notes) == 3


def test_a_link_in_a_zip_is_skipped(tmp_path):
    link = zipfile.ZipInfo("linked.py")
    link.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(link, "../private.py")
    assert read_files(tmp_path / "a.zip") == ({}, ["Skipped linked.py: a link."])


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(Unreadable, match=r"gone\.py does not exist"):
        read_submission(tmp_path / "gone.py")


def test_the_digest_follows_names_and_contents_only():
    digest = submit({"a.py": "1", "b.py": "2"}).digest
    assert submit({"b.py": "2", "a.py": "1", ".git/HEAD": "x"}).digest == digest
    others = [{"a.py": "1", "c.py": "2"}, {"a.py": "12", "b.py": ""}, {"a.py": "1"}]
    assert digest not in [submit(files).digest for files in others]


def test_a_single_file_brings_only_what_its_code_names(tmp_path, monkeypatch):
    code = "import utils\nfrom lib.maths import one\ndef answer(x): return x * utils.two() * one\n"
    needed = {
        "hw.ipynb": notebook(code, "open('../outside.txt'); open('.hidden'); open('linked.txt'); '.'; 'lib'"),
        "utils (1).py": f"{WRONG}def two(): return int(open('data/two.txt').read())",
        "data/two.txt": "2",
        "lib/__init__.py": "",
        "lib/maths.py": "from .base import one",
        "lib/base.py": "one = 1",
    }
    others = {"old.py": WRONG, "data/tax.txt": "", "lib/unused.py": "", ".hidden": "", "../outside.txt": ""}
    folder = write(tmp_path / "Downloads", needed | others)
    (folder / "linked.txt").symlink_to(tmp_path / "outside.txt")
    monkeypatch.chdir(folder)
    submission = read_submission(folder / "hw.ipynb")
    assert submission.files.keys() == needed.keys()
    assert result_of(submission) == 42


def test_a_single_file_is_never_answered_by_its_neighbour(tmp_path):
    write(tmp_path, {"hw.py": f"import other\n{STARTER}", "other.py": GOOD})
    with pytest.raises(Missing, match="untouched starter"):
        result_of(read_submission(tmp_path / "hw.py"))


def test_a_single_file_may_import_its_answer(tmp_path):
    write(tmp_path, {"hw.ipynb": notebook("%run work.py"), "work.py": GOOD})
    assert result_of(read_submission(tmp_path / "hw.ipynb")) == 42


@pytest.mark.parametrize("watched", ["hw.py", "."])
def test_the_stamp_follows_the_files_that_matter(tmp_path, watched):
    write(tmp_path, {"hw.py": f"import utils\n{GOOD}", "utils.py": ""})
    before = watched_stamp(tmp_path / watched)
    write(tmp_path, {".hw.py.swp": "x", "__pycache__/utils.pyc": "x"})
    assert watched_stamp(tmp_path / watched) == before
    write(tmp_path, {"utils.py": "x = 1"})
    changed = watched_stamp(tmp_path / watched)
    (tmp_path / "hw.py").unlink()
    assert len({before, changed, watched_stamp(tmp_path / watched)}) == 3
