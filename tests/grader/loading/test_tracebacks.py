import pytest
from tests.grader.submission.handing_in import notebook, program

from noisepac_grader.loading import load, student_traceback


def traceback_of(files):
    found = program(files)
    with pytest.raises(BaseException) as caught:
        load(found, ["answer"]).functions["answer"](1)
    return student_traceback(caught.value, found)


def test_only_the_students_frames_are_shown():
    cells = ["import json\ndef parse():\n    return json.loads('')", "%%time\ndef answer(x):\n    parse()"]
    assert traceback_of({"hw.ipynb": notebook(*cells)}).split("\n") == [
        "Traceback (most recent call last):",
        '  File "hw.ipynb, cell 2", line 3, in answer',
        "    parse()",
        '  File "hw.ipynb, cell 1", line 3, in parse',
        "    return json.loads('')",
        "JSONDecodeError: Expecting value: line 1 column 1 (char 0)",
    ]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("def answer(x): answer(x)", "more times]\nRecursionError"),
        ("def other(x): answer(x)\ndef answer(x): other(x)", "[more calls]"),
        ("def answer(x): raise ValueError('x' * 10**7)", "xxx..."),
        ("def answer(x): raise ValueError('\\x1b[2J')", "ValueError: \\x1b[2J"),
        (
            "class E(Exception):\n    __str__ = __getattribute__ = exit\ndef answer(x): raise E",
            "cannot be shown",
        ),
    ],
)
def test_a_traceback_is_short_and_plain(code, shown):
    text = traceback_of(code)
    assert shown in text
    assert len(text) < 2_000
