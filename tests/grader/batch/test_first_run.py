import io
import re
import shlex
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import pytest
from tests.commands import write
from tests.grader.batch.classroom import COURSE, HALF, RIGHT, varied_class
from tests.grader.lms.builders import write_zip

from noisepac_grader.batch import regrade
from noisepac_grader.errors import NoConfinement

REPOSITORY = Path(__file__).parents[3]
SAMPLES = REPOSITORY / "tests" / "grader" / "lms" / "samples"


def test_the_guides_example(room, monkeypatch):
    command = re.search(r"noisepac-grade (batch examples.*)", (REPOSITORY / "docs/ta-guide.md").read_text())
    monkeypatch.chdir(REPOSITORY)
    room.invoke(*shlex.split(command[1]), "--out", room.out)
    totals = room.totals()
    assert (totals["1001"], totals["1004"], totals["1005"]) == ("20", "10", "not submitted")
    assert [row["ID"] for row in room.rows("upload.csv")] == ["1001", "1002", "1003", "1004"]
    similar = (room.out / "report.html").read_text().partition("A pair")[2].partition("</details>")[0]
    assert re.findall(r'title="(\d+)"', similar) == ["1001", "1003"]


def test_every_student_and_file_is_accounted_for(room):
    files = {
        "ada_101_9001_a.py": HALF,
        "bo_102_9002_a.pdf": "%PDF",
        "cy_103_9003_a.py": RIGHT,
        "cy_103_9004_b.py": HALF,
        "ed_105_9005_a.py": RIGHT,
        "stray.py": RIGHT,
    }
    room.download = write_zip(room.root / "submissions.zip", files)
    output = room.batch("--gradebook", SAMPLES / "canvas.csv", status=1)
    assert (room.out / "grades.csv").read_text().splitlines() == [
        "student,name,status,double,triple,total,max",
        '101,"Example, Ada",graded,5,0,5,10',
        '102,"Sample, Bö",unreadable,,,,10',
        '103,"Placeholder, Cy",several answers,,,,10',
        '104,"Specimen, Di",not submitted,,,,10',
        "105,ed,unmatched,,,,10",
        "stray.py,,unmatched,,,,",
    ]
    assert [(row["ID"], row["Noise (701)"]) for row in room.rows("upload.csv")] == [("101", "10")]
    assert "scaled from 10 points to its 20" in output and "a.pdf" in room.page(102)
    page = room.page(101)
    assert "Multiply." in page and "<svg" in page
    assert re.search(r"noisepac-tui \. --replay triple\.small\.0\.\w+ --course course\.toml", page)
    assert not any(text in page for text in ("abababab", "Placeholder", str(room.root), "://"))


def test_moodle_with_a_late_rule_and_a_feedback_zip(room):
    room.course.write_text(COURSE + "[late]\ndue = 2031-03-04T23:00:00\npercent_per_day = 10\n")
    room.hand_in({f"Some Name_{number}_assignsubmission_file/a.py": RIGHT for number in (101, 102, 103)})
    output = room.batch("--gradebook", SAMPLES / "moodle.csv")
    assert room.totals() == {"101": "9", "102": "10", "103": "8", "104": "not submitted"}
    assert [row["Grade"] for row in room.rows("upload.csv")] == ["18"]
    assert "locked" in output and "already has 12.50" in output and "Late by 2 days" in room.page(103)
    with zipfile.ZipFile(room.out / "feedback.zip") as archive:
        assert archive.read("Some Name_101_assignsubmission_file/feedback.html").decode() == room.page(101)
    (room.out / "overrides.csv").write_text("student,extension_days\ncplace@example.org,1\n")
    room.batch("--replace-grades")
    assert [row["Grade"] for row in room.rows("upload.csv")] == ["18", "18"]


def test_a_gradescope_team_is_graded_once_and_uploaded_to_canvas(room):
    members = '[{":sid": "0071", ":name": Ada}, {":sid": "0074", ":name": Di}]'
    room.hand_in({"submission_metadata.yml": f"s1:\n  :submitters: {members}", "s1/a.py": HALF})
    assert "1 run now" in room.batch("--gradebook", SAMPLES / "canvas.csv")
    assert [(row["ID"], row["Noise (701)"]) for row in room.rows("upload.csv")] == [
        ("101", "10"),
        ("104", "10"),
    ]
    assert "Specimen" in room.page("0074") and "Specimen" not in room.page("0071")


def test_marks_depend_neither_on_jobs_nor_on_order_nor_on_only(room):
    files = varied_class(6)
    room.hand_in(files)
    room.batch()
    expected = room.rows()
    assert len({row["total"] for row in expected}) > 1
    room.out = room.root / "again"
    reversed_class = dict(zip(files, reversed(files.values()), strict=True))
    room.download = write_zip(room.root / "class.zip", reversed_class)
    with room.start("--jobs", 2, "--only", "double") as process:
        assert process.wait(60) == 0
    assert [row["double"] for row in reversed(room.rows())] == [row["double"] for row in expected]


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def test_a_hostile_archive_costs_only_its_owner(room):
    deep = zipped({"a.py": RIGHT})
    for _ in range(5):
        deep = zipped({"inner.zip": deep})
    files = {
        "ada/a.py": RIGHT,
        "escape/../../../escaped.py": RIGHT,
        "inner-escape.zip": zipped({"../../escaped.py": RIGHT}),
        "bomb/a.py": b"#" * (65 << 20),
        "deep.zip": deep,
        "cut.zip": zipped({"a.py": RIGHT})[:40],
        "nested.ipynb": "[" * 100_000,
    }
    room.download = write_zip(room.root / "class.zip", files)
    room.batch(status=1)
    hostile = ("escape", "inner-escape", "bomb", "deep", "cut", "nested")
    assert room.totals() == {"ada": "10"} | dict.fromkeys(hostile, "unreadable")
    assert not list(room.root.rglob("escaped.py"))


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen |= {tag, *dict(attributes)}


def test_names_and_output_stay_text(room):
    nasty = '=1+1"><img src=x onerror=a>\x1b[2J{{7*7}}'
    crash = f"def double(x):\n    print({nasty!r})\n    raise ValueError({nasty!r} + '\\ud800')\n"
    room.hand_in({f"{nasty}/a.py": crash, f"@{nasty}/{nasty}.pdf": "", "\udcff.py": RIGHT})
    output = room.batch(status=1)
    assert [student[:3] for student in room.totals()] == ["'=1", "'@=", "\\xf"]
    pages = [file.read_text() for file in room.out.rglob("*.html")]
    assert len(pages) == 4 and sum("&lt;img src=x" in page for page in pages) == 3
    assert not any({"img", "onerror"} & Tags(page).seen for page in pages)
    assert "\x1b" not in "".join([output, *pages, *(file.read_text() for file in room.out.glob("*.csv"))])


def test_ids_that_differ_only_in_case_get_pages_of_their_own(room):
    room.hand_in({"Ada.pdf": "", "ada.pdf": ""})
    room.batch(status=1)
    assert len({file.name.lower() for file in room.out.glob("feedback/*")}) == 2


def test_nothing_is_graded_without_confinement(room, monkeypatch):
    def refuse(*_):
        raise NoConfinement("use a container")

    monkeypatch.setattr(regrade, "Grader", refuse)
    room.hand_in({"ada.py": RIGHT})
    assert "use a container" in room.batch(status=2)
    assert not (room.out / "grades.csv").exists()


@pytest.mark.parametrize("name", ["grades.csv", "feedback/notes.html"])
def test_somebody_elses_files_are_not_overwritten(room, name):
    room.hand_in({"ada.py": RIGHT})
    write(room.out, {name: "mine"})
    assert "which no batch wrote" in room.batch(status=2)
    assert (room.out / name).read_text() == "mine"
