"""Labels that come in a file: a filled worklist, another tool's export, or labels from before the audit."""

from collections import Counter, defaultdict
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from labeler.exchange.answer_file import AnswerFile, read_answers
from labeler.exchange.repeats import NOBODY, earlier_owner, refuse_copies, refuse_superseded
from labeler.exchange.returns import asked_since, is_whole_worklist, returned_leases, unanswered
from labeler.exchange.tools.exports import answer_table, read_files, tool_answers
from labeler.labeling.items import Imported
from labeler.labeling.state import State
from labeler.pool.random_samples import refuse_unless_random
from labeler.stats.sample.answers import NONE
from labeler.tables.read import Tabular
from store import Event, Kind, Lease


class _Answer(NamedTuple):
    event: Event
    since: int  # the last event before it was asked for; 0 if that is not known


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
    files = read_files(source, encoding, [label or "label", "ticket", state.ledger.plan.id or "id"])
    from_tool = tool_answers(files, label)
    with state.reading():
        table = files[0].table if from_tool is None else answer_table(state, files[0].table.name, from_tool)
        file = read_answers(state, table, label if from_tool is None else None, positive, skip_unknown)
    with state.writing():
        if annotator is None and not any(file.names):
            annotator = earlier_owner(state, file, is_whole_worklist(state, file))
        returned = returned_leases(state, file, annotator)
        names = _names(state, file, annotator, returned)
        answers = _answers(state, file, names, asked_since(state, file, names, returned), random)
        _refuse_unless_random(state, [answer.event for answer in answers if answer.event.sample])
        refuse_copies(state, file, answers)
        new = [event for answer in answers if (event := _as_new(state, answer))]
        changed = [event for event in new if _changes_an_answer(state, event)]
        refuse_superseded(state, file, changed)
        # A spreadsheet with no answer at all may be the wrong copy, while a tool records each skip.
        put_off = unanswered(state, file, names, returned) if answers or from_tool else []
        done = {event.row for event in new}
        put_off = [event for event in put_off if event.row not in done]
        state.file.events.add(new + put_off)
        state.leases.imported(done | {event.row for event in put_off})
        if new or put_off:
            state.leases.imported({lease.row for lease in returned if lease.expires})
    with state.reading():
        disputed = len(file.answered.keys() & state.ledger.disputed.keys())
    return Imported(
        new=len(new),
        changed=len(changed),
        cannot_tell=sum(event.label is None for event in new),
        known=sum(not event.drawn for event in new),
        unchanged=len(answers) - len(new) + file.exported,
        put_off=len(put_off),
        disputed=disputed,
        skipped=file.skipped,
        column=file.column,
    )


def _changes_an_answer(state: State, event: Event) -> bool:
    before = state.ledger.state(event.about).opinions.get(event.who)
    return before is not None and not event.again and before.label != event.label


def _names(state: State, file: AnswerFile, annotator: str | None, returned: list[Lease]) -> list[str]:
    """Whose each line is: as the caller says, or else the file, or else whoever had the worklist."""
    names = file.names if annotator is None else [annotator] * len(file.rows)
    if annotator is None and "" in names:
        if file.worklists and not returned:  # it was released, and its leases lost their mark
            listed = set(file.rows)
            returned = [lease for lease in state.leases.on_worklists() if not lease.expires and lease.row in listed]
        holder_of = {lease.row: lease.who for lease in sorted(returned, key=lambda lease: lease.expires)}
        holders = set(holder_of.values())
        otherwise = holders.pop() if len(holders) == 1 else NOBODY
        names = [name or holder_of.get(row, otherwise) for name, row in zip(names, file.rows, strict=True)]
    spelled = {name.casefold(): state.person(name) for name in set(names)}
    for who in spelled.values():
        state.ledger.refuse_withdrawn(who)
    return [spelled[name.casefold()] for name in names]


def _answers(state: State, file: AnswerFile, names: list[str], since: list[int], random: bool) -> list[_Answer]:
    """One for each person and row. Of an export with several worklists, that is the answer to the latest."""
    draws = state.file.picks.draws(list(file.answered))
    answers: dict[tuple[str, int], _Answer] = {}
    clash = np.zeros(len(names), bool)
    for at in np.flatnonzero(file.given).tolist():
        who, row, label = names[at], file.rows[at], file.labels[at]
        earlier = answers.get((who, row))
        if earlier is None or earlier.since < since[at]:
            sample = "random" if random and row not in draws else None
            event = Event(who, Kind.ANSWER, row, label, "import", file.notes[at], draws.get(row), sample)
            answers[who, row] = _Answer(event, since[at])
        elif earlier.since == since[at]:
            clash[at] = earlier.event.label != label
    remedy = "Nothing was imported. Keep one, or say whose each is in a column `annotator`."
    file.table.refuse(file.column, clash, "contradicts an earlier row with the same id", remedy)
    return list(answers.values())


def _refuse_unless_random(state: State, declared: list[Event]) -> None:
    """Judged by each row's commonest answer."""
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for event in declared:
        votes[event.about][NONE if event.label is None else event.label] += 1
    if votes:
        rows, labels = np.array(list(votes), np.intp), np.array([each.most_common(1)[0][0] for each in votes.values()])
        remedy = "Nothing was imported. Without --random, they count only for their own rows."
        refuse_unless_random(state.desk.survey.questions[0], rows, labels, remedy)


def _as_new(state: State, answer: _Answer) -> Event | None:
    """The event to add, or None if the audit has it. A file that comes twice must not undo a later change."""
    event, ledger = answer.event, state.ledger
    own = [old for old in ledger.by_row.get(event.about, ()) if (old.who, old.kind) == (event.who, Kind.ANSWER)]
    recent = [old for old in own if old.number > answer.since]
    if not recent:
        return event._replace(again=bool(own))
    if event.drawn and not ledger.state(event.about).drawn:
        return event
    said = [old for old in recent if old.via == "import"] or recent
    last_each_time = [old for old, after in zip_longest(said, said[1:]) if after is None or after.again]
    return None if any(old.label == event.label and event.note in ("", old.note) for old in last_each_time) else event
