import inspect
import random
import re
import shutil
import textwrap

from noisepac_grader.batch.similarity import signature, similar_groups

# Real functions of about an answer's length.
ONE, ANOTHER, THIRD = map(inspect.getsource, (shutil.copytree, textwrap.dedent, random.Random.choices))
ONE += inspect.getsource(shutil.which)


def groups(answers, starter=""):
    signatures = {student: signature(code, starter) for student, code in answers.items()}
    return [students for students, _ in similar_groups(signatures)]


def test_renaming_comments_and_a_small_edit_do_not_hide_a_copy():
    disguised = re.sub(r"\b(cmd|src|mode)\b", r"my_\1", ONE).replace(":\n", ":  # mine\n") + "print(1)\n"
    assert groups({"a": ONE, "b": ANOTHER, "c": disguised, "d": THIRD}) == [["a", "c"]]


def test_a_shared_starter_is_no_resemblance():
    starter = inspect.getsource(shutil)
    answers = {"a": starter + ANOTHER, "b": starter + THIRD}
    assert groups(answers) == [["a", "b"]] and groups(answers, starter) == []


def test_short_answers_are_not_compared():
    assert groups(dict.fromkeys("ab", "def f(x):\n    return x + 1\n")) == []


def test_many_copies_make_one_group_after_the_pairs():
    answers = {f"s{number:03}": THIRD for number in range(200)} | {"x": ONE, "y": ONE}
    assert list(map(len, groups(answers))) == [2, 200]
