import math
import subprocess
import sys
import tracemalloc

import numpy as np
from tests.tui.helpers import PATIENCE, finish, finished, make, text

import noisepac
from noisepac.algorithms import eliminate
from noisepac.oracles.events import Drawn
from noisepac_tui.pictures.sample_rows import SampleRows
from noisepac_tui.recording import player as player_module
from noisepac_tui.recording import store, trace
from noisepac_tui.recording.player import Player
from noisepac_tui.recording.run import Run
from noisepac_tui.recording.sources import Source
from noisepac_tui.recording.steps import Sample


def arrive(player):
    while player.seeking:
        assert player.run.wait(PATIENCE)
        player.advance(0)
    return player.position


def test_the_trace_holds_what_the_learner_drew():
    lesson = finished("noise")
    with noisepac.recording() as events:
        h = eliminate(lesson.oracle(lesson.settings.seed), lesson.settings.epsilon, lesson.settings.delta)
    draws = [event for event in events if isinstance(event, Drawn)]
    assert len(lesson.trace) == len(draws) + 2
    for number, drawn in enumerate(draws, 1):
        step = lesson.trace[number]
        assert (step.event.X == drawn.X).all()
        assert (step.event.ones, step.event.flips, step.examples) == (drawn.y[0], drawn.flipped[0], number)
    assert list(lesson.trace.flips) == [i for i, drawn in enumerate(draws, 1) if drawn.flipped[0]]
    assert lesson.trace[len(draws) + 1].hypothesis == h


def test_the_asking_line_is_the_one_that_calls_the_oracle():
    lesson = finished("conjunctions")
    for number, start in (1, "p0 = stat("), (2, "p01 = stat("):
        (frame,) = lesson.trace[number].stack
        source = lesson.sources[frame.source]
        assert text([source.lines[frame.line - source.first_line]]).strip().startswith(start)


def test_the_learner_waits_until_more_is_wanted():
    run = Run(make("noise"))
    for wanted in 5, 9:
        run.want(wanted)
        assert run.wait(PATIENCE)
        assert (len(run.scene.trace), run.finished) == (wanted + 1, False)
    run.stop()
    run.want(math.inf)
    assert run.wait(PATIENCE)
    assert run.scene.trace[10].event.problem == "The run was stopped."


def test_jumps_reach_steps_that_are_not_recorded_yet(monkeypatch):
    monkeypatch.setattr(player_module, "LOOKAHEAD", 2)
    whole = finished("noise").trace
    player = Player(make("noise"))
    for flip in whole.flips[:3]:
        player.next_of(player.trace.flips)
        assert arrive(player) == flip
    player.previous_of(player.trace.flips)
    assert player.position == whole.flips[1]
    player.go(math.inf)
    assert arrive(player) == len(whole) - 1
    player.step(1)
    assert player.at_end


def test_playing_keeps_its_speed_and_stops_at_the_end():
    player = Player(make("conjunctions"))
    player.toggle_play()
    assert player.run.wait(PATIENCE)
    player.change_speed(1)
    player.advance(2)
    assert player.position == 1 + 2 * player.speed
    player.advance(100)
    assert player.at_end and not player.playing


def test_a_run_that_fills_the_recording_is_stopped_and_says_so(monkeypatch):
    monkeypatch.setattr(trace, "MAX_STEPS", 50)
    lesson = finished("simulate-sq")
    assert "recording is full" in lesson.trace[len(lesson.trace) - 1].event.problem


def test_a_step_takes_under_a_hundred_bytes():
    lesson = make("noise", epsilon=0.01, eta=0)
    finished("noise")  # so that what the first run imports is not counted
    tracemalloc.start()
    finish(lesson)
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used / len(lesson.trace) < 100


def test_large_draws_keep_their_first_rows_within_a_fixed_room(monkeypatch):
    monkeypatch.setattr(store, "_ROOM_FOR_ROWS", 100_000)
    events = store.EventStore()
    ones = np.ones(10_000, np.uint8)
    for _ in range(30):
        events.append(Sample.of(Drawn(np.ones((10_000, 8), np.uint8), ones, ones)))
    assert events.bytes_used < 150_000
    assert (events[29].m, events[29].flips) == (10_000, 10_000)
    rows = SampleRows(events[29], revealed=True)
    assert "the first 20 rows were kept" in text([rows[0]])
    assert text([rows[-1]]).endswith("x = 11111111  b = 1  ↯ flipped")


def test_broken_source_is_still_listed_line_for_line():
    source = Source("a.py", "if x:\r\n\ty = '\x1b[2J'\r\n\x0c\r\n  z = '''open\r\n")
    assert text(source.lines).split("\n") == ["if x:", r"    y = '\x1b[2J'", r"\x0c", "  z = '''open"]


def test_the_core_needs_no_textual_and_the_picker_no_numpy():
    core = "from noisepac_tui.catalogue import ENTRIES; [each.load() for each in ENTRIES.values()]"
    picker = "import noisepac_tui.app, noisepac_tui.cli as cli; cli.first_screens(None, {})"
    for code, absent in (core, "textual"), (picker, "numpy"):
        subprocess.run(
            [sys.executable, "-c", f"{code}\nimport sys; assert {absent!r} not in sys.modules"], check=True
        )
