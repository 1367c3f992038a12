import stat
import zipfile
from contextlib import ExitStack
from datetime import datetime

import pytest
from tests.commands import write
from tests.grader.lms.builders import write_zip

from noisepac_grader.errors import BadInput, Unreadable
from noisepac_grader.lms.downloads.source import open_source, read_entries
from noisepac_grader.lms.downloads.survey import survey


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def download_of(request, tmp_path):
    with ExitStack() as stack:

        def build(files):
            if request.param == "zipped folder":
                files = {f"download/{name}": text for name, text in files.items()} | {
                    "__MACOSX/._download": ""
                }
            pack = write if request.param == "folder" else write_zip
            return survey(stack.enter_context(open_source(pack(tmp_path / "download", files))))

        yield build


def latest(download):
    """Each hand-in's ids, with the files of its last attempt."""
    return {
        each.key: {
            name: text.decode()
            for name, text in read_entries(download.source, each.attempts[-1].entries)[0].items()
        }
        for each in download.hand_ins
    }


def test_a_plain_folder(download_of):
    files = {"ada/src/a.py": "1", "ada/.git/HEAD": "", "b.o.ipynb.json": "2", "cy.py": "3", "cy.pdf": "4"}
    download = download_of(files | {"README.md": "", "roster.csv": "", ".DS_Store": ""})
    assert latest(download) == {
        "ada": {"src/a.py": "1"},
        "b.o": {"b.o.ipynb.json": "2"},
        "cy": {"cy.py": "3", "cy.pdf": "4"},
    }
    assert (download.lms, download.ignored, download.unmatched) == ("folder", ["README.md", "roster.csv"], [])


@pytest.mark.parametrize(
    "names", [["hw_2_2031_ada.py", "hw_2_2031_cy.py"], ["ada_2031_03_04.py", "cy_2031_04_01.py"]]
)
def test_numbers_in_plain_names_do_not_merge_students(download_of, names):
    assert list(latest(download_of(dict.fromkeys(names, "")))) == [name[:-3] for name in names]


def test_canvas(download_of):
    download = download_of(
        {
            "exampleada_30101_8800001_hw_2-1.ipynb": "1",
            "exampleada_30101_8800002_1_2_utils.py": "2",
            "samplebö_LATE_30102_8800003_a.py": "3",
            "samplebö_LATE_30102_8800004_a.py": "4",
            "team_7_30103_8800005_a.py": "5",
            "7_30104_text.html": "6",
            "stray.py": "",
        }
    )
    assert latest(download) == {
        "30101": {"hw_2-1.ipynb": "1", "1_2_utils.py": "2"},
        "30102": {"a.py": "3", "2/a.py": "4"},
        "30103": {"a.py": "5"},
        "30104": {"text.html": "6"},
    }
    assert [each.attempts[0].marked_late for each in download.hand_ins] == [False, True, False, False]
    assert (download.lms, download.unmatched) == ("Canvas", ["stray.py"])


@pytest.mark.parametrize(
    "name", ["x_LATE_30102_8800009_{}.py", "30102_8800009_{}.py", "x_30102_assignsubmission_file_{}.py"]
)
def test_a_files_name_cannot_make_it_a_classmates(download_of, name):
    files = {f"ada_999_880001{number}_{name.format(number)}": "" for number in range(4)}
    download = download_of(files | {"bo_30102_8800002_a.py": "", "cy_30103_8800003_a.py": ""})
    assert {key: len(own) for key, own in latest(download).items()} == {"999": 4, "30102": 1, "30103": 1}


def test_anonymous_canvas(download_of):
    download = download_of({"anon_a1B2c_8800001_a.py": "1", "LATE_anon_54321_8800002_a.py": "2"})
    assert latest(download) == {"a1B2c": {"a.py": "1"}, "54321": {"a.py": "2"}}


def test_moodle_in_all_its_layouts(download_of):
    download = download_of(
        {
            "Ada Example_101_assignsubmission_file/src/a.py": "1",
            "Ada Example_101_assignsubmission_onlinetext/onlinetext.html": "2",
            "Bö Sample_102_assignsubmission_file_/a.py": "3",
            "Cy Placeholder_103_assignsubmission_file_my_work.py": "4",
            "Default group_assignsubmission_file/a.py": "5",
        }
    )
    assert latest(download) == {
        "101": {"src/a.py": "1", "onlinetext.html": "2"},
        "102": {"a.py": "3"},
        "103": {"my_work.py": "4"},
        "Default group": {"a.py": "5"},
    }
    assert download.hand_ins[1].people[0].name == "Bö Sample"


def test_blackboard_takes_one_whole_attempt_and_traces_mangled_names(download_of):
    first, last = (f"HW_2_a_example_attempt_2031-03-0{day}-23-58-07" for day in (3, 4))
    download = download_of(
        {
            f"{first}_old.py": "1",
            f"{last}_new.py": "2",
            f"{last}.txt": "Name: Ada Example (a_example)\r\n"
            "Files:\r\n\tOriginal filename: ü.py\r\n\tFilename: 9f3.py",
            "9f3.py": "3",
            "HW_2_cplace_attempt_2031-03-04-10-00-00_a.py": "4",
        }
    )
    assert latest(download) == {"a_example": {"new.py": "2", "ü.py": "3"}, "cplace": {"a.py": "4"}}
    assert download.hand_ins[0].attempts[-1].time == datetime(2031, 3, 4, 23, 58, 7)
    assert (download.hand_ins[0].people[0].name, download.unmatched) == ("Ada Example", [])


def test_a_file_on_the_receipt_but_not_in_the_download_is_noticed(download_of):
    prefix = "HW_ada_attempt_2031-03-04-23-58-07"
    download = download_of(
        {f"{prefix}.txt": f"Name: A (ada)\nOriginal: b.py\nFilename: {prefix}_b.py", f"{prefix}_a.py": ""}
    )
    with pytest.raises(Unreadable, match="not in the download"):
        latest(download)


def test_brightspace_orders_attempts_by_time_and_not_by_name(download_of):
    download = download_of(
        {
            "501-77 - Ada Example - Mar 10, 2031 1205 AM/a.py": "1",
            "501-77 - Ada Example - Mar 10, 2031 958 AM/a.py": "2",
            "501-77 - Ada Example - Mar 9, 2031 11:58 PM/old.py": "3",
            "502-77 - Cy - Placeholder - 4 mars 2031 2358/a.py": "4",
            "index.html": "",
        }
    )
    assert latest(download) == {"501": {"a.py": "2"}, "502": {"a.py": "4"}}
    assert download.hand_ins[1].people[0].name == "Cy - Placeholder"


METADATA = """---
submission_1:
  :submitters:
  - :name: !binary |-
      QsO2
    :sid: 0012
    :email: b@example.org
  - {":name": Cy, ":sid": , ":email": c@example.org}
  :created_at: &1 2031-03-04 23:58:07.120000000 Z
  :history:
  - :created_at: 2030-01-01 00:00:00 Z
    :submitters: [{":sid": "99"}]
submission_2:
  :submitters: [{":sid": "7", ":email": d@example.org}]
  :created_at: *1
submission_3:
  :submitters: [{":sid": "7", ":email": e@example.org}]
"""


def test_gradescope(download_of):
    files = {f"submission_{number}/a.py": str(number) for number in range(1, 5)}
    download = download_of(files | {"submission_metadata.yml": METADATA})
    assert latest(download) == {
        "0012\nc@example.org": {"a.py": "1"},
        "d@example.org": {"a.py": "2"},
        "e@example.org": {"a.py": "3"},
    }
    team, single, _ = download.hand_ins
    assert team.people[0].name == "Bö" and team.attempts[0].time == single.attempts[0].time is not None
    assert download.unmatched == ["submission_4"]


@pytest.mark.parametrize("text", ["a: [", "[" * 5000])
def test_broken_gradescope_metadata_is_refused(download_of, text):
    with pytest.raises(BadInput, match="submission_metadata"):
        download_of({"submission_metadata.yml": text, "submission_1/a.py": ""})


def test_a_class_of_one_is_not_taken_for_a_wrapper(tmp_path):
    with open_source(write(tmp_path, {"ada/a.py": "1", "ada/b.py": "2"})) as source:
        assert list(latest(survey(source))) == ["ada"]


def test_the_staffs_own_files_are_no_students(tmp_path):
    with open_source(write(tmp_path, {"ada.py": "", "grades/report.html": ""})) as source:
        assert list(latest(survey(source, [tmp_path / "grades"]))) == ["ada"]


def test_links_are_never_followed(tmp_path):
    folder = write(tmp_path / "class", {"ada/a.py": "1"})
    (folder / "cy").symlink_to(folder / "ada")
    with open_source(folder) as source, pytest.raises(Unreadable, match="cy is a link"):
        latest(survey(source))
    link = zipfile.ZipInfo("cy/a.py")
    link.external_attr = stat.S_IFLNK << 16
    with open_source(write_zip(tmp_path / "class.zip", {"ada/a.py": "1", link: "../ada/a.py"})) as source:
        assert latest(survey(source)) == {"ada": {"a.py": "1"}, "cy": {}}


@pytest.mark.parametrize(
    ("content", "cause"), [(b"<html>", "cannot be opened as a zip"), (None, "no submissions")]
)
def test_something_that_is_no_download_is_refused(tmp_path, content, cause):
    path = write_zip(tmp_path / "download.zip", {})
    path.write_bytes(content or path.read_bytes())
    with pytest.raises(BadInput, match=cause), open_source(path) as source:
        survey(source)
