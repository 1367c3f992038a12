import pytest
from tests.commands import grade, write

EXERCISE = {
    "course.toml": '[[exercise]]\nfolder = "two"',
    "two/handout.md": "# Two",
    "two/starter.py": "def two():\n    raise NotImplementedError\n",
    "two/solution.py": "def two():\n    return 1 + 1\n",
    "two/checks.py": """
from noisepac_grader.checks import check

@check()
def not_too_big(trial):
    trial.require("value", trial.call("two", returns=float), "limit", 2, "Smaller.")

@check()
def a_number(trial):
    trial.call("two", returns=float)
""",
}


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        (
            {"two/mistakes/e.toml": '[big]\nbody = "return 3"\nhint = "Smaller"'},
            0,
            "1 mistakes (1 with a hint)",
        ),
        ({"two/mistakes/small.py": "def two(): return 1"}, 1, "it earned full marks"),
        ({"two/mistakes/e.toml": '[big]\nbody = "return 3"\nhint = "Bigger"'}, 1, "never told 'Bigger'"),
        ({"two/mistakes/e.toml": '[big]\nbody = "return 3"\nearns_nothing = true'}, 1, "it passed a_number"),
        ({"two/variants/e.toml": '[v]\nreplace = [["+ 1", "+ 2"]]'}, 1, "not_too_big: wrong answer"),
        (
            {"two/starter.py": "def two():\n    return 0\n", "two/solution.py": "def two(): return 5"},
            1,
            "above",
        ),
        ({"two/mistakes/e.toml": '[m]\nreplace = [["1", "2"]]'}, 2, "has 2 times"),
        ({"two/mistakes/e.toml": '[m]\nreplace = [["+ 1", "+"]]'}, 2, "invalid syntax"),
        ({"two/mistakes/e.toml": '[m]\nhnit = ""'}, 2, "hnit"),
    ],
)
def test_validate_notices_what_is_wrong_with_the_checks(tmp_path, files, status, words):
    done = grade("validate", "--course", "course.toml", cwd=write(tmp_path, EXERCISE | files))
    assert done.returncode == status
    assert words in done.stdout + done.stderr


def test_known_answers_can_be_saved_as_files(tmp_path):
    write(tmp_path, EXERCISE | {"two/mistakes/e.toml": '[big]\nreplace = [["+ 1", "+ 2"]]'})
    grade("validate", "--course", "course.toml", "--write", "out", cwd=tmp_path)
    assert (tmp_path / "out/two/mistake/big.py").read_text() == "def two():\n    return 1 + 2\n"
