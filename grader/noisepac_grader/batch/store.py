"""What a batch keeps between runs. Fields may be added with defaults; any other change needs a new format."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path

import msgspec
from msgspec import Struct

from noisepac_grader.batch.folder import Folder, checksum
from noisepac_grader.errors import BadInput
from noisepac_grader.results import ExerciseResult

FORMAT = 1


class Status(StrEnum):
    GRADED = "graded"
    NOT_SUBMITTED = "not submitted"
    UNREADABLE = "unreadable"
    UNMATCHED = "unmatched"
    AMBIGUOUS = "several answers"
    FAULT = "grader fault"
    AWAITING_MARKS = "awaiting marks"
    PENDING = "not graded yet"


class Graded(Struct, kw_only=True):
    """One exercise's marks, with all that they depend on."""

    digest: str  # of the submission
    conditions: str  # a checksum of the checks, the limits, noisepac's code and the secret
    result: ExerciseResult
    confinement: str
    versions: dict[str, str]
    handed_in: datetime | None = None
    signature: bytes = b""


class Record(Struct, kw_only=True):
    """One hand-in. `graded` holds only runs that gave marks, so a failed run takes nothing away."""

    format: int = FORMAT
    graded: dict[str, Graded] = {}
    # The rest describes the latest run.
    digest: str = ""
    notes: list[str] = []
    failed: dict[str, ExerciseResult] = {}
    problem: tuple[Status, str] | None = None


class Published(Struct):
    status: Status
    scores: dict[str, float | None]
    total: float | None
    maximum: float


class State(Struct, kw_only=True):
    format: int = FORMAT
    options: dict[str, str] = {}
    exercises: list[str] = []
    time_factors: dict[str, dict[str, float]] = {}  # from appeals: by hand-in, then by exercise
    published: dict[str, Published] = {}
    uploaded: dict[str, dict[str, list[float]]] = {}  # what any upload has held: by column, then by id
    tables: list[str] = []  # checksums of the tables as they were written


class _Versioned(Struct):
    format: int


def load_state(folder: Folder) -> State:
    file = folder.state / "state.json"
    try:
        return msgspec.json.decode(_read(file), type=State)
    except FileNotFoundError:
        return State()
    except (OSError, msgspec.DecodeError) as error:
        raise BadInput(
            f"{file} is damaged ({error}); delete it and give all options again. Results are not in it."
        ) from error


def save_state(folder: Folder, state: State) -> None:
    folder.write(folder.state / "state.json", _encode(state), durable=True)


def load_record(folder: Folder, key: str) -> Record:
    try:
        return msgspec.json.decode(_read(_record_file(folder, key)), type=Record)
    except (FileNotFoundError, msgspec.DecodeError):  # grading again gives the same marks
        return Record()


def save_record(folder: Folder, key: str, record: Record) -> None:
    folder.write(_record_file(folder, key), _encode(record))


def has_records(folder: Folder) -> bool:
    return any((folder.state / "results").glob("*.json"))


def _record_file(folder: Folder, key: str) -> Path:
    return folder.state / "results" / f"{checksum(key.encode())}.json"


def _read(file: Path) -> bytes:
    data = file.read_bytes()
    if msgspec.json.decode(data, type=_Versioned).format > FORMAT:
        raise BadInput(f"{file} was written by a newer noisepac; upgrade to use this folder")
    return data


def _encode(value: Struct) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # a student's text may hold half of a surrogate pair
        import json

        return json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace")
