"""Files that were imported before. Under a second name, one would look like two people who always agree."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from labeler.errors import InputError
from labeler.exchange.answer_file import AnswerFile
from labeler.labeling.state import State
from labeler.printable import quoted
from store import Event, Kind

NOBODY = "import"  # the annotator of answers that come with no name
Answers = dict[int, int | None]  # labels by row


def earlier_owner(state: State, file: AnswerFile, is_a_worklist: bool) -> str | None:
    """Whose a file with no names is, if it was imported before. A worklist of checks may look like a part of one."""
    asked = {ticket.row: ticket.since for ticket in file.tickets if ticket.row in file.answered}
    earlier = []
    for who, times in sorted(_import_times(state, asked).items()):
        imports = [_imported_at(state, who, {at}) for at in times]
        same_rows = [theirs for theirs in imports if _has_same_rows(theirs, file.answered)]
        said = {(event.row, event.label) for theirs in imports for event in theirs if event.kind == Kind.ANSWER}
        is_a_part = not is_a_worklist and said.issuperset(file.answered.items())
        if is_a_part or any(_agree(theirs, file.answered) for theirs in same_rows):
            return who
        if same_rows:
            earlier.append(who)
    if earlier and NOBODY not in earlier:
        raise InputError(
            f"{file.table.name} has the rows that were imported for {quoted(min(earlier))}, with other answers.\n"
            "Nothing was imported. Say whose these are with --as NAME."
        )
    return None


def was_imported(state: State, file: AnswerFile, who: str) -> bool:
    """Whether an earlier import of theirs had just these rows."""
    times = _import_times(state, dict.fromkeys(file.answered, 0))[who]
    return any(_has_same_rows(_imported_at(state, who, {at}), file.answered) for at in times)


def refuse_copies(state: State, file: AnswerFile, answers: Iterable[tuple[Event, int]]) -> None:
    """Each answer comes with the number of the last event before it was asked for."""
    by_name: dict[str, Answers] = defaultdict(dict)
    unasked: dict[str, dict[int, int]] = defaultdict(dict)
    leased = {(lease.who, lease.row) for lease in state.leases.on_worklists()}
    for event, since in answers:
        who, row = event.who, event.about
        by_name[who][row] = event.label
        # A row that went out to them for a check is their own work, however well it agrees.
        before = state.ledger.state(row).opinions.get(who)
        if (who, row) not in leased and (before is None or before.number <= since):
            unasked[who][row] = since
    for who, rows in unasked.items():
        own = by_name[who]
        for other, theirs in _imports_of(state, rows).items():
            is_same = _has_same_rows(theirs, own) or (file.has_tickets and _was_the_worklist(theirs, own))
            if other not in by_name and is_same and _agree(theirs, own):
                raise InputError(
                    f"{file.table.name} repeats the answers that were imported for {quoted(other)}, "
                    f"so it is not taken for {quoted(who)} too.\n"
                    "If that name was wrong, withdraw it first. If two people did give the same answers, "
                    "import both in one file with a column `annotator`."
                )


def refuse_superseded(state: State, file: AnswerFile, changes: Iterable[Event]) -> None:
    """An old copy of a file must not undo the corrections that came after it."""
    for who in {event.who for event in changes}:
        for at in _import_times(state, dict.fromkeys(file.answered, 0))[who]:
            earlier = _imported_at(state, who, {at})
            if len(file.answered) > 1 and _has_same_rows(earlier, file.answered) and _agree(earlier, file.answered):
                raise InputError(
                    f"{file.table.name} was imported for {quoted(who)} before, and corrected since.\n"
                    "Nothing was imported. To undo a correction, import a file with only those rows."
                )


def _imports_of(state: State, rows: Mapping[int, int]) -> dict[str, list[Event]]:
    """By annotator, all the events of each import that answered one of these rows."""
    return {who: _imported_at(state, who, times) for who, times in sorted(_import_times(state, rows).items())}


def _import_times(state: State, rows: Mapping[int, int]) -> dict[str, set[str]]:
    """`rows` holds for each row the number of the last event that is of no concern."""
    ledger, times = state.ledger, defaultdict(set)
    for event in (event for row, since in rows.items() for event in ledger.by_row.get(row, ()) if event.number > since):
        if event.via == "import" and event.kind == Kind.ANSWER and event.who not in ledger.withdrawn:
            times[event.who].add(event.at)
    return times


def _imported_at(state: State, who: str, times: set[str]) -> list[Event]:
    return [event for event in state.ledger.by_annotator[who].values() if event.via == "import" and event.at in times]


def _has_same_rows(earlier: list[Event], answers: Answers) -> bool:
    """Whether it answers the same rows, and beside them at most those that were left blank."""
    return _labels(earlier).keys() <= answers.keys() <= {event.row for event in earlier}


def _was_the_worklist(earlier: list[Event], answers: Answers) -> bool:
    """Rather than other labels that happen to cover a few of its rows."""
    return 2 * len(answers.keys() & {event.row for event in earlier}) > len(answers)


def _agree(earlier: list[Event], answers: Answers) -> bool:
    return all(answers[row] == label for row, label in _labels(earlier).items() if row in answers)


def _labels(events: list[Event]) -> Answers:
    return {event.row: event.label for event in events if event.kind == Kind.ANSWER and event.row is not None}
