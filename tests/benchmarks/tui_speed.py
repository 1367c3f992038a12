"""Times noisepac-tui in a real pseudo-terminal, beside an empty Textual app.

python tests/benchmarks/tui_speed.py [first-frame] [keys] [lessons]
"""

import fcntl
import math
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time

import psutil

TUI = [sys.executable, "-c", "from noisepac_tui.cli import main; main()"]
# The least that an app can do about a key: change one word.
EMPTY = [
    sys.executable,
    "-c",
    """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    presses = 0
    def compose(self):
        yield Static("Quit")
    def on_key(self):
        self.presses += 1
        self.query_one(Static).update(f"step {self.presses}")
Empty().run()
""",
]
BYTECODE = tempfile.TemporaryDirectory()
LEFT, END = b"\x1b[D", b"\x1b[F"
SIZES = (80, 24), (160, 48)
MILLION_EVENTS = {
    "simulate-sq": ["--n", "40"],
    "noise": ["--n", "10", "--epsilon", "0.0001"],
    "tightest-fit": ["--epsilon", "0.0000145"],
}
TEN_TIMES = {
    "noise": {"n": "40"},
    "tightest-fit": {"epsilon": "0.01"},
    "conjunctions": {"n": "40"},
    "noisy-query": {"n": "40", "tau": "0.002"},
    "simulate-sq": {"epsilon": "0.02"},
    "erm": {"n": "40"},
    "vertex-cover": {"n": "20"},  # its limit: the search is exponential
}


class Terminal:
    def __init__(self, command, size):
        self.screen, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        # Keep bytecode, as an installed copy does, without writing into the checkout.
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": BYTECODE.name}
        self.started = time.perf_counter()
        self.process = psutil.Popen(command, stdin=child, stdout=child, stderr=child, env=environment)
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)

    def read_until(self, text, seconds=120):
        seen, deadline = b"", time.perf_counter() + seconds
        while text.encode() not in seen:
            if not select.select([self.screen], [], [], max(0, deadline - time.perf_counter()))[0]:
                raise subprocess.TimeoutExpired(text, seconds)
            seen = seen[-200:] + os.read(self.screen, 1 << 16)

    def drain(self, quiet):
        """Read until nothing comes for `quiet` seconds, and give the time of the last byte."""
        last = time.perf_counter()
        while select.select([self.screen], [], [], quiet)[0]:
            os.read(self.screen, 1 << 16)
            last = time.perf_counter()
        return last

    def cpu(self):
        return sum(self.process.cpu_times()[:2])

    def press_often(self, presses=100):
        """The median milliseconds from a key to the end of its frame, and the CPU milliseconds for each."""
        waits, cpu = [], self.cpu()
        for _ in range(presses):
            start = time.perf_counter()
            os.write(self.screen, LEFT)
            select.select([self.screen], [], [], 5)
            waits.append(self.drain(0.04) - start)
        return 1000 * statistics.median(waits), 1000 * (self.cpu() - cpu) / presses


def first_frame():
    print("first frame, median of 9          wall s   CPU s")
    commands = {"empty Textual app": EMPTY, "picker": TUI}
    commands |= {name: [*TUI, name] for name in ("conjunctions", "simulate-sq")}
    for name, command in commands.items():
        times = []
        for _ in range(1 + 9):
            with Terminal(command, SIZES[0]) as terminal:
                terminal.read_until("Quit")
                times.append((time.perf_counter() - terminal.started, terminal.cpu()))
        wall, cpu = map(statistics.median, zip(*times[1:], strict=True))
        print(f"  {name:<30}{wall:8.2f}{cpu:8.2f}")


def keys():
    print("a key press with 10^6 events      wall ms  CPU ms   x empty (wall, CPU)   recording CPU s   MB")
    for size in SIZES:
        with Terminal(EMPTY, size) as terminal:
            terminal.read_until("Quit")
            terminal.drain(0.3)
            least_wall, least_cpu = terminal.press_often()
        print(f"  {f'empty Textual app {size}':<30}{least_wall:8.1f}{least_cpu:8.1f}")
        for name, options in MILLION_EVENTS.items():
            with Terminal([*TUI, name, *options], size) as terminal:
                terminal.read_until("Quit")
                terminal.drain(0.3)
                os.write(terminal.screen, END)
                terminal.read_until("Done:")
                terminal.drain(0.3)
                recording = terminal.cpu()
                wall, cpu = terminal.press_often()
                megabytes = terminal.process.memory_info().rss / 1e6
            ratios = f"{wall / least_wall:10.2f}{cpu / least_cpu:8.2f}"
            print(f"  {f'{name} {size}':<30}{wall:8.1f}{cpu:8.1f}{ratios}{recording:18.1f}{megabytes:9.0f}")


def lessons():
    from noisepac_tui.catalogue import LESSONS
    from noisepac_tui.recording.run import Run
    from noisepac_tui.recording.scene import View

    print("lesson                               steps   run CPU s   one picture, CPU ms")
    for name, entry in LESSONS.items():
        kind = entry.load()
        for options in {}, TEN_TIMES[name]:
            start = time.process_time()
            run = Run(lesson := kind.from_options(options))
            run.want(math.inf)
            run.wait(600)
            ran, steps = time.process_time(), len(lesson.trace)
            for i in range(50):
                lesson.picture(View(lesson.trace[i * steps // 50], True), 80, 30)
            picture = (time.process_time() - ran) * 1000 / 50
            label = " ".join([name, *(f"{key}={value}" for key, value in options.items())])
            print(f"  {label:<32}{steps:>9,}{ran - start:12.3f}{picture:12.2f}")


if __name__ == "__main__":
    parts = {"first-frame": first_frame, "keys": keys, "lessons": lessons}
    for part in sys.argv[1:] or parts:
        parts[part]()
