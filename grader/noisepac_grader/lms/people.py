"""Who a submission or a gradebook row belongs to."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # other ids that may be theirs, the likeliest first


def id_key(text: str) -> str:
    """An id without what spreadsheets and LMSs change: case, a leading #, leading zeros, a trailing .0."""
    key = unicodedata.normalize("NFC", text).strip().casefold().removeprefix("#")
    number = re.fullmatch(r"0*([0-9]+)(?:[.,]0+)?", key)
    return number[1] if number else key


def name_key(name: str) -> str:
    """A name without its case, punctuation and word order."""
    return " ".join(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())))
