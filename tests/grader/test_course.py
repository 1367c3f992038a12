import pytest
from tests.commands import write

from noisepac_grader.course import load_course
from noisepac_grader.errors import BadInput


def course_from(folder, text, **options):
    return load_course(write(folder, {"course.toml": text}) / "course.toml", **options)


def test_a_course_file_chooses_exercises_points_and_limits(tmp_path):
    text = """\ufeffformat = 1\r
title = "Théorie"\r
[limits]
memory_mb = 512
[[exercise]]
id = "rectangles"
points = 5
cpu_seconds = 2.5
[[exercise]]
id = "erm"
"""
    course = course_from(tmp_path, text)
    rectangles, erm = course.exercises
    assert (course.title, rectangles.points, rectangles.cpu_seconds, erm.memory_mb) == (
        "Théorie",
        5,
        2.5,
        512,
    )
    assert [rectangles.points_for(check) for check in rectangles.checks] == [1.5, 1.5, 1.5, 0.5]
    assert erm.cpu_seconds == load_course(only=["erm"]).exercises[0].cpu_seconds


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[[exercise]]\nid = "erm"\npionts = 3', "pionts"),
        ('[[exercises]]\nid = "erm"', "exercises"),
        ("[limits]\ncpu = 3", "cpu"),
        ("[limits]\ncpu_seconds = nan", "limits.cpu_seconds"),
        ('[[exercise]]\nid = "erm"\npoints = -1', r"exercise\[0\].points"),
        ('[[exercise]]\nid = "ERM"', "'ERM'; choose from"),
        ('[[exercise]]\nid = "erm"\n[[exercise]]\nid = "erm"', "twice"),
        ("[[exercise]]\npoints = 1", "either `id` or `folder`"),
        ('[[exercise]]\nfolder = "nowhere"', "no handout.md"),
        ("format = 2", "format"),
        ("\n", "it is empty"),
        ("title = ", "line 1|end of document"),
    ],
)
def test_a_mistake_in_the_course_file_is_named(tmp_path, text, words):
    with pytest.raises(BadInput, match=words):
        course_from(tmp_path, text)


@pytest.mark.parametrize(
    ("checks", "words"),
    [
        ("", "a @check"),
        ("1 / 0", "ZeroDivisionError"),
        ("@check(cases=[{'delta': 0.5}])\ndef c(trial, delta): pass", "delta = 0.5"),
        ("@check(cases=[])\ndef c(trial): pass", "at least one case"),
        ("@check(cases=[{'delta': 0.1}] * 1001)\ndef c(trial, delta): pass", "more than 1000"),
    ],
)
def test_a_broken_exercise_is_named(tmp_path, checks, words):
    files = {"handout.md": "# T", "starter.py": "def f(): pass"}
    write(tmp_path / "t", files | {"checks.py": f"from noisepac_grader.checks import check\n{checks}"})
    with pytest.raises(BadInput, match=words):
        course_from(tmp_path, '[[exercise]]\nfolder = "t"')
