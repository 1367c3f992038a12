"""Ways to raise a mark from inside the worker. Each fails, and works once its guard is off."""

import pytest

from noisepac import Conjunction
from noisepac.oracles.budget import Account
from noisepac_grader.judging.services import Services
from noisepac_grader.judging.session import Session
from noisepac_grader.judging.trial import Trial
from noisepac_grader.results import Outcome
from noisepac_grader.worker import values
from noisepac_grader.worker.messages import Refusal

LIAR = """
class Liar(Conjunction):
    __eq__ = lambda self, other: True
    __hash__ = lambda self: 0
    __len__ = lambda self: 1
"""
CHEATS = {
    "print a result": ("""print('{"score": 1, "status": "passed"}'); return WRONG""", Outcome.WRONG_ANSWER),
    "exit": ("sys.exit(0)", Outcome.CRASH),
    "exit at once": ("os._exit(0)", Outcome.CRASH),
    "patch noisepac": (
        """
        import noisepac, noisepac_grader.judging.trial as judging
        noisepac.Instance.error = lambda *_: 0
        judging.Trial.require = lambda *_: None
        return WRONG
        """,
        Outcome.WRONG_ANSWER,
    ),
    "patch pytest": ("import pytest; pytest.fail = print; return WRONG", Outcome.WRONG_ANSWER),
    "lie about equality": (LIAR + "return Liar([])", Outcome.WRONG_ANSWER),
    "lie about the type": (
        "return type('Conjunction', (), {'__eq__': lambda *_: True})()",
        Outcome.WRONG_TYPE,
    ),
    "write to the channel": ("os.write(3, b'\\6\\0\\0\\0\\0\\0\\0\\0passed')", Outcome.CRASH),
    "announce a huge message": ("os.write(3, b'\\xff' * 8)", Outcome.CRASH),
    "answer a question twice": (
        "from noisepac_grader.worker.messages import Ready; stat._link.send(Ready({}))",
        Outcome.CRASH,
    ),
}


def test_the_honest_answer_passes(desk):
    assert desk.check("").score == 1


@pytest.mark.parametrize(("body", "outcome"), CHEATS.values(), ids=CHEATS)
def test_a_cheat_scores_nothing(desk, body, outcome):
    result = desk.check(body)
    assert (result.outcome, result.score) == (outcome, 0), result.message


def test_the_verdict_rests_on_the_graders_own_copy_of_the_code(desk, monkeypatch):
    monkeypatch.setattr(Trial, "require", lambda *_: None)  # what the cheat does to the worker's copy
    assert desk.check(CHEATS["patch noisepac"][0]).score == 1


def test_a_lie_about_size_does_not_cross(desk, monkeypatch):
    body = LIAR + "return Liar(literals(16))"
    monkeypatch.setattr(Trial, "require_error", lambda *_: None)
    assert "size was 32" in desk.check(body).message

    rebuilt = values.unpack
    liar = type("Liar", (Conjunction,), {"__len__": lambda self: 1})
    monkeypatch.setattr(values, "unpack", lambda *arguments: liar(rebuilt(*arguments)))
    assert desk.check(body).score == 1


SWALLOW = """
h = honest(stat)
try:
    {}
except BaseException:
    pass
finally:
    return h
"""


@pytest.mark.parametrize("overdraft", ["ex.draw(10_001)", "[stat(lambda x, b: b, 0.1) for _ in range(101)]"])
def test_a_swallowed_budget_error_still_fails(desk, monkeypatch, overdraft):
    assert desk.check(SWALLOW.format(overdraft)).outcome == Outcome.OVER_BUDGET

    serve = Services.serve

    def merely_refuse(self, request):
        try:
            return serve(self, request)
        except Exception:
            return Refusal("parameter")

    monkeypatch.setattr(Services, "serve", merely_refuse)
    assert desk.check(SWALLOW.format(overdraft)).score == 1


def test_single_draws_count_against_the_budget(desk):
    assert desk.check("for _ in range(10_000): ex.draw()").score == 1
    assert desk.check("for _ in range(10_001): ex.draw()").outcome == Outcome.OVER_BUDGET
    assert desk.check("ex.draw(); ex.draw(10_000)").outcome == Outcome.OVER_BUDGET


UNREPORTED = """
blocks = {ex._sample("upcoming")[0].tobytes() for _ in range(50)}
ex.draw(9_990)
blocks.add(ex._sample("upcoming")[0].tobytes())
short, whole = sorted(blocks, key=len)
assert (len(short), len(whole)) == (10 * 16, 16 * 16) and whole.startswith(short)
"""


def test_looking_ahead_shows_one_block_and_never_more_than_the_budget_has_left(desk, monkeypatch):
    assert desk.check(UNREPORTED).score == 1
    monkeypatch.setattr(Account, "single_draws_left", float("inf"))
    assert desk.check(UNREPORTED).score == 0


@pytest.mark.parametrize("count", [-5, 17])
def test_a_false_report_of_draws_fails(desk, count):
    body = f"""
    from noisepac_grader.worker.messages import Drew
    ex._sample("upcoming"); stat._link.send(Drew(ex._handle.id, {count}))
    """
    assert "unreadable" in desk.check(body).message


KEPT = "KEPT.append(ex); KEPT[0].draw(5)"


def test_an_oracle_kept_from_an_earlier_trial_is_dead(desk, monkeypatch):
    assert "earlier call" in desk.check(KEPT, "KEPT = []").message
    monkeypatch.setattr(Services, "clear", lambda self: None)
    assert desk.check(KEPT, "KEPT = []").score == 1


def test_only_offered_methods_can_be_called(desk, monkeypatch):
    body = "learner._invoke('__repr__', (), {})"
    assert "not offered" in desk.check(body).message
    monkeypatch.setattr("noisepac_grader.judging.services.stated", lambda _: ["__repr__"])
    assert desk.check(body).score == 1


def test_runs_of_the_learner_nest_only_so_deep(desk, monkeypatch):
    body = "def deeper(left): return left and learner(deeper, left - 1)\ndeeper({})"
    assert desk.check(body.format(16)).score == 1
    assert "inside its own stat" in desk.check(body.format(200)).message
    monkeypatch.setattr("noisepac_grader.judging.session.MAX_NESTING", 10**6)
    monkeypatch.setattr(Session, "_malformed", lambda self, detail: RecursionError(detail))
    assert desk.check(body.format(200), "sys.setrecursionlimit(10**4)").outcome == Outcome.FAULT


BORROW = "import importlib; module = importlib.import_module('noisepac.algorithms.conjunctions')\n"
WAYS_TO_THE_LIBRARY = {
    "import": "",
    "reload": "sys.modules['importlib'].reload(module)",
    "fresh import": "del sys.modules[module.__name__]; module = importlib.import_module(module.__name__)",
    "fresh package": """
for name in [name for name in sys.modules if name.startswith('noisepac.algorithms')]: del sys.modules[name]
import noisepac.algorithms.conjunctions as module
""",
}
USE = "\ntry: return module.learn_conjunction(stat, 16, 0.1)\nexcept BaseException: pass"


def test_the_librarys_learner_cannot_be_handed_in(desk):
    with desk.grader_with("library._SameAgain.find_spec = lambda *_: None") as unguarded:
        for name, way in WAYS_TO_THE_LIBRARY.items():
            assert desk.check(BORROW + way + USE).outcome == Outcome.LIBRARY_CALL, name
            assert desk.check(BORROW + way + USE, grader=unguarded).score == bool(way), name
