import csv
import io
import re
from pathlib import Path

import pytest

from noisepac_grader.errors import BadInput
from noisepac_grader.lms.gradebooks.formats import read_gradebook
from noisepac_grader.lms.gradebooks.matching import Matcher
from noisepac_grader.lms.gradebooks.upload import scaled, upload_file, why_left_out
from noisepac_grader.lms.people import Person

SAMPLES = Path(__file__).with_name("samples")
LMS_SAMPLES = ["canvas", "moodle", "blackboard", "brightspace"]


def sample(name):
    return read_gradebook(SAMPLES / f"{name}.csv", course_title="Noise")


def from_text(tmp_path, text, column=None):
    (tmp_path / "book.csv").write_text(text, encoding="utf-8")
    return read_gradebook(tmp_path / "book.csv", column)


def upload(gradebook, ours=(), replace=False):
    """The upload if the first three students earn 7.5 of 10."""
    grades = {row: scaled(row, 7.5, 10) for row in gradebook.rows[:3]}
    kept = {
        row: each for row, each in grades.items() if not why_left_out(gradebook, row, each, ours, replace)
    }
    return upload_file(gradebook, kept).decode("utf-8-sig").splitlines()


def test_a_canvas_upload_has_this_assignment_alone():
    assert upload(sample("canvas")) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Noise (701)",
        '"Example, Ada",101,0071,aexample,Theory,15',
    ]


def test_a_moodle_upload_returns_the_comment_and_the_dates():
    assert list(csv.reader(upload(sample("moodle"))[1:])) == [
        [
            *("Participant 101", "Ada Example", "aexample@example.org", "Submitted for grading", "15"),
            *("20.00", "Yes", "Tuesday, 4 March 2031, 11:58 PM", "-", "- see me, <b>soon</b>"),
        ]
    ]


def test_blackboard_and_brightspace_uploads_keep_their_markers():
    assert upload(sample("blackboard")) == [
        "Last Name,First Name,Username,Student ID,Noise [Total Pts: 20 Score] |701",
        "Example,Ada,aexample,0071,15",
    ]
    assert upload(sample("brightspace")) == [
        "OrgDefinedId,Username,Noise Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator",
        "#0071,#aexample,15,#",
    ]


def test_a_roster_gets_a_grade_column():
    assert upload(sample("roster"))[:2] == [
        "id,name,email,grade",
        "0071,Ada Example,aexample@example.org,7.5",
    ]


@pytest.mark.parametrize("name", LMS_SAMPLES)
@pytest.mark.parametrize("permission", [{"ours": [12.5]}, {"replace": True}])
def test_a_grade_can_be_replaced_but_an_excusal_or_a_lock_cannot(name, permission):
    lines = upload(sample(name), **permission)
    assert len(lines) == 3 and "cplace" in lines[2]


@pytest.mark.parametrize("name", [*LMS_SAMPLES, "roster"])
@pytest.mark.parametrize(
    ("separator", "encoding", "above"),
    [(";", "utf-8-sig", "sep=;\n"), ("\t", "utf-16", ""), (",", "utf-8", "Marks, spring term\n\n,,\n")],
)
def test_the_way_a_table_was_saved_changes_nothing(tmp_path, name, separator, encoding, above):
    text = io.StringIO()
    rows = csv.reader((SAMPLES / f"{name}.csv").read_text("utf-8-sig").splitlines())
    csv.writer(text, delimiter=separator).writerows([*row, ""] for row in rows)
    (tmp_path / "book.csv").write_bytes((above + text.getvalue() + "\r\n").encode(encoding))
    assert upload(read_gradebook(tmp_path / "book.csv", "Noise" * (name != "roster") or None)) == upload(
        sample(name)
    )


def test_a_translated_worksheet_is_filled_in_with_its_decimal_comma(tmp_path):
    header = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Zuletzt geändert,Kommentar"
    book = from_text(tmp_path, f'{header}\nTeilnehmer/in101,=Ada,Abgegeben,,"15,00",Ja,-,-,- gut\n')
    assert (book.lms, book.rows[0].person.id) == ("Moodle", "101")
    assert upload(book) == [header, 'Teilnehmer/in101,\'=Ada,Abgegeben,"11,25","15,00",Ja,-,-,- gut']


def test_canvas_decimal_commas_and_quoted_formulas_are_read(tmp_path):
    book = from_text(
        tmp_path, 'Student;ID;Section;A (1)\nPoints Possible;;;1.000,00\n"=""=1+1""";5;S;750,00\n'
    )
    assert (book.rows[0].person.name, book.rows[0].maximum) == ("=1+1", 1000)
    assert upload(book)[1] == "'=1+1,5,S,750"


@pytest.mark.parametrize("column", ["Quiz 1 (700)", "quiz 1", "700"])
def test_an_assignment_is_chosen_by_heading_title_or_id(column):
    assert read_gradebook(SAMPLES / "canvas.csv", column).rows[0].grade == "4.50"


def test_the_assignment_is_never_guessed():
    with pytest.raises(BadInput, match=re.escape("--column with one of: 'Quiz 1 (700)', 'Noise (701)'")):
        read_gradebook(SAMPLES / "canvas.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("first,last\nAda,Example\n", "no header row"),
        ("id,name\n", "lists no students"),
        ("id,name\n1,Ada\n1,Cy\n", "2 rows for the id '1'"),
        ("id,name\n1,Example, Ada\n", "line 2: there are more cells"),
        ('id,name\n1,"Ada\n2,Cy\n', "line 2: a quotation mark"),
        (
            "Student,ID,Section,Final Score\nPoints Possible,,,(read only)\nAda,1,S,0\n",
            "no assignment column",
        ),
        ("Identifier,Grade,Maximum grade\nParticipant 1,,n/a\n", "'n/a' is not a positive number"),
        ("Identifier,Grade,Scale\nParticipant 1,,Pass\n", "on a scale"),
        ("Username,A [Total Pts: 20 Percentage] |1\nada,\n", "shown as Percentage"),
    ],
)
def test_an_unusable_gradebook_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        from_text(tmp_path, text)


@pytest.mark.parametrize(
    ("book", "download", "person", "expected"),
    [
        ("canvas", "Canvas", Person("101"), ["101"]),
        ("canvas", "Canvas", Person("71"), []),
        ("canvas", "Gradescope", Person("71"), ["101"]),
        ("canvas", "folder", Person("AExample"), ["101"]),
        ("canvas", "folder", Person("999", "Example, Ada"), []),
        ("roster", "Gradescope", Person("999", "", ("cplace@example.org",)), ["0073"]),
        ("brightspace", "Brightspace", Person("73", "Ada Example"), ["0071"]),
        ("brightspace", "Brightspace", Person("73", "Somebody Else"), []),
    ],
)
def test_people_are_matched_by_ids_that_mean_the_same(book, download, person, expected):
    assert [row.person.id for row in Matcher(sample(book), download).candidates(person)] == expected
