"""Which worklists a file brings back, and which of their rows it leaves unanswered."""

from collections import defaultdict

from labeler.errors import InputError
from labeler.exchange.answer_file import AnswerFile
from labeler.exchange.repeats import was_imported
from labeler.exchange.tickets import mark_of
from labeler.labeling.state import State
from labeler.printable import quoted
from store import Event, Kind, Lease


def returned_leases(state: State, file: AnswerFile, annotator: str | None) -> list[Lease]:
    """Tickets say which. A file that was cut down to ids and labels is known by its rows."""
    if file.worklists:
        return [lease for lease in state.leases.on_worklists() if mark_of(lease) in file.worklists]
    answered, listed = file.answered, set(file.rows)
    if not file.has_tickets and 2 * len(state.file.picks.draws(list(answered))) <= len(answered):
        return []  # other labels, which meet a worklist by chance
    named = {state.name(name) for name in ({annotator} if annotator is not None else set(file.names) - {""})}
    # Answers that they gave before say nothing of a worklist that has those rows for a check.
    fresh = {row for row in answered if named.isdisjoint(state.ledger.state(row).opinions)}
    returned = []
    for leases in _by_worklist(state.leases.on_worklists()):
        rows = {lease.row for lease in leases}
        is_theirs = file.has_tickets or not named or leases[0].who in named
        looks_like_it = bool((rows & listed) - answered.keys()) or 2 * len(rows & listed) > len(rows)
        if (rows & fresh and (is_theirs or looks_like_it)) or (is_theirs and _is_new_copy(state, file, leases, named)):
            # Released leases all end at 0, so only the file can say which were of one worklist.
            returned += [lease for lease in leases if lease.expires or lease.row in listed]
    return returned


def is_whole_worklist(state: State, file: AnswerFile) -> bool:
    """Whether it lists every row of one that is out, and answers no other."""
    worklists = _by_worklist(state.leases.on_worklists())
    return any(file.answered.keys() <= {lease.row for lease in leases} <= set(file.rows) for leases in worklists)


def asked_since(state: State, file: AnswerFile, names: list[str], returned: list[Lease]) -> list[int]:
    """For each line, the last event before its row was asked for. An answer from before then is another vote."""
    if file.worklists:
        return [ticket.since for ticket in file.tickets]
    is_new = any(_is_new_copy(state, file, leases, set(names)) for leases in _by_worklist(returned))
    return [state.ledger.last_number if is_new else 0] * len(names)


def unanswered(state: State, file: AnswerFile, names: list[str], returned: list[Lease]) -> list[Event]:
    """The rest of a worklist that comes back in part: blank, skipped or deleted. Such rows tend to be the hard ones."""
    lines = [(ticket, who) for ticket, who in zip(file.tickets, names, strict=True) if ticket.row >= 0]
    answered = {(ticket.row, ticket.worklist) for ticket, given in zip(file.tickets, file.given, strict=True) if given}
    listed_for = {ticket.row: who for ticket, who in lines}
    senders = {ticket.worklist: who for ticket, who in lines}
    rest = {}
    for lease in returned:
        worklist = mark_of(lease) if file.worklists else ""
        if (lease.row, worklist) not in answered:
            rest[lease.row] = listed_for.get(lease.row) or senders.get(worklist, lease.who)
    for ticket, who in lines if file.has_tickets else ():  # their leases may have been released
        later = [event for event in state.ledger.by_row.get(ticket.row, ()) if event.number > ticket.since]
        if (ticket.row, ticket.worklist) not in answered and not later:
            rest[ticket.row] = who
    draws = state.file.picks.draws(list(rest))
    return [Event(who, Kind.LATER, row, via="import", draw=draws.get(row)) for row, who in rest.items()]


def _by_worklist(leases: list[Lease]) -> list[list[Lease]]:
    worklists = defaultdict(list)
    for lease in leases:
        worklists[mark_of(lease)].append(lease)
    return list(worklists.values())


def _is_new_copy(state: State, file: AnswerFile, leases: list[Lease], names: set[str]) -> bool:
    """Whether a file without tickets is surely this worklist, and not an earlier import or a correction."""
    rows, holder = {lease.row for lease in leases}, leases[0].who
    if not file.answered or not file.answered.keys() <= rows:
        return False
    senders = names or {holder}
    all_answered_before = all(senders & state.ledger.state(row).people for row in file.answered)
    if all_answered_before and not rows <= set(file.rows):
        return False
    if not any(was_imported(state, file, who) for who in senders):
        return True
    if leases[0].expires and holder in senders and file.answered.keys() == rows:
        raise InputError(
            f"{file.table.name} has the rows of an earlier import, and of a worklist that {quoted(holder)} still has.\n"
            "Nothing was imported. Keep the worklist's column `ticket`, which tells the two apart."
        )
    return False
