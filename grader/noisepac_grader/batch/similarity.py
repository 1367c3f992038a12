"""Finds near-identical answers from small signatures, without comparing every pair.

Code is reduced to its runs of tokens, with comments dropped and the student's own names made alike, and
the starter's runs are taken away. A signature is the MinHash of that set: two signatures agree in about
the same share of places as the sets overlap (Broder, "On the resemblance and containment of documents").
"""

import builtins
import hashlib
import keyword
import re
import zlib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import numpy as np

THRESHOLD = 0.8
_RUN = 6  # tokens
_FEWEST_RUNS = 40  # shorter answers are alike by necessity
_MAX_CHARACTERS = 100_000
_PLACES = 128
_BAND = 8
_FIXED_NAMES = frozenset((*keyword.kwlist, *dir(builtins)))
_TOKEN = re.compile(
    r"""(?P<skip>\#[^\n]*|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
    r"|(?P<name>[^\W\d]\w*)|\.?\w+|\S",
    re.DOTALL,
)


def signature(code: str, starter: str) -> bytes:
    """Empty if there is too little code beyond the starter to tell."""
    runs = _runs(code[:_MAX_CHARACTERS]) - _starter_runs(starter)
    if len(runs) < _FEWEST_RUNS:
        return b""
    values = np.fromiter(runs, np.uint64)
    odd = np.frombuffer(hashlib.shake_128(b"noisepac").digest(8 * _PLACES), "<u8") | np.uint64(1)
    least = np.minimum.reduce(
        [np.outer(odd, part).min(axis=1) for part in np.array_split(values, 1 + len(values) // 4096)]
    )
    return bytes((least >> np.uint64(24)).astype("<u2").tobytes())


def _runs(code: str) -> set[int]:
    tokens = [
        "v" if found.lastgroup == "name" and found[0] not in _FIXED_NAMES else found[0]
        for found in _TOKEN.finditer(code)
        if found.lastgroup != "skip"
    ]
    runs = (" ".join(tokens[start : start + _RUN]) for start in range(len(tokens) - _RUN + 1))
    return {zlib.crc32(run.encode(errors="replace")) for run in runs}


_starter_runs = cache(_runs)


def similar_groups(signatures: Mapping[str, bytes]) -> list[tuple[list[str], float]]:
    """Groups whose members each resemble another, with the weakest such resemblance; the smallest first."""
    owners = sorted(owner for owner, each in signatures.items() if len(each) == 2 * _PLACES)
    table = np.frombuffer(b"".join(signatures[owner] for owner in owners), "<u2").reshape(-1, _PLACES)
    links = set()
    # Close signatures agree on a whole band somewhere; each is compared with the first that shares it.
    for start in range(0, _PLACES - _BAND + 1, _BAND // 2):
        bands = np.ascontiguousarray(table[:, start : start + _BAND]).view(f"V{2 * _BAND}").ravel()
        _, firsts, band_of = np.unique(bands, return_index=True, return_inverse=True)
        followers = np.flatnonzero(firsts[band_of] != np.arange(len(owners)))
        leaders = firsts[band_of[followers]]
        shares = (table[followers] == table[leaders]).mean(axis=1)
        close = shares >= THRESHOLD
        links |= set(
            zip(shares[close].tolist(), leaders[close].tolist(), followers[close].tolist(), strict=True)
        )

    parent = list(range(len(owners)))
    weakest: dict[int, float] = {}

    def root(member: int) -> int:
        while parent[member] != member:
            parent[member] = parent[parent[member]]
            member = parent[member]
        return member

    for share, leader, follower in sorted(links, reverse=True):
        if (kept := root(leader)) != (merged := root(follower)):
            parent[merged], weakest[kept] = kept, share
    members = defaultdict(list)
    for index, owner in enumerate(owners):
        members[root(index)].append(owner)
    groups = [(names, weakest[top]) for top, names in members.items() if len(names) > 1]
    return sorted(groups, key=lambda group: (len(group[0]), -group[1], group[0]))
