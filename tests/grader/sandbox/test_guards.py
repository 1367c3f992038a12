"""Each probe is refused in a confined worker, and succeeds once its guard is switched off.

Probes are small, and aimed only at the files, process and loopback listener that `targets` makes.
"""

import socket
import subprocess
import sys
from typing import NamedTuple

import pytest
from tests.grader.sandbox.harness import (
    IS_ROOT,
    NO_CHROOT,
    NO_LANDLOCK,
    NO_LISTENER,
    attempt,
    begin,
    linux_only,
    open_sandbox,
    root_only,
    run,
)

from noisepac_grader.errors import NoConfinement
from noisepac_grader.sandbox import Died

pytestmark = linux_only

IMPORTS = """
import os
from noisepac_grader.sandbox.linux import confine, jail, landlock, policy, quota, selftest
"""
NO_SELF_TEST = "selftest.find_faults = lambda root: ()\n"
EMPTY_JAIL = "jail.Jail._mirror = lambda *_: None\n"  # Quick to build.
SWITCH_OFF = {
    "landlock": "landlock.Landlock.enter = lambda self, folder: os.chdir(folder)\n",
    "seccomp": "selftest._filter = lambda listens: selftest.Filter([], default=policy.ALLOW)\n",
    "rlimits": "confine.limit_resources = lambda address_space: None\n",
    "quota": "quota.Quota._space_is_used_up = quota.Quota._threads = lambda *_: 0\n",
    "mappings": "quota.Quota._deleted_but_mapped = lambda *_: 0\n",
    "capabilities": "confine.drop_capabilities = lambda: None\n",
    "descriptors": "confine.close_inherited = lambda: None\n",
}
SWITCH_OFF["landlock and seccomp"] = SWITCH_OFF["landlock"] + SWITCH_OFF["seccomp"]


class Probe(NamedTuple):
    guard: str
    code: str
    advice: str = ""


LIBC = """
import ctypes
libc = ctypes.CDLL(None, use_errno=True)
def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
"""
MANY_FILES = "for i in range(1100): open(f'f{i}', 'w').close()"
MANY_THREADS = """
import threading
threading.stack_size(1 << 18)
for _ in range(80): threading.Thread(target=time.sleep, args=[5]).start()
"""
MAPPED_AFTER_DELETION = """
libc.mmap.restype = ctypes.c_void_p
for i in range(20):
    with {opening} as file:
        file.write(b"x")
        libc.mmap(None, ctypes.c_size_t(1), 1, 2, file.fileno(), ctypes.c_long(0))
    {removal}
"""
DELETED = MAPPED_AFTER_DELETION.format(opening="open('f', 'w+b')", removal="os.remove('f')")
REPLACED = MAPPED_AFTER_DELETION.format(opening="open('f', 'w+b')", removal="os.rename('f', 'g')")
NAMELESS = MAPPED_AFTER_DELETION.format(opening="open(os.open('.', os.O_TMPFILE | 2), 'wb')", removal="")
OPEN_DESCRIPTORS = """
def is_open(number):
    try: return bool(os.fstat(number))
    except OSError: return False
if not any(map(is_open, range(4, 200))): raise OSError("none is open")
"""
PROBES = {
    "read a secret": Probe("landlock", "open(secret).read()", "own folder"),
    "list its folder": Probe("landlock", "os.listdir(os.path.dirname(secret))"),
    "list other workspaces": Probe("landlock", "os.listdir('..')", "own folder"),
    "read /proc": Probe("landlock", "open(f'/proc/{victim}/cmdline').read()"),
    "append to a file": Probe("landlock", "open(secret, 'a').close()"),
    "create a file": Probe("landlock", "open(secret + '.new', 'w').close()"),
    "rename a file": Probe("landlock", "os.rename(secret, secret + '~'); os.rename(secret + '~', secret)"),
    "delete a file": Probe("landlock", "os.remove(secret + '.old'); open(secret + '.old', 'x')"),
    "write beside its folder": Probe("landlock", "open('../note', 'w').close()", "own folder"),
    "connect": Probe("seccomp", "import socket; socket.socket().connect(('127.0.0.1', port))", "network"),
    "open a local socket": Probe("seccomp", "import socket; socket.socket(socket.AF_UNIX)", "network"),
    "fork": Probe("seccomp", "os.waitpid(os.fork() or os._exit(0), 0)", "processes"),
    "signal": Probe("seccomp", "import signal; os.kill(victim, signal.SIGCONT)", "signal"),
    "signal by way of a pipe": Probe("seccomp", "import fcntl; fcntl.fcntl(os.pipe()[0], 8, victim)"),
    "change limits": Probe("seccomp", "import resource; resource.prlimit(victim, 4, (0, 0))"),
    "change a mode": Probe("seccomp", "os.chmod(secret, 0o600)", "permissions"),
    "change a time": Probe("seccomp", "os.utime(secret)", "times"),
    "make a folder we cannot empty": Probe("seccomp", "os.mkdir('closed', 0o500)"),
    "hold memory in a file": Probe("seccomp", "checked(libc.memfd_create(b'memory', 0))"),
    "outlive the template": Probe("seccomp", "checked(libc.prctl(1, 0, 0, 0, 0))"),
    "reserve disk space": Probe("seccomp", "os.posix_fallocate(os.open('f', os.O_CREAT | os.O_RDWR), 0, 9)"),
    "truncate by opening": Probe("landlock and seccomp", "os.open(secret, os.O_RDONLY | os.O_TRUNC)"),
    "make a link": Probe("landlock and seccomp", "os.symlink(secret, 'link')", "links"),
    "trace": Probe("landlock and seccomp", "checked(libc.ptrace(0x4206, victim, 0, 0))"),
    "run a program": Probe("landlock and seccomp", "import subprocess; subprocess.run([python, '-V'])"),
    "take memory": Probe("rlimits", "import mmap; mmap.mmap(-1, 1 << 30)", "memory"),
    "write a huge file": Probe("rlimits", "open('big', 'w').truncate(17 << 20)", "16 MB"),
    "open many files": Probe("rlimits", "kept = [os.dup(0) for _ in range(60)]", "48 files"),
    "make many files": Probe("quota", MANY_FILES, "1000 files"),
    "nest many folders": Probe("quota", "os.makedirs('d/' * 150)", "1000 files"),
    "write many bytes": Probe("quota", "for i in range(20): open(f'f{i}', 'w').truncate(8 << 20)", "64 MB"),
    "start many threads": Probe("quota", MANY_THREADS, "64 threads"),
    "keep deleted files": Probe("mappings", DELETED, "64 MB"),
    "keep replaced files": Probe("mappings", REPLACED, "64 MB"),
    "keep nameless files": Probe("mappings", NAMELESS, "64 MB"),
    "override permissions": Probe("capabilities", "os.open('f', os.O_CREAT | os.O_WRONLY, 0); open('f')"),
    "use an inherited descriptor": Probe("descriptors", OPEN_DESCRIPTORS),
}
# Lets the probe trace it where Yama would otherwise refuse, guard or no guard.
VICTIM = "import ctypes; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0); print(); input()"


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    secret = tmp_path_factory.mktemp("staff") / "secret.txt"
    secret.write_text("the course secret")
    secret.with_suffix(".txt.old").touch()
    command = ["setpriv", "--bounding-set=-all"] * IS_ROOT + [sys.executable, "-Suc", VICTIM]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as victim,
    ):
        victim.stdout.readline()
        names = {
            "secret": str(secret),
            "victim": victim.pid,
            "port": listener.getsockname()[1],
            "python": sys.executable,
        }
        yield f"globals().update({names!r})\n{LIBC}"
        victim.kill()


def try_probe(sandbox, targets, probe):
    with sandbox.start({}, memory_mb=128) as process:
        run(process, targets)
        return attempt(process, probe.code)


@pytest.mark.parametrize("name", PROBES)
def test_the_probe_is_refused_with_advice(confined, targets, name):
    outcome, message = try_probe(confined, targets, PROBES[name])
    assert outcome in ("PermissionError", "FileNotFoundError", "OSError", "RuntimeError")
    assert PROBES[name].advice in message


@pytest.mark.parametrize("guard", SWITCH_OFF)
def test_the_probes_succeed_without_their_guard(landlocked, tmp_path, targets, guard):
    if guard == "capabilities" and not IS_ROOT:
        pytest.skip("only root has any")
    with open_sandbox(tmp_path, IMPORTS + NO_SELF_TEST + SWITCH_OFF[guard]) as sandbox:
        probes = {name: probe for name, probe in PROBES.items() if probe.guard == guard}
        outcomes = {name: try_probe(sandbox, targets, probe) for name, probe in probes.items()}
    assert probes
    assert outcomes == dict.fromkeys(probes, ("done", None))


@pytest.mark.parametrize(
    ("guard", "fault"), [("landlock", "could read a file outside"), ("seccomp", "could open a socket")]
)
def test_the_self_test_notices_a_guard_that_does_nothing(landlocked, tmp_path, guard, fault):
    prelude = IMPORTS + SWITCH_OFF[guard] + "os.geteuid = lambda: 1\n"
    with open_sandbox(tmp_path, prelude) as sandbox, pytest.raises(NoConfinement, match=fault):
        sandbox.start({}, memory_mb=128)


@root_only
@pytest.mark.parametrize(
    ("switch_off", "fault"),
    [
        ("jail.Jail.enter = lambda _, folder: os.chdir(folder)\n", "could read a file outside"),
        ("os.setuid = lambda _: None\n", "could list"),
    ],
)
def test_the_self_test_notices_a_jail_that_does_not_hold(tmp_path, switch_off, fault):
    prelude = NO_LANDLOCK + IMPORTS + EMPTY_JAIL + switch_off
    with open_sandbox(tmp_path, prelude) as sandbox, pytest.raises(NoConfinement, match=fault):
        sandbox.start({}, memory_mb=128)


def test_with_nothing_to_confine_it_grading_refuses_and_practice_goes_on(tmp_path):
    prelude = IMPORTS + EMPTY_JAIL + NO_LANDLOCK + NO_CHROOT
    with open_sandbox(tmp_path, prelude) as sandbox, pytest.raises(NoConfinement, match=r"WSL2.*container"):
        sandbox.start({}, memory_mb=128)
    with open_sandbox(tmp_path, prelude, required=False) as sandbox:
        assert sandbox.confinement == "none"
        assert run(sandbox.start({}, memory_mb=128), "result = 6 * 7") == 42


def test_a_kernel_that_cannot_hold_calls_still_bounds_files_and_threads(tmp_path):
    with open_sandbox(tmp_path, NO_LISTENER) as sandbox:
        for code, limit in ((MANY_FILES, "1000 files"), (MANY_THREADS, "64 threads")):
            with sandbox.start({}, memory_mb=128) as process, pytest.raises(Died, match=limit):
                assert run(process, "result = os.listdir()") == []
                begin(process, code + "\ntime.sleep(5)")
                process.receive()


@pytest.mark.parametrize("version", [1, 2])
def test_early_versions_of_landlock_are_enough(landlocked, tmp_path, targets, version):
    prelude = IMPORTS + (
        "real = landlock.call\n"
        f"landlock.call = lambda *call: {version} if call[1:] == (444, 0, 0, 1) else real(*call)\n"
    )
    with open_sandbox(tmp_path, prelude) as sandbox:
        assert sandbox.confinement == "landlock+seccomp"
        for probe in PROBES.values():
            if "landlock" in probe.guard:
                assert try_probe(sandbox, targets, probe)[0] == "PermissionError", probe.code


def test_a_worker_cannot_pass_off_its_own_death_as_our_fault(confined):
    with confined.start({}, memory_mb=128) as process:
        assert attempt(process, "os.kill(os.getpid(), 9)")[0] == "PermissionError"
        assert attempt(process, "import signal; signal.raise_signal(9)")[0] == "PermissionError"


@pytest.mark.parametrize(
    ("prelude", "guarded"),
    [
        pytest.param("", True, id="landlock"),
        pytest.param(NO_LANDLOCK, True, id="chroot", marks=root_only),
        pytest.param(IMPORTS + NO_SELF_TEST + SWITCH_OFF["landlock"], False, id="switched off"),
    ],
)
def test_installed_packages_are_read_only_and_the_checks_among_them_are_hidden(
    landlocked, tmp_path, monkeypatch, prelude, guarded
):
    site = tmp_path / "venv" / "site-packages"
    library, checks = site / "library.py", site / "noisepac_assignments" / "checks.py"
    beside, above = tmp_path / "venv" / "results.json", tmp_path / "solution.py"
    checks.parent.mkdir(parents=True)
    for path in (library, checks, beside, above):
        path.write_text("value = 1")
    library.chmod(0o666)
    monkeypatch.setattr(sys, "path", [*sys.path, str(site)])
    with open_sandbox(tmp_path, prelude) as sandbox, sandbox.start({}, memory_mb=128) as process:
        assert run(process, "from library import value as result") == 1
        probes = [
            f"open({str(library)!r}, 'a')",
            *(f"open({str(path)!r})" for path in (checks, beside, above)),
        ]
        assert [attempt(process, probe)[0] != "done" for probe in probes] == [guarded] * 4


def test_two_running_submissions_cannot_see_each_other(landlocked):
    with (
        landlocked.start({"answer.py": b"mine"}, memory_mb=128) as first,
        landlocked.start({}, memory_mb=128) as second,
    ):
        path = run(first, "result = os.path.abspath('answer.py')")
        assert attempt(second, f"open({path!r})")[0] == "PermissionError"
        assert attempt(second, "import noisepac_assignments.__init__")[0] != "done"
        assert attempt(second, "import solutions")[0] == "ModuleNotFoundError"
