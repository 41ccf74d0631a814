"""Labels that come in a file: a filled worklist, or labels that were there before the audit."""

from collections import defaultdict

import numpy as np

from labeler.exchange.answer_file import AnswerFile, read_answers
from labeler.exchange.repeats import NOBODY, earlier_owner, refuse_copies
from labeler.labeling.items import Imported
from labeler.labeling.state import State
from labeler.pool.random_samples import refuse_unless_random
from labeler.tables.read import Tabular, read_table
from store import Event, Kind, Lease


def import_labels(
    state: State,
    source: Tabular,
    annotator: str | None,
    label: str | None,
    positive: str | None,
    random: bool,
    skip_unknown: bool,
    encoding: str | None,
) -> Imported:
    table = read_table(source, encoding, [label or "label", "ticket", state.ledger.plan.id or "id"])
    with state.reading():
        file = read_answers(state, table, label, positive, skip_unknown)
        if annotator is None and not any(file.names):
            annotator = earlier_owner(state, file)
        returned = _returned_worklists(state, file, annotator)
        names = _names(state, file, annotator, returned)
        answers = _answers(file, names)
    with state.writing():
        draws, asked_again = (
            state.file.picks.draws([row for row in file.rows if row >= 0]),
            _asked_again(state, returned),
        )
        answers = [
            event._replace(
                draw=draws.get(event.about),
                sample="random" if random and event.row not in draws else None,
                again=(event.who, event.row) in asked_again,
            )
            for event in answers
        ]
        _refuse_unless_random(state, [event for event in answers if event.sample])
        new = [event for event in answers if event.again or _is_new(state, event)]
        refuse_copies(state, file, answers)
        skipped = _skipped(state, file, names, returned) if answers else []
        state.file.events.add(new + skipped)
        state.leases.imported({event.row for event in new + skipped})
    with state.reading():
        disputed = len({event.row for event in answers} & state.ledger.disputed.keys())
    known = sum(not event.drawn for event in new)
    return Imported(len(new), known, len(answers) - len(new), len(skipped), disputed, file.skipped, file.column)


def _asked_again(state: State, returned: list[Lease]) -> set[tuple[str, int]]:
    """The rows of a worklist that its holder had answered before, and now answers blind."""
    return {(lease.who, lease.row) for lease in returned if lease.who in state.ledger.state(lease.row).people}


def _refuse_unless_random(state: State, declared: list[Event]) -> None:
    labels = {event.about: event.label for event in declared if event.label is not None}
    remedy = "Nothing was imported. Without --random, they count only for their own rows."
    refuse_unless_random(
        state.desk.survey.questions[0], np.array([*labels], np.intp), np.array([*labels.values()]), remedy
    )


def _returned_worklists(state: State, file: AnswerFile, annotator: str | None) -> list[Lease]:
    """The leases of the worklists that this file brings back, even if it was cut down to ids and labels."""
    answered, listed = file.answered, set(file.rows)
    if not file.has_tickets and 2 * len(state.file.picks.draws(list(answered))) <= len(answered):
        return []  # other labels, which meet a worklist by chance
    worklists = defaultdict(list)
    for lease in state.leases.on_worklists():
        worklists[lease.who, lease.expires].append(lease)
    given_names = {state.name(name) for name in ({annotator} if annotator is not None else set(file.names) - {""})}
    # Answers that they gave before say nothing of a worklist that has those rows for a second opinion.
    fresh = {row for row in answered if given_names.isdisjoint(state.ledger.state(row).opinions)}
    returned = []
    for (holder, expires), leases in worklists.items():
        rows = {lease.row for lease in leases}
        is_theirs = file.has_tickets or not given_names or holder in given_names
        looks_like_it = bool((rows & listed) - answered.keys()) or 2 * len(rows & listed) > len(rows)
        only_repeats = bool(expires) and answered.keys() <= rows and holder in (given_names or {holder})
        if (rows & fresh or only_repeats) and (is_theirs or looks_like_it):
            # Released leases all end at 0, so only the file can say which were of one worklist.
            returned += [lease for lease in leases if expires or lease.row in listed]
    return returned


def _names(state: State, file: AnswerFile, annotator: str | None, returned: list[Lease]) -> list[str]:
    """Whose each line is: as the caller says, or else the file, or else whoever had the worklist."""
    names = file.names if annotator is None else [annotator] * len(file.rows)
    if annotator is None and "" in names:
        holders = {lease.who for lease in returned}
        if len(holders) > 1:
            holder_of = {lease.row: lease.who for lease in sorted(returned, key=lambda lease: lease.expires)}
            names = [name or holder_of.get(row, NOBODY) for name, row in zip(names, file.rows, strict=True)]
        else:
            owner = holders.pop() if holders else NOBODY
            names = [name or owner for name in names]
    spelled = {name.casefold(): state.person(name) for name in set(names)}
    for who in spelled.values():
        state.ledger.refuse_withdrawn(who)
    return [spelled[name.casefold()] for name in names]


def _answers(file: AnswerFile, names: list[str]) -> list[Event]:
    answers: dict[tuple[str, int], Event] = {}
    clash = np.zeros(len(names), bool)
    for at in np.flatnonzero(file.given).tolist():
        event = Event(names[at], Kind.ANSWER, file.rows[at], file.labels[at], via="import", note=file.notes[at])
        clash[at] = answers.setdefault((names[at], file.rows[at]), event).label != event.label
    remedy = "Nothing was imported. Keep one, or say whose each is in a column `annotator`."
    file.table.refuse(file.column, clash, "contradicts an earlier row with the same id", remedy)
    return list(answers.values())


def _is_new(state: State, event: Event) -> bool:
    """Not what this person's last import of the row said, so that a repeat does not undo a later change."""
    own = [old for old in state.ledger.by_row.get(event.about, ()) if (old.who, old.kind) == (event.who, event.kind)]
    before = [old for old in own if old.via == "import"] or own
    if not before or (event.drawn and not state.ledger.state(event.about).drawn):
        return True
    return before[-1].label != event.label or event.note not in ("", before[-1].note)


def _skipped(state: State, file: AnswerFile, names: list[str], returned: list[Lease]) -> list[Event]:
    """The rest of a worklist that comes back in part, blank or deleted. People skip hard rows, so these are put off."""
    answered = file.answered
    listed = {row: who for row, who in zip(file.rows, names, strict=True) if row >= 0}
    sender = names[0] if len(set(names)) == 1 else None
    rest = {lease.row: listed.get(lease.row) or sender or lease.who for lease in returned}
    if file.has_tickets:
        rest |= listed
    draws, asked_again = state.file.picks.draws(list(rest)), _asked_again(state, returned)
    return [
        Event(who, Kind.LATER, row, via="import", draw=draws.get(row))
        for row, who in rest.items()
        if row not in answered
        and who not in state.ledger.state(row).put_off_by
        and (who not in state.ledger.state(row).opinions or (who, row) in asked_again)
    ]
