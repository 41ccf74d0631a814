"""Which rows an annotator gets next."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

import numpy as np

from labeler.labeling.desk import Desk
from labeler.labeling.ledger import PRESENCE
from labeler.stats.policy import checking
from labeler.stats.policy.picking import Pick, new_rows, random_rows
from labeler.stats.policy.stopping import Standing
from labeler.stats.settings import SETTINGS


@dataclass(frozen=True)
class Serving:
    """One annotator's turn, as the audit stands."""

    desk: Desk
    who: str
    held: Collection[int] = ()  # rows that are leased
    at_work: Collection[str] = ()  # people who hold a row, or answered one a few minutes ago

    def next(self, count: int) -> list[Pick]:
        """First what is owed, then whatever narrows the answer most, and last what somebody else had better do."""
        self.desk.ledger.refuse_withdrawn(self.who)
        picks = _distinct(chain(self._put_off(at_the_end=False), self.second_opinions(), self._surprises()), count)
        if len(picks) < count and self.desk.stop_reason(despite_put_off=True) is None:
            picks = _distinct(chain(picks, self._most_telling(count - len(picks))), count)
        if len(picks) < count:
            picks = _distinct(chain(picks, self._put_off(at_the_end=True)), count)
        return picks or _distinct(self._last_resort(), count)

    def second_opinions(self) -> Iterator[Pick]:
        """Ties to break, doubts about a judge, and the plan's overlap."""
        ledger = self.desk.ledger
        if self._is_judge:
            return
        for row in ledger.tied if self._checks_others else ():
            if self._is_new_to_them(row) or (ledger.state(row).is_own_tie and self._may_repeat(row)):
                yield Pick(row, "tie")
        contested = ledger.contested if ledger.standard.name == "panel" else ()
        overlap = (row for first, rows in ledger.want_second.items() if first != self.who for row in rows)
        for row in chain(contested, () if self._is_expert else overlap):
            if self._is_new_to_them(row):
                yield Pick(row, "second opinion")

    @cached_property
    def _standings(self) -> dict[int, Standing]:
        return self.desk.standings()

    @property
    def _is_judge(self) -> bool:
        return self.who in self.desk.ledger.judges

    @property
    def _is_expert(self) -> bool:
        return self.desk.ledger.is_expert(self.who)

    @property
    def _checks_others(self) -> bool:
        return not self._is_judge and (self._is_expert or not self.desk.ledger.plan.expert)

    @cached_property
    def _just_seen(self) -> set[int | None]:
        """Rows that they would know again."""
        return {event.row for event in islice(reversed(self.desk.ledger.latest), PRESENCE // 2)}

    @cached_property
    def _is_alone(self) -> bool:
        return self.desk.ledger.present() <= {self.who}

    def _is_new_to_them(self, row: int) -> bool:
        state = self.desk.ledger.state(row)
        return row not in self.held and self.who not in state.people and self.who not in state.put_off_by

    def _may_repeat(self, row: int) -> bool:
        """Their own answer is checked by themselves only when nobody else is there to do it."""
        return (
            self._is_alone
            and row not in self.held
            and row not in self._just_seen
            and not self.desk.ledger.state(row).waits
        )

    def _put_off(self, at_the_end: bool) -> Iterator[Pick]:
        """Somebody else gets such a row at once. Whoever put it off gets it back a good while later."""
        ledger = self.desk.ledger
        for row in () if self._is_judge else ledger.put_off:
            state = ledger.state(row)
            is_for_them = state.outcome is None or self._checks_others or self.who in state.put_off_by
            is_due = at_the_end or ledger.last_number - ledger.by_row[row][-1].number > PRESENCE
            is_their_turn = is_due if self.who in state.put_off_by else self._is_new_to_them(row)
            if is_for_them and is_their_turn and row not in self.held:
                yield Pick(row, "put off")

    def _surprises(self) -> list[Pick]:
        if self._is_judge:
            return []
        standings = list(self._standings.values())
        at_the_end = not any(each.wants_rows.any() for each in standings)
        again = (pick for pick in checking.surprises(standings) if pick.row not in self.held)
        return [
            pick
            for pick in again
            if pick.row not in self.desk.ledger.put_off and (at_the_end or pick.row not in self._just_seen)
        ]

    def _most_telling(self, count: int) -> list[Pick]:
        """New rows and checks, by the variance that each should remove."""
        if not self._checks_others:
            return self._new_rows(count) if self._first_answers_wanted() else []
        new, standings = self._new_rows(count), list(self._standings.values())
        allowed = checking.checks(standings, lambda row: self._is_new_to_them(row) or self._may_repeat(row))
        checks = _distinct(allowed, 1 if count == 1 else 20 * count)  # a batch needs several kinds to choose from
        if len(checks) > 1:
            checks = list(checking.diminishing(checks, standings[0]))
        team_at_work = any(not self.desk.ledger.is_expert(other) for other in self.at_work)
        if self._is_expert and new and team_at_work and self._first_answers_wanted():
            return [each for each in checks if each.gain > SETTINGS.expert_price * new[0].gain][:count]
        return sorted([*new, *checks], key=lambda pick: (pick.reason != "probe", -pick.gain))[:count]

    def _first_answers_wanted(self) -> bool:
        price = SETTINGS.judge_price if self._is_judge else SETTINGS.expert_price
        return any(checking.wants_first_answers(each, price) for each in self._standings.values())

    def _new_rows(self, count: int) -> list[Pick]:
        ledger, survey = self.desk.ledger, self.desk.survey
        in_flight = np.array([row for row in {*self.held, *ledger.put_off} if row not in ledger.answered], np.intp)
        if ledger.plan.budget is not None and not self._is_judge:
            count = min(count, ledger.plan.budget - self.desk.labels_by_people - len(in_flight))
        picks = new_rows(self._standings, in_flight, count) if count > 0 else []
        if ledger.plan.strategy == "random" and picks:
            rows = random_rows(survey.order, [survey.answers.rows, in_flight], count)
            return [replace(pick, gain=picks[-1].gain) for pick in rows]
        return picks

    def _last_resort(self) -> Iterator[Pick]:
        """Their own rows once more, so that nothing hangs because somebody went home."""
        ledger = self.desk.ledger
        if not self._checks_others or self.desk.stop_reason() is not None:
            return
        standings = list(self._standings.values())
        picks = [Pick(row, "tie") for row in ledger.tied if ledger.state(row).is_own_tie]
        picks += [*(Pick(row, "put off") for row in ledger.put_off), *checking.surprises(standings)]
        yield from (pick for pick in picks if pick.row not in self.held)
        teammate_will = bool(self.held) and not self._is_alone
        if not teammate_will and self.desk.stop_reason(despite_put_off=True) is None:
            yield from checking.checks(standings, lambda row: row not in self.held)


def judge_batch(desk: Desk) -> int:
    """How many rows a judge is asked for at a time."""
    return max(32, desk.ledger.labels // 10)


def _distinct(picks: Iterator[Pick], count: int) -> list[Pick]:
    found: dict[int, Pick] = {}
    for pick in picks:
        found.setdefault(pick.row, pick)
        if len(found) == count:
            break
    return list(found.values())
