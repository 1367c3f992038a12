"""Working directories, the template's surroundings, and what is left behind."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from tests.grader.sandbox.harness import (
    begin,
    eventually,
    has_ended,
    linux_only,
    open_sandbox,
    run,
    write_entry,
)

from noisepac_grader.sandbox import SandboxFault

FILES = {"answer.py": b"mine", "data/big.bin": b"data", "data/deep/notes.txt": b"notes", "empty": b""}
SNAPSHOT = """
import pathlib
result = {path.as_posix(): path.is_file() and path.read_bytes() for path in pathlib.Path().rglob("*")}
"""
VANDALISM = """
import shutil
open("answer.py", "w").write("evil")
shutil.rmtree("data/deep")
open("data/deep", "w").close()
os.remove("empty")
os.makedirs("empty/inner")
open("note", "w").close()
"""
GRADER = """
import os, sys, time
from noisepac_grader.sandbox import Sandbox, launcher
launcher._can_fork_template = lambda: sys.argv[3] == "confined"
sys.path.append(sys.argv[1])
with Sandbox(required=False, entry=sys.argv[2]) as sandbox, sandbox.start({}, memory_mb=64) as process:
    process.send(b"channel.send(b'%d %d' % (os.getpid(), os.getppid())); channel.receive()")
    try:
        print(process.receive().decode(), flush=True)
        time.sleep(30)
    except KeyboardInterrupt:
        process.send(b"")
        print(process.receive().decode(), flush=True)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@contextmanager
def separate_grader(folder, kind):
    command = [sys.executable, "-c", GRADER, folder, write_entry(folder), kind]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as grader:
        try:
            yield grader, [int(pid) for pid in grader.stdout.readline().split()]
        finally:
            grader.kill()


@pytest.mark.parametrize("kind", ["landlocked", "jailed", "plain"])
def test_each_worker_finds_the_submission_as_it_was_sent(request, kind):
    sandbox = request.getfixturevalue(kind)
    identity = "result = os.getcwd(), os.stat('data/big.bin').st_ctime_ns"
    with sandbox.start(FILES, memory_mb=64) as process:
        staged = run(process, identity)
        run(process, VANDALISM)
    with sandbox.start(FILES, memory_mb=64) as process:
        assert run(process, SNAPSHOT) == FILES | {"data": False, "data/deep": False}
        assert run(process, identity) == staged  # The untouched file was not written again.
    with sandbox.start({"other.py": b"theirs"}, memory_mb=64) as process:
        assert run(process, SNAPSHOT) == {"other.py": b"theirs"}
        assert run(process, f"result = os.path.exists({staged[0]!r})") is False


@pytest.mark.parametrize("name", ["../escape", "a/../../escape", "{temporary}/escape"])
def test_a_file_name_cannot_lead_out_of_the_folder(temporary, plain, name):
    with pytest.raises(ValueError, match="inside the submission"):
        plain.start({name.format(temporary=temporary): b""}, memory_mb=64)
    assert not list(temporary.rglob("escape"))


@pytest.mark.parametrize("plain", [False, True])
def test_nothing_is_taken_from_the_grader_s_folder_or_environment(tmp_path, monkeypatch, plain):
    submission = tmp_path / "submission"
    submission.mkdir()
    for name in ("sitecustomize", "usercustomize", "numpy", "noisepac", "noisepac_grader", "struct"):
        (submission / f"{name}.py").write_text("raise SystemExit('planted')")
    monkeypatch.chdir(submission)
    monkeypatch.setattr(sys, "path", ["", str(submission), *sys.path])
    monkeypatch.setenv("PYTHONPATH", str(submission))
    monkeypatch.setenv("COURSE_SECRET", "hidden")
    with open_sandbox(tmp_path, required=False, plain=plain) as sandbox:
        process = sandbox.start({}, memory_mb=256)
        assert run(process, "import numpy; result = int(numpy.ones(2).sum())") == 2
        assert "hidden" not in run(process, "result = str(os.environ)")
        assert run(process, "result = sys.flags.hash_randomization") == 0


@pytest.mark.parametrize("plain", [False, True])
def test_closing_reaps_everything_and_leaves_no_folder(tmp_path, temporary, plain):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with open_sandbox(tmp_path, required=False, plain=plain) as sandbox:
        process = sandbox.start(FILES, memory_mb=64)
        pid = run(process, "while time.process_time() < 0.4: pass\nresult = os.getpid()")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert sum(after[:2]) - sum(before[:2]) >= 0.39
    assert has_ended(pid)
    with pytest.raises(ValueError, match="closed"):
        sandbox.start(FILES, memory_mb=64)
    assert not list(temporary.iterdir())


@linux_only
def test_workers_leak_no_descriptors(landlocked):
    def count(template):
        return [len(os.listdir(f"/proc/{pid}/fd")) for pid in ("self", template)]

    counts = []
    for number in range(3):
        with landlocked.start({"n": bytes(number)}, memory_mb=64) as process:
            counts.append(count(run(process, "open('log', 'w').close(); result = os.getppid()")))
    assert counts[0] == counts[-1]


def test_many_workers_can_run_at_once(landlocked):
    processes = [landlocked.start(FILES, memory_mb=64) for _ in range(40)]
    assert len({run(process, "result = os.getcwd()") for process in processes}) == 40
    for process in processes:
        process.close()


@linux_only
def test_the_thread_that_opened_the_sandbox_may_end(tmp_path, monkeypatch):
    opening = open_sandbox(tmp_path)
    with ThreadPoolExecutor(1) as pool:
        process = pool.submit(lambda: opening.__enter__().start({}, memory_mb=64)).result()
    monkeypatch.setattr(time, "thread_time", lambda: 1000.0)  # this thread's past is not the student's
    try:
        assert run(process, "time.sleep(0.05); result = 1") == 1
    finally:
        opening.__exit__(None, None, None)


@pytest.mark.parametrize("kind", [pytest.param("confined", marks=linux_only), "plain"])
def test_workers_die_with_a_killed_grader(tmp_path, temporary, kind):
    with separate_grader(tmp_path, kind) as (grader, pids):
        grader.kill()
    assert len(pids) == 2
    assert eventually(lambda: all(map(has_ended, pids)))
    assert kind == "plain" or not list(temporary.iterdir())


@pytest.mark.parametrize("kind", [pytest.param("confined", marks=linux_only), "plain"])
def test_ctrl_c_reaches_only_the_grader(tmp_path, kind):
    with separate_grader(tmp_path, kind) as (grader, _):
        os.killpg(grader.pid, signal.SIGINT)
        assert grader.stdout.readline() == "('done', None)\n"
        assert grader.wait() == 0


def test_abandoned_folders_are_swept_and_those_in_use_are_not(tmp_path, temporary):
    with open_sandbox(tmp_path, plain=True):
        (in_use,) = temporary.iterdir()
        abandoned = temporary / "noisepac-sandbox-abandoned"
        abandoned.mkdir()
        (abandoned / "lock").touch()
        for folder in (in_use, abandoned):
            os.utime(folder, (0, 0))
        with open_sandbox(tmp_path, plain=True):
            assert in_use.exists()
            assert not abandoned.exists()


@linux_only
@pytest.mark.parametrize("guarded", [True, False])
def test_a_dead_template_takes_its_workers_along_and_is_replaced(tmp_path, guarded):
    switch_off = "from noisepac_grader.sandbox.linux import confine; confine.die_with = id\n"
    with open_sandbox(tmp_path, "" if guarded else switch_off) as sandbox:
        with sandbox.start({}, memory_mb=64) as process:
            template = run(process, "result = os.getppid()")
            begin(process, f"while os.getppid() == {template}: time.sleep(0.001)\ntime.sleep(0.05)")
            os.kill(template, signal.SIGKILL)
            if guarded:
                with pytest.raises(SandboxFault, match="died"):
                    process.receive()
            else:
                assert process.receive() == b"('done', None)"
        assert run(sandbox.start({}, memory_mb=64), "result = os.getppid()") != template


@pytest.mark.parametrize("plain", [False, True])
def test_an_entry_that_cannot_be_imported_is_our_fault(tmp_path, plain):
    with (
        open_sandbox(tmp_path, "import no_such_module\n", required=False, plain=plain) as sandbox,
        pytest.raises(SandboxFault, match="no_such_module"),
    ):
        sandbox.start({}, memory_mb=64)


FULL_DISK = """
import sys, pytest
from noisepac_grader.sandbox import SandboxFault
from tests.grader.sandbox.harness import attempt, open_sandbox
with open_sandbox(sys.argv[1]) as sandbox:
    with pytest.raises(OSError, match="No space"):
        sandbox.start({"big": bytes(8 << 20)}, memory_mb=64)
    with pytest.raises(SandboxFault, match="is full"), sandbox.start({}, memory_mb=64) as process:
        attempt(process, sys.argv[2])
    with sandbox.start({}, memory_mb=64) as process:
        assert attempt(process, "pass") == ("done", None)
"""


@linux_only
@pytest.mark.parametrize(
    "code",
    [
        "open('log', 'wb').write(bytes(8 << 20))",
        "import tempfile\nwith tempfile.TemporaryFile() as file: file.write(bytes(8 << 20))",
    ],
)
def test_a_full_disk_is_our_fault(landlocked, tmp_path, temporary, code):
    small_disk = ["unshare", "-Urm", "sh", "-c", 'mount -t tmpfs -o size=4m none "$TMPDIR" && exec "$@"', "-"]
    if subprocess.run([*small_disk, "true"], capture_output=True).returncode:
        pytest.skip("cannot make a small file system here")
    command = [*small_disk, sys.executable, "-c", FULL_DISK, tmp_path, code]
    result = subprocess.run(
        command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=60
    )
    assert result.returncode == 0, result.stderr
