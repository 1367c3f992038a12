import random

import pytest
from tests.tui.helpers import make, text

from noisepac import ParameterError
from noisepac_tui.games.oracle import NOTCHES
from noisepac_tui.pictures.journal import journal


def answer_all(game, notch):
    while not game.over:
        game.aim(notch())
        assert game.view.step.event.legal
        game.answer()


def test_legal_answers_break_the_careless_learner():
    game = make("be-the-oracle")
    answer_all(game, lambda: 0)
    assert not game.won
    for _ in range(game.queries):
        game.undo()
    answer_all(game, lambda: 10 * NOTCHES)
    assert game.won


@pytest.mark.parametrize("seed", range(5))
def test_no_answers_break_the_librarys_learner(seed):
    game, chooser = make("be-the-oracle", distribution="0.99 0.5 0.995"), random.Random(seed)
    game.switch_learner()
    answer_all(game, lambda: chooser.choice([-NOTCHES, NOTCHES]) if seed else NOTCHES)
    assert game.error <= 0.75 * game.settings.epsilon


def test_queries_alone_find_the_secret_target():
    game = make("be-the-learner", seed=4)
    game.draw("30")
    kept = []
    for z in (f"{sign}x{j}" for j in range(4) for sign in ("", "~")):
        game.ask(f"~({z}) & b")
        kept += [z] * (game.moves[-1].answer < 0.03)
    assert not any(sign in text(journal(game, 78)) for sign in ("↯", "◆"))
    game.name_hypothesis(" & ".join(kept))
    assert game.moves[-1] == (game.instance.target, 0)
    assert "↯" in text(journal(game, 78))


def test_a_move_that_cannot_be_read_costs_nothing():
    game = make("be-the-learner")
    for move, typed in (game.draw, "1e9"), (game.draw, "-1"), (game.ask, "x7"), (game.name_hypothesis, "b"):
        with pytest.raises(ParameterError):
            move(typed)
    assert (game.moves, game.ex.spent.examples, game.stat.spent.queries) == ([], 0, 0)
