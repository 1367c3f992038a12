"""Turns the stored results into the output folder's files, holding one student's results at a time."""

from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import quote

from noisepac_grader.batch import pages
from noisepac_grader.batch.changes import moved
from noisepac_grader.batch.folder import FEEDBACK, FEEDBACK_ZIP, GRADES, OVERRIDES, REPORT, UPLOAD, checksum
from noisepac_grader.batch.marks import Marks, add_up, usable_results
from noisepac_grader.batch.overrides import template
from noisepac_grader.batch.plan import Plan
from noisepac_grader.batch.roll import Student
from noisepac_grader.batch.similarity import similar_groups
from noisepac_grader.batch.store import Published, Record, Status, load_record, save_state
from noisepac_grader.batch.tables import describe_upload, grades_file, grades_to_upload
from noisepac_grader.lms.gradebooks.upload import upload_file
from noisepac_grader.lms.people import Person
from noisepac_grader.reports.html.overview import Entry, ExerciseSummary, Overview


@dataclass(frozen=True)
class Publication:
    overview: Overview
    written: list[str]
    ungraded: list[str]  # the submissions that got no grade from their latest run


def publish(plan: Plan, replace_grades: bool, notes: list[str]) -> Publication:
    folder, state = plan.folder, plan.state
    exercises = {each.id: ExerciseSummary(each.title, each.points) for each in plan.course.exercises}
    maximum = sum(each.maximum for each in exercises.values()) + sum(plan.overrides.parts.values())
    overview = Overview(
        plan.course.title, maximum, [*exercises, *plan.overrides.parts], exercises, notes=notes
    )
    everyone, page_of = _write_pages(plan, overview)
    for entry in plan.download.unmatched:
        reason = f"Its name is not like the others in this {plan.download.lms} download, so it is nobody's."
        overview.add(Entry(entry, "", "", Status.UNMATCHED.value, [], None, [reason]))
    if plan.download.ignored:
        overview.notes.append(f"Not taken for submissions: {', '.join(plan.download.ignored)}.")

    tables = {GRADES: grades_file(plan, everyone)}
    if plan.gradebook:
        grades = grades_to_upload(plan, plan.gradebook, everyone, replace_grades)
        tables[UPLOAD] = upload_file(plan.gradebook, grades)
        overview.notes.append(describe_upload(plan.gradebook, len(grades), maximum))
    overview.notes += _write_tables(plan, tables)
    written = [*tables, REPORT, f"{FEEDBACK}/"]

    if plan.download.lms == "Moodle":
        graded = {each.person: name for each, name in page_of.items() if everyone[each].total is not None}
        pages.write_moodle_zip(
            folder, {person: name for person, name in graded.items() if person.id.isdigit()}
        )
        written.append(FEEDBACK_ZIP)
    else:
        (folder.path / FEEDBACK_ZIP).unlink(missing_ok=True)
    if "overrides" not in state.options and not (folder.path / OVERRIDES).exists():
        people = (Person(each.person.id, each.name) for each in everyone)
        folder.write(folder.path / OVERRIDES, template(plan.course, people))

    published = {
        student.person.id: Published(marks.status, marks.scores, marks.total, marks.maximum)
        for student, marks in everyone.items()
    }
    overview.moved = moved(
        state.published, published, {each.student: each.label for each in overview.entries}
    )
    folder.write(folder.path / REPORT, overview.page())
    state.published, state.tables = published, [checksum(table) for table in tables.values()]
    save_state(folder, state)
    ungraded = [
        each.person.id
        for each, marks in everyone.items()
        if each.hand_in and (marks.total is None or marks.outdated)
    ]
    return Publication(overview, written, ungraded + plan.download.unmatched)


def _write_pages(plan: Plan, overview: Overview) -> tuple[dict[Student, Marks], dict[Student, str]]:
    names = pages.page_names(plan.students)
    everyone, page_of = {}, {}
    teams: dict[str, Entry] = {}  # one member stands for each hand-in, or teams would resemble themselves
    signatures: dict[str, dict[str, bytes]] = defaultdict(dict)
    for student in plan.students:
        key = student.hand_in.key if student.hand_in and not student.unmatched else None
        record = Record() if key is None else load_record(plan.folder, key)
        marks = everyone[student] = add_up(plan, student, record)
        link = ""
        if key is not None or marks.total is not None:
            page_of[student], link = names[student], f"{FEEDBACK}/{quote(names[student])}"
            pages.write_page(plan.folder, names[student], pages.make_sheet(plan, student, record, marks))
        scores = list(marks.scores.values())
        entry = Entry(
            student.person.id, student.name, link, marks.status.value, scores, marks.total, marks.attention
        )
        graded = usable_results(plan, record)
        overview.add(entry, (each.result for each in graded.values()))
        overview.graded_with.update(pages.graded_with(graded.values()))
        if key is not None and teams.setdefault(key, entry) is entry:
            for exercise, each in graded.items():
                signatures[exercise][key] = each.signature
    pages.remove_other_pages(plan.folder, page_of.values())
    for exercise, theirs in signatures.items():
        groups = similar_groups(theirs)
        overview.exercises[exercise].similar = [
            ([teams[key] for key in keys], share) for keys, share in groups
        ]
    return everyone, page_of


def _write_tables(plan: Plan, tables: dict[str, bytes]) -> list[str]:
    """The state learns of the new tables first, so that after a kill they are not taken for a TA's edits."""
    folder, notes = plan.folder, []
    for name in (GRADES, UPLOAD):
        if copy := folder.set_aside_if_edited(name, plan.state.tables):
            notes.append(
                f"{name} was edited, and is now {copy.name}. Changes that should last go in the overrides."
            )
    plan.state.tables += map(checksum, tables.values())
    save_state(folder, plan.state)
    (folder.path / UPLOAD).unlink(missing_ok=True)
    for name, table in tables.items():
        folder.write(folder.path / name, table, durable=True)
    return notes
