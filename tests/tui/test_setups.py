import itertools
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from tests.tui.helpers import finish, make, view

from noisepac import Conjunction, Literal, ParameterError, Rectangle
from noisepac_tui.cli import first_screens, main
from noisepac_tui.setups.notation import read_conjunction, read_query, read_rectangle, typeset
from noisepac_tui.setups.settings import FIELDS


@pytest.mark.parametrize(
    "typed", ["x0 & ~x3", "x0 ∧ ¬x3", " X0 AND NOT X3 ", "!x[3]&&x_0", "x0, ~x3", "x0 ~x3 x0"]
)
def test_a_conjunction_is_read_however_it_is_typed(typed):
    assert read_conjunction("target", typed, 4) == Conjunction([Literal(0), ~Literal(3)])


def test_a_rectangle_is_read_as_it_is_shown():
    box = Rectangle([0.3, -np.inf], [0.7, 1e-3])
    assert read_rectangle("target", repr(box), 2) == box
    assert read_rectangle("target", "[.3,.7]", 2) == Rectangle([0.3, -np.inf], [0.7, np.inf])


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("~x0 & b | x1", lambda x, b: (not x[0] and b) or x[1]),
        ("x0 = 0 & b = 1", lambda x, b: not x[0] and b),
        ("(x0 and x1) != b", lambda x, b: (x[0] and x[1]) != b),
        ("not (x[0] == 1 or label)", lambda x, b: not (x[0] or b)),
        ("true", lambda x, b: True),
    ],
)
def test_a_query_means_what_it_says_and_survives_the_screen(typed, meaning):
    query = read_query(typed, 2)
    for form in query, read_query(repr(query), 2), read_query(typeset(typed), 2):
        for *x, b in itertools.product((0, 1), repeat=3):
            assert form(np.array(x), b) == bool(meaning(x, b))


@pytest.mark.parametrize("typed", ["", "x0 &", "(x0", "x0 x1", "y", "x9", "x0 + 1", "(" * 500, "b|" * 5000])
def test_a_query_that_cannot_be_read_is_refused(typed):
    with pytest.raises(ParameterError):
        read_query(typed, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("noise --eta 0.5", "eta = 0.5 is not allowed"),
        ("noise --eta nan", "eta = nan is not allowed"),
        ("noise --epsilon 0,1", "epsilon = '0,1' is not allowed"),
        ("noise --epsilon 1e-300", "epsilon = 1e-300 is not allowed"),
        ("noise --n 0", "n = 0 is not allowed"),
        ("noise --seed -1", "seed = -1 is not allowed"),
        ("noise --target x9", "x0 to x3, since n = 4"),
        ("noise --target 'x0 | x1'", "literals joined by &"),
        ("noise --distribution '0.5 0.5'", "one of uniform, skewed"),
        ("noise --distribution 1.5", "1.5 is not allowed"),
        ("noise --stat plus", "noise has no --stat"),
        ("conjunctions --stat kind", "one of exact, plus"),
        ("tightest-fit --target x0", "intervals, like"),
        ("vertex-cover --edges 0-0", "two different vertices"),
        ("simulate-sq --eta0 0.4999", "more than 100,000 guesses"),
        ("erm --n 30 --eta0 0.4999", "examples: lower eta0"),
        ("nosie", "not a file, a folder or one of the lessons"),
        ("--only erm", "need the PATH"),
    ],
)
def test_bad_arguments_are_named_and_exit_with_2(arguments, message):
    result = CliRunner().invoke(main, shlex.split(arguments))
    assert (result.exit_code, message in result.output) == (2, True), result.output


def test_the_lecture_commands_in_the_manual_run():
    manual = (Path(__file__).parents[2] / "docs" / "tui.md").read_text(encoding="utf-8")
    commands = [shlex.split(found) for found in re.findall(r"^    noisepac-tui (.*)", manual, re.MULTILINE)]
    assert commands
    for arguments in commands:
        given = main.make_context("noisepac-tui", arguments).params
        options = {name: given[name] for name in FIELDS if given[name] is not None}
        assert not view(finish(first_screens(given["what"], options)[-1].lesson), -1).step.event.problem


def test_defaults_give_way_to_options():
    settings = make("erm", n=2, eta=0.45).settings
    assert (settings.target, settings.eta0) == ("x0", 0.45)


@pytest.mark.parametrize(
    ("name", "changes"),
    [("erm", {"eta": "0.45", "target": "x1 & ~x2"}), ("vertex-cover", {"n": "8"}), ("noise", {})],
)
def test_the_command_line_shown_in_the_settings_opens_the_same_lesson(name, changes):
    lesson = make(name)
    texts = {key: str(getattr(lesson.settings, key)) for key in lesson.uses} | changes
    _, shown_name, *words = shlex.split(lesson.command_line(texts))
    again = make(shown_name, **{key[2:]: value for key, value in zip(words[::2], words[1::2], strict=True)})
    assert again.settings == lesson.settings.changed(texts)
