"""Files that were imported before. Under a second name, one would look like two people who always agree."""

from collections import defaultdict
from collections.abc import Iterable

from labeler.errors import InputError
from labeler.exchange.answer_file import AnswerFile
from labeler.labeling.state import State
from labeler.printable import quoted
from store import Event, Kind

NOBODY = "import"  # the annotator of answers that come with no name
Answers = dict[int, int | None]  # labels by row


def earlier_owner(state: State, file: AnswerFile) -> str | None:
    """Whose a file with no names is, if it was imported before."""
    imports = _imports_of(state, file.answered)
    earlier = {who: theirs for who, theirs in imports.items() if _has_same_rows(theirs, file.answered)}
    for who, theirs in earlier.items():
        if _agree(theirs, file.answered):
            return who
    if earlier and NOBODY not in earlier:
        raise InputError(
            f"{file.table.name} has the rows that were imported for {quoted(min(earlier))}, with other answers.\n"
            "Nothing was imported. Say whose these are with --as NAME."
        )
    return None


def refuse_copies(state: State, file: AnswerFile, answers: list[Event]) -> None:
    by_name: dict[str, Answers] = defaultdict(dict)
    for event in answers:
        assert event.row is not None
        by_name[event.who][event.row] = event.label
    leased = {(lease.who, lease.row) for lease in state.leases.on_worklists()}
    for who, own in by_name.items():
        # A row that went out to them for a second opinion is their own work, however well it agrees.
        unasked = [row for row in own if (who, row) not in leased and who not in state.ledger.state(row).opinions]
        for other, theirs in _imports_of(state, unasked).items():
            is_same = _has_same_rows(theirs, own) or (file.has_tickets and _was_the_worklist(theirs, own))
            if other not in by_name and is_same and _agree(theirs, own):
                raise InputError(
                    f"{file.table.name} repeats the answers that were imported for {quoted(other)}, "
                    f"so it is not taken for {quoted(who)} too.\n"
                    "If that name was wrong, withdraw it first. If two people did give the same answers, "
                    "import both in one file with a column `annotator`."
                )


def _imports_of(state: State, rows: Iterable[int]) -> dict[str, list[Event]]:
    """By annotator, all the events of each earlier import that answered one of these rows."""
    ledger, times = state.ledger, defaultdict(set)
    for event in (event for row in rows for event in ledger.by_row.get(row, ())):
        if event.via == "import" and event.kind == Kind.ANSWER and event.who not in ledger.withdrawn:
            times[event.who].add(event.at)
    return {
        who: [event for event in ledger.by_annotator[who].values() if event.via == "import" and event.at in at]
        for who, at in sorted(times.items())
    }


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
