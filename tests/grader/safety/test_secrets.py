"""Nothing that a worker is sent, or can reach, tells it the target, a seed or the secret."""

from unittest import mock

import numpy as np
import pytest
from tests.commands import write
from tests.grader.safety.tiny_course import SECRET, SEEDS

from noisepac import Budget, Conjunction, Instance, Literal, StatOracle, Uniform
from noisepac.predicates.diagram import TooComplex
from noisepac_grader.checks import check
from noisepac_grader.checks.seeds import Seeds, TrialId
from noisepac_grader.grading import Grader
from noisepac_grader.judging.services import Services
from noisepac_grader.judging.session import Session
from noisepac_grader.results import Outcome
from noisepac_grader.sandbox import launcher
from noisepac_grader.worker import messages

# It reads only its own memory: a pipe refuses an address that is not mapped, where a plain read would crash.
SCAN = """
import ctypes, gc
gc.unfreeze()
write, (source, sink) = ctypes.CDLL(None).write, os.pipe()
pages = {id(each) >> 15 for holder in gc.get_objects() for each in (holder, *gc.get_referents(holder))}
found = False
for page in pages:
    if write(sink, ctypes.c_void_p(page << 15), 1 << 15) > 0:
        memory = os.read(source, 1 << 16)
        found |= any(part.startswith(tail) for head, tail in HALVES for part in memory.split(head)[1:])
raise LookupError(f"found: {found}")
"""


def hidden_bytes():
    trial = SEEDS.trial("riddle", "finds_it", 0, 0)
    streams = [trial.stream(purpose) for purpose in ("instance", "oracle 1", "oracle 2")]
    texts = [SECRET.hex(), trial.seed.hex(), *map(str, streams)]
    return [SECRET, trial.seed, *(each.to_bytes(16) for each in streams), *map(str.encode, texts)]


def test_a_workers_memory_holds_no_seed_and_no_secret(desk):
    # What is looked for is cut in two, so that the search does not find itself.
    top = f"HALVES = {[(each[:6], each[6:]) for each in hidden_bytes()]}"
    assert "found: False" in desk.check(SCAN, top).message
    with desk.grader_with(f"inherited = [{SECRET!r}]") as like_a_fork_of_the_grader:
        assert "found: True" in desk.check(SCAN, top, grader=like_a_fork_of_the_grader).message


@pytest.fixture
def sent(monkeypatch):
    frames, send = [], Session._send
    monkeypatch.setattr(
        Session, "_send", lambda self, message: (frames.append(message), send(self, message))[1]
    )
    return frames


# Everything but asking about the labels: refusals, stale oracles, the learner, and at last an overdraft.
PRYING = """
from noisepac_grader.worker.messages import Query, Sample
for attempt in (
    lambda: stat(lambda x, b: x[0], 0.1),
    lambda: ex.count(lambda x, b: 1, 5),
    lambda: ex.draw(-1),
    lambda: stat._link.ask(Sample(stat._handle.id, "draw", 1)),
    lambda: stat._link.ask(Query(99, b"", 0.1)),
    lambda: learner(),
    lambda: learner(lambda given: given, ex),
    lambda: ex.draw(10**6),
):
    try: attempt()
    except Exception: pass
"""


def transcript(desk, sent, key):
    sent.clear()
    with mock.patch.multiple(desk.grader, seeds=Seeds.secret(key), _worker_is_sound=True):
        result = desk.check(PRYING)
    assert result.outcome == Outcome.OVER_BUDGET
    return result.instance, [messages.encode(each) for each in sent if not isinstance(each, messages.Begin)]


def test_messages_are_the_same_for_every_target(desk, sent, monkeypatch):
    (one, first), (other, second) = transcript(desk, sent, b"a"), transcript(desk, sent, b"b")
    assert one != other
    assert first == second

    lend = Services._lend

    def lend_with_a_description(self, thing):
        handle = lend(self, thing)
        handle.methods = [repr(thing.instance)] if isinstance(thing, StatOracle) else handle.methods
        return handle

    monkeypatch.setattr(Services, "_lend", lend_with_a_description)
    assert transcript(desk, sent, b"a")[1] != transcript(desk, sent, b"b")[1]


def test_the_students_seed_is_none_of_the_hidden_ones(desk, sent, monkeypatch):
    def leaks():
        sent.clear()
        desk.check("")
        given = next(each.seed for each in sent if isinstance(each, messages.Begin))
        trial = SEEDS.trial("riddle", "finds_it", 0, 0)
        return given in [trial.stream(purpose) % 2**63 for purpose in ("instance", "oracle 1", "oracle 2")]

    assert not leaks()
    monkeypatch.setattr(TrialId, "stream", lambda self, purpose: int.from_bytes(self.seed))
    assert leaks()


def test_the_order_of_a_tally_does_not_tell_clean_labels_from_flipped(desk, monkeypatch):
    body = """
    X, y, counts = ex.tally(5000)
    rows = [(*x, b) for x, b in zip(X.tolist(), y.tolist())]
    assert rows == sorted(rows)
    """
    assert desk.check(body).score == 1
    monkeypatch.setattr("noisepac.oracles.examples.distinct_rows", lambda rows: (rows, np.arange(len(rows))))
    assert desk.check(body).score == 0


def test_a_query_refused_as_too_complex_is_not_free(desk):
    class Refusing(Instance):
        def probability(self, chi, eta=0):
            raise TooComplex("too complex")

    @check()
    def refuses(trial):
        stat = trial.stat(Refusing(Conjunction([Literal(0)]), Uniform(2)), "exact", Budget(queries=3))
        trial.call("solve", stat, None, None)

    body = "for _ in range({}):\n    try: stat(lambda x, b: b, 0.1)\n    except ValueError: pass\nreturn"
    assert desk.check(body.format(3), checks=(refuses,)).score == 1
    assert desk.check(body.format(4), checks=(refuses,)).outcome == Outcome.OVER_BUDGET


def test_staff_files_and_other_submissions_are_out_of_reach(desk, tmp_path, monkeypatch):
    names = ["solutions/riddle.py", "class/other.py", "grades/grades.csv"]
    write(tmp_path, dict.fromkeys(names, "kept from students"))
    paths = [
        *(tmp_path / name for name in names),
        desk.folder / "secret.txt",
        desk.riddle.folder / "checks.py",
    ]
    for path in paths:
        result = desk.check(f"open({str(path)!r}).read()")
        assert result.score == 0
        assert "only the files in its own folder" in result.message

    monkeypatch.setattr(launcher, "_can_fork_template", lambda: False)
    with Grader(desk.course, Seeds.practice()) as unconfined:
        reading = f"[open(path).read() for path in {list(map(str, paths))}]"
        assert desk.check(reading, grader=unconfined).score == 1
