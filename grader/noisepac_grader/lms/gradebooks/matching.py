"""Finds the gradebook rows of the person or team behind a submission."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from noisepac_grader.lms.gradebooks.model import Gradebook, Row
from noisepac_grader.lms.people import Person, id_key, name_key


class Matcher:
    def __init__(self, gradebook: Gradebook, download_lms: str) -> None:
        self._source, self._target = download_lms, gradebook.lms
        rows = gradebook.rows
        self._by_id = _index(rows, lambda row: [id_key(row.person.id)])
        self._by_any_id = _index(rows, lambda row: map(id_key, (row.person.id, *row.person.aliases)))
        self._by_name = _index(rows, lambda row: [name_key(row.person.name)])
        self._by_group = _index(rows, lambda row: [name_key(row.group)])

    def with_id(self, student: str) -> list[Row]:
        """Every row that has this id in some column; an exact spelling beats a loose one."""
        rows = self._by_any_id.get(id_key(student), [])
        return [row for row in rows if student in (row.person.id, *row.person.aliases)] or rows

    def team(self, person: Person) -> list[Row]:
        """The members, if the submission is named after a team. Moodle's number is then no student's."""
        return self._by_group.get(name_key(person.name if self._source == "Moodle" else person.id), [])

    def candidates(self, person: Person) -> list[Row]:
        """The rows that may be this person's. Only a single one is a match."""
        if self._source == "Brightspace":
            # Its folders carry an internal number that no export lists, so the name has to decide.
            named = self._by_name.get(name_key(person.name), [])
            numbered = [row for row in self.with_id(person.id) if row in named or not row.person.name]
            return numbered or named
        if self._source == self._target and self._source in ("Canvas", "Moodle"):
            return self._by_id.get(id_key(person.id), [])
        return next(filter(None, map(self.with_id, (person.id, *person.aliases))), [])


def _index(rows: list[Row], keys: Callable[[Row], Iterable[str]]) -> dict[str, list[Row]]:
    index = defaultdict(list)
    for row in rows:
        for key in set(keys(row)) - {""}:
            index[key].append(row)
    return index
