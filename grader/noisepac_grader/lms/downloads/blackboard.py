"""Blackboard: `<assignment>_<username>_attempt_<time>_<file name>`, with a receipt for each attempt."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, takewhile

from noisepac_grader.lms.downloads.model import Piece
from noisepac_grader.lms.people import Person
from noisepac_grader.lms.times import parse_time

_ENTRY = re.compile(
    r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:\.txt|_(?P<name>.+))",
    re.DOTALL,
)
_FIRST_LINE = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<username>[^()\n]+)\)")


def pieces(entries: list[str], read_text: Callable[[str], str]) -> list[Piece]:
    matches = {entry: found for entry in entries if (found := _ENTRY.fullmatch(entry))}
    strays = set(entries) - set(matches)
    people: dict[str, Person] = {}
    claims = defaultdict(list)
    for entry, found in matches.items():
        if found["name"] is None:
            receipt = read_text(entry)
            header = _FIRST_LINE.match(receipt)
            if header and found["who"].endswith(f"_{header['username']}"):
                people[found["who"]] = Person(header["username"], header["name"])
            # A file whose name was mangled is traced through the receipt, after its original name.
            values = [line.partition(":")[2].strip() for line in receipt.splitlines()]
            for original, stored in pairwise(values):
                if stored in strays or (stored.startswith(f"{entry[:-4]}_") and stored not in matches):
                    claims[stored].append((entry, original or stored))
    title = _title({found["who"] for found in matches.values()}, people)
    named = {
        entry: Piece(
            entry,
            people.get(found["who"]) or _guess(found["who"], title),
            found["name"],
            attempt=found["day"] + found["clock"],
            time=parse_time(f"{found['day']} {found['clock'].replace('-', ':')}"),
        )
        for entry, found in matches.items()
    }
    traced = [
        replace(named[receipt], entry=stored, name=original)
        for stored, [(receipt, original), *rivals] in claims.items()
        if not rivals
    ]
    return [*named.values(), *traced]


def _title(prefixes: set[str], people: dict[str, Person]) -> str:
    """The assignment's part of the names, with its underscore."""
    for prefix, person in people.items():
        return prefix.removesuffix(person.id)
    fields = zip(*(prefix.split("_")[:-1] for prefix in prefixes), strict=False)
    return "".join(f"{same[0]}_" for same in takewhile(lambda field: len(set(field)) == 1, fields))


def _guess(prefix: str, title: str) -> Person:
    """Without a receipt the username may start after any underscore; a gradebook settles which."""
    endings = tuple(prefix[gap.end() :] for gap in re.finditer("_", prefix[: len(title)]))
    return Person(prefix.removeprefix(title), "", endings)
