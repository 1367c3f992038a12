"""Everything that crosses the channel.

The grader sends a Call and serves the worker's requests until Returned or Raised ends it. Calls nest: a
supplied learner runs in the grader and calls back the `stat` that the student gave it.
"""

from typing import Literal

import msgspec

from noisepac_grader.loading.program import Program
from noisepac_grader.worker.values import Array, Tagged, Value

MAX_WORKER_MESSAGE = 4 << 20

# From the grader.


class Load(Tagged):
    program: Program
    functions: tuple[str, ...]


class Begin(Tagged):
    """A new trial. `seed` is for the student's own coin flips."""

    seed: int
    watched: bool


class Call(Tagged):
    function: str | int  # a name in the submission, or a callback's id
    arguments: list[Value]


class Reply(Tagged):
    value: Value


class Counts(Tagged):
    counts: list[int]


class Arrays(Tagged):
    arrays: list[Array]


class Refusal(Tagged):
    """The request raises in the student's code: a new error, or the one that a callback raised."""

    kind: Literal["parameter", "type", "learner", "callback"]
    message: str = ""


class Halt(Tagged):
    """The trial is over; the worker only says where it was."""


# From the worker: endings.


class Ready(Tagged):
    missing: dict[str, str]


class Returned(Tagged):
    value: Value


class Raised(Tagged):
    kind: Literal["crash", "unwritten", "memory", "library"]
    message: str
    traceback: str = ""


# From the worker: requests.


class Query(Tagged):
    oracle: int
    tree: bytes
    tau: float


class Count(Tagged):
    oracle: int
    trees: list[bytes]
    m: int


class Sample(Tagged):
    oracle: int
    how: Literal["draw", "tally", "unlabeled", "one", "upcoming"]
    m: int = 0


class Invoke(Tagged):
    supplied: int
    method: str
    arguments: list[Value]
    keywords: dict[str, Value]


class Show(Tagged):
    hypothesis: Value
    note: str


# From the worker: remarks, which get no reply.


class Drew(Tagged):
    oracle: int
    count: int


class Note(Tagged):
    """Something that was skipped or guessed while the code was loaded or run."""

    text: str


class Line(Tagged):
    file: str
    line: int


FromGrader = Load | Begin | Call | Reply | Counts | Arrays | Refusal | Halt
Ending = Ready | Returned | Raised
FromWorker = Ending | Query | Count | Sample | Invoke | Drew | Note | Line | Show

encode = msgspec.msgpack.Encoder().encode
from_grader = msgspec.msgpack.Decoder(FromGrader).decode
from_worker = msgspec.msgpack.Decoder(FromWorker).decode
