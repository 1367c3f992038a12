"""The seed of every trial, and the tokens that replay one."""

import hmac
import re
from dataclasses import dataclass, field

from noisepac_grader.errors import BadInput

_SEED_BYTES = 12
_TOKEN = re.compile(rf"([\w-]+)\.(\w+)\.(\d{{1,6}})\.([0-9a-f]{{{2 * _SEED_BYTES}}})")


@dataclass(frozen=True)
class TrialId:
    """Names one trial in full. Its seed says nothing about the key or about any other trial."""

    exercise: str
    check: str
    case: int
    seed: bytes

    @property
    def token(self) -> str:
        return f"{self.exercise}.{self.check}.{self.case}.{self.seed.hex()}"

    @classmethod
    def from_token(cls, token: str) -> "TrialId":
        if not (parts := _TOKEN.fullmatch(token.strip())):
            raise BadInput(f"{token!r} is not a replay token; copy the whole token from the feedback")
        return cls(parts[1], parts[2], int(parts[3]), bytes.fromhex(parts[4]))

    def stream(self, purpose: str) -> int:
        """A seed for one purpose, from which the seeds for other purposes cannot be found."""
        return int.from_bytes(hmac.digest(self.seed, purpose.encode(), "sha256")[:16])


@dataclass(frozen=True)
class Seeds:
    key: bytes = field(repr=False)
    is_secret: bool

    @classmethod
    def practice(cls, text: str = "") -> "Seeds":
        return cls(b"practice:" + text.encode(errors="surrogateescape"), is_secret=False)

    @classmethod
    def secret(cls, secret: bytes) -> "Seeds":
        return cls(b"secret:" + secret, is_secret=True)

    def trial(self, exercise: str, check: str, case: int, number: int) -> TrialId:
        digest = hmac.digest(self.key, f"{exercise}/{check}/{case}/{number}".encode(), "sha256")
        return TrialId(exercise, check, case, digest[:_SEED_BYTES])
