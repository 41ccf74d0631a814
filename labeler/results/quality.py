"""From the ledger to a `Team`: who agrees with whom, and who errs where."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from labeler.labeling.desk import Desk
from labeler.labeling.ledger import Ledger
from labeler.labeling.votes import RowState
from labeler.results.pace import own_pace, team_pace
from labeler.results.parts import Part
from labeler.results.team import Agreement, Annotator, Errors, Judge, Team
from labeler.stats.agreement import observed_rate, stands_out
from labeler.stats.intervals import Interval
from labeler.stats.sample.answers import Basis
from store import Event, Kind


class _Said(NamedTuple):
    who: str
    row: int
    checked: bool
    wrong: float  # 1 or 0 if it was checked, and else its chance of being wrong
    unresolved: bool = False  # it is contradicted, and nobody but its author has settled that


def team_of(desk: Desk, parts: Sequence[Part]) -> Team:
    ledger, level = desk.ledger, desk.ledger.plan.level
    shared = [row for row, events in ledger.by_row.items() if len(events) > 1]
    pairs = [pair for row in shared for pair in combinations(ledger.state(row).labels, 2) if pair[0].who != pair[1].who]
    said = [*_checked(ledger, shared), *_unchecked(ledger, parts[0])]
    groups = _groups_by_row(parts, {each.row for each in said} | {first.about for first, _ in pairs})

    def agreement(chosen: Sequence[tuple[Event, Event]]) -> Agreement:
        return Agreement(len(chosen), observed_rate(sum(a.label == b.label for a, b in chosen), len(chosen), level))

    def by_group(chosen: Sequence[_Said]) -> dict[str, Errors]:
        split = defaultdict(list)
        for each in chosen:
            for name in groups[each.row]:
                split[name].append(each)
        found = {name: _errors(split[name], chosen, level) for name in sorted(split)}
        return {name: errors for name, errors in found.items() if errors.checked or errors.unresolved}

    def annotator(who: str) -> Annotator:
        answers = {event.row: event for event in ledger.by_annotator[who].values() if event.kind != Kind.LATER}
        labels = [event for event in answers.values() if event.label is not None]
        own = [each for each in said if each.who == who]
        peers = [each for each in said if (each.who in ledger.judges) == (who in ledger.judges)]
        return Annotator(
            name=who,
            role="judge" if who in ledger.judges else "expert" if ledger.is_expert(who) else "annotator",
            labels=len(labels),
            live_labels=sum(event.via == "live" for event in labels),
            cannot_tell=len(answers) - len(labels),
            seconds_per_label=own_pace(ledger, who),
            agreement=agreement([pair for pair in pairs if who in (pair[0].who, pair[1].who)]),
            errors=_errors(own, peers, level),
            errors_by_group=by_group(own),
            withdrawn=who in ledger.withdrawn,
        )

    paired = sorted({name for first, _ in pairs for name in groups[first.about]})
    return Team(
        annotators=tuple(annotator(who) for who, events in ledger.by_annotator.items() if events),
        judges=tuple(Judge(e.who, e.subject or "", e.prompt, e.at) for e in ledger.events if e.kind == Kind.JUDGE),
        agreement=agreement(pairs),
        agreement_by_group={name: agreement([p for p in pairs if name in groups[p[0].about]]) for name in paired},
        errors_by_group=by_group(said),
        disagreements=len(ledger.disputed),
        ties=len(ledger.tied),
        asked_twice=sum(ledger.state(row).was_asked_twice for row in shared),
        put_off=len(ledger.put_off),
        seconds_per_label=team_pace(ledger),
        amendments=tuple(ledger.amendments),
    )


def _checked(ledger: Ledger, rows: Sequence[int]) -> Iterator[_Said]:
    """Against a panel, a person's own repeat is no check."""
    is_panel = ledger.standard_met == "panel"
    for row in rows:
        state = ledger.state(row)
        if is_panel and state.was_asked_twice:
            continue
        for vote in _tested(ledger, state):
            if _is_unresolved(state, vote):
                yield _Said(vote.who, row, False, 0, unresolved=True)
            elif state.counted is not None:
                yield _Said(vote.who, row, True, vote.label != state.counted.label)


def _tested(ledger: Ledger, state: RowState) -> list[Event]:
    """An answer that breaks a tie is right by definition, as is a person's over a judge's, so neither is counted."""
    if state.outcome is None or state.basis not in (Basis.SETTLED, Basis.TIED):
        return []
    votes = [vote for vote in state.votes if vote.via == "judge" and vote.label is not None]
    if state.outcome.established == "one answer":
        return votes
    people = [vote for vote in state.labels if not ledger.is_expert(vote.who)]
    broke_a_tie = state.outcome.established in ("panel", "asked twice") and len(people) == 3
    return votes + (people[:2] if broke_a_tie and all(vote.via != "import" for vote in people) else people)


def _is_unresolved(state: RowState, vote: Event) -> bool:
    """It is contradicted in a tie, or it prevails over somebody else's only by its author's word."""
    against = {other.who for other in state.labels if other.label != vote.label}
    if state.counted is None:
        return bool(against)
    deciding = [state.decision] if state.decision else state.labels
    backers = {other.who for other in deciding if other.label == state.counted.label}
    return vote.label == state.counted.label and backers == {vote.who} and bool(against - backers)


def _unchecked(ledger: Ledger, part: Part) -> Iterator[_Said]:
    estimate, told = part.estimate, part.estimate.told
    if told.mistakes is not None:
        doubted = told.mistakes.doubt.rows & estimate.answers.labeled[told.used]
        rows, chance = estimate.answers.rows[told.used], np.abs(told.mistakes.truth - estimate.truth[told.used])
        for row, wrong in zip(rows[doubted].tolist(), chance[doubted].tolist(), strict=True):
            if (counted := ledger.state(row).counted) is not None:
                yield _Said(counted.who, row, False, wrong)


def _groups_by_row(parts: Sequence[Part], rows: set[int]) -> dict[int, list[str]]:
    """Each row's group, or its tags."""
    ordered, groups = np.array(sorted(rows), np.intp), defaultdict(list)
    for part in parts:
        for row, group in zip(ordered.tolist(), part.estimate.question.cells.group_of(ordered).tolist(), strict=True):
            if len(parts) == 1 or group != part.goal.reference:
                groups[row].append(part.names[group])
    return groups


def _errors(own: Sequence[_Said], everyone: Sequence[_Said], level: float) -> Errors:
    checked, all_checked = ([int(each.wrong) for each in said if each.checked] for said in (own, everyone))
    count, wrong, unresolved = len(checked), sum(checked), sum(each.unresolved for each in own)
    # Errors gather in the disputes. While most of those are open, the other checks are mainly the ones that went well.
    if not checked or unresolved > wrong:
        return Errors(count, wrong, unresolved)
    # With no check gone wrong, the prior's share is no evidence that they ever err.
    share = sum(each.wrong for each in own) / (len(own) - unresolved) if wrong else 0
    at_worst = share + (1 - share) * unresolved / (count + unresolved)
    rate, worst = (observed_rate(each * count, count, level) for each in (share, at_worst))
    assert rate is not None and worst is not None
    is_worse = stands_out(wrong, count, sum(all_checked), len(all_checked))
    return Errors(count, wrong, unresolved, Interval(rate.mean, rate.low, worst.high), is_worse)
