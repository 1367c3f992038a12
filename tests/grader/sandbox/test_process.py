"""Frames, output, time limits and deaths, in confined and in plain workers."""

import os
import random
import threading
import time

import pytest
from tests.grader.sandbox.harness import attempt, begin, run

from noisepac_grader.sandbox import MAX_FRAME, BadFrame, Died, SandboxFault, TimedOut, limits
from noisepac_grader.sandbox.allowance import Allowance

ECHO = "while True: channel.send(channel.receive())"


@pytest.fixture
def process(either):
    with either.start({}, memory_mb=128) as process:
        yield process


@pytest.fixture
def short_sleep(monkeypatch):
    monkeypatch.setattr(limits, "SHORTEST_SLEEP_SECONDS", 0.05)
    monkeypatch.setattr(limits, "LONGEST_SLEEP_SECONDS", 0.05)


def test_frames_of_any_size_arrive_whole_and_in_order(process):
    run(process, "pass")
    begin(process, ECHO)
    for size in (0, 1, 65528, 65529, 1 << 20, (1 << 20) + 1, MAX_FRAME):
        frame = random.Random(size).randbytes(size)
        process.send(frame)
        assert process.receive() == frame
    frames = [bytes([size]) * size for size in range(30)]
    for frame in frames:
        process.send(frame)
    assert [process.receive() for _ in frames] == frames


def test_an_oversized_frame_is_refused_by_its_header(process):
    begin(process, f"os.write(channel._outgoing, ({MAX_FRAME} + 1).to_bytes(8, 'little')); time.sleep(30)")
    for _ in range(2):
        with pytest.raises(BadFrame, match="16 MB"):
            process.receive()


def test_output_is_handed_over_once_and_a_flood_keeps_only_its_end(process):
    run(process, "print('é', end=''); os.write(2, b'\\xff')")
    assert process.output() == "é\ufffd"
    assert process.output() == ""
    run(process, "for _ in range(2000): print('x' * 4000)\nprint('last', end='')")
    assert process.output().replace("\r", "").endswith("x" * 3000 + "\nlast")
    run(process, "print('x' * 100_000)")
    assert len(process.output()) == limits.OUTPUT_BYTES
    assert attempt(process, "input()")[0] == "EOFError"


@pytest.mark.parametrize(
    "code", ["while True: pass", "while True: channel.send(b'')", "while True: print('x' * 999)"]
)
def test_endless_work_runs_out_of_cpu_time(process, code):
    begin(process, code)
    process.allow(0.05)
    with pytest.raises(TimedOut, match=r"0\.05 s of CPU"):
        while True:
            process.receive()


def test_work_done_for_the_worker_counts_and_each_allowance_starts_afresh(landlocked):
    def burn(seconds):
        until = time.thread_time() + seconds
        while time.thread_time() < until:
            pass

    with landlocked.start({}, memory_mb=128) as process:
        for _ in range(4):
            process.allow(0.1)
            burn(0.04)
            run(process, "pass")
        burn(0.1)
        with pytest.raises(TimedOut, match="CPU"):
            run(process, "pass")


@pytest.mark.parametrize(
    "code",
    [
        "time.sleep(60)",
        "while True: time.sleep(0.003); channel.send(b'')",
        "os.close(channel._outgoing); time.sleep(60)",
        "os.write(channel._outgoing, b'abc'); time.sleep(60)",
    ],
)
def test_sleepers_are_stopped(process, short_sleep, code):
    begin(process, code)
    with pytest.raises(TimedOut, match="sleeping"):
        while True:
            process.receive()


def test_sending_to_a_worker_that_does_not_read_ends(process, short_sleep):
    begin(process, "time.sleep(60)")
    with pytest.raises(TimedOut, match="sleeping"):
        process.send(bytes(20 << 20))


def test_a_paused_grader_is_not_a_sleeping_worker(process, short_sleep):
    for _ in range(3):
        time.sleep(0.06)
        assert run(process, "result = 1") == 1


def test_waiting_for_a_core_is_not_sleeping(landlocked, short_sleep):
    spin = "until = time.process_time() + 0.1\nwhile time.process_time() < until: "
    with landlocked.start({}, memory_mb=128) as process:
        crowd = [process, *(landlocked.start({}, memory_mb=128) for _ in range(4))]
        for member in crowd:
            os.sched_setaffinity(run(member, "result = os.getpid()"), [min(os.sched_getaffinity(0))])
        for rival in crowd[1:]:
            begin(rival, "until = time.monotonic() + 10\nwhile time.monotonic() < until: pass")
        try:
            assert run(process, spin + "pass\nresult = 1") == 1
        finally:
            for rival in crowd[1:]:
                rival.close()


@pytest.mark.parametrize(("queued_per_tick", "busy"), [(0.01, False), (0.0, True)])
def test_either_sign_of_a_crowded_machine_excuses_a_wait(queued_per_tick, busy):
    class Gauge:
        queued = 0.0

        def cpu_seconds(self):
            return 0.0

        def queued_seconds(self):
            self.queued += queued_per_tick
            return self.queued

        def is_busy(self):
            return busy

    allowance = Allowance(Gauge(), 1)
    for _ in range(300):
        allowance.charge(0.01, silent=True)
    queued_per_tick, busy = 0.0, False
    with pytest.raises(TimedOut, match="2 s sleeping"):
        for _ in range(300):
            allowance.charge(0.01, silent=True)


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("os._exit(3)", "exit status 3"),
        ("exit()", "exit status 0"),
        ("import ctypes; ctypes.memset(0, 0, 1)", "segmentation fault"),
        ("os.abort()", "SIGABRT"),
    ],
)
def test_a_death_is_named_and_the_last_words_are_kept(process, code, named):
    begin(process, f"print('last words', end=''); channel.send(b'sent'); {code}")
    assert process.receive() == b"sent"
    with pytest.raises(Died, match=named):
        process.receive()
    with pytest.raises(Died, match=named):
        process.send(b"")
    process.close()
    assert process.output() == "last words"


def test_another_thread_can_stop_a_run(process):
    begin(process, "while True: pass")
    threading.Timer(0.02, process.kill).start()
    with pytest.raises(Died, match="stopped"):
        process.receive()


def test_a_kill_from_outside_is_not_the_student_s_fault(process):
    os.kill(run(process, "result = os.getpid()"), 9)
    with pytest.raises(SandboxFault, match="from outside"):
        process.receive()


def test_a_plain_worker_is_held_to_its_memory_limit(plain):
    with plain.start({}, memory_mb=16) as process, pytest.raises(Died, match="16 MB of memory"):
        run(process, "kept = b'x' * (64 << 20); time.sleep(5)")
