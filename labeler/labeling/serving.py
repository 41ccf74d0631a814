"""Which rows an annotator gets next."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from labeler.labeling.ledger import Ledger
from labeler.plan import Plan
from labeler.stats.survey import Pick, Survey
from store import Lease


def in_overlap(plan: Plan, row: int) -> bool:
    """A seeded coin, the same in every process."""
    return plan.overlap > 0 and _uniform(f"{plan.seed} {row}") < plan.overlap


def _uniform(key: str) -> float:
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=6).digest()) / 2**48


@dataclass(frozen=True)
class Serving:
    """One annotator's turn, as the audit stands."""

    ledger: Ledger
    survey: Survey
    leases: Sequence[Lease]  # those in force
    who: str

    @classmethod
    def of(cls, ledger: Ledger, survey: Survey, leases: Sequence[Lease], who: str) -> "Serving":
        ledger.refuse_withdrawn(who)
        return cls(ledger, survey, leases, who)

    def resumed(self) -> list[Pick]:
        """The row that they already hold."""
        mine = (lease.row for lease in self.leases if lease.who == self.who and not lease.worklist)
        return [Pick(row, "resumed") for row in mine if self.who not in self.ledger.state(row).opinions][:1]

    def next(self, count: int) -> list[Pick]:
        """Rows that others put off, second opinions, new rows and, last of all, the rows that they put off."""
        held = {lease.row for lease in self.leases}
        put_off = [row for row in self.ledger.put_off if row not in held]
        own = {row for row in put_off if self.who in self.ledger.state(row).put_off_by}
        picks = [Pick(row, "put off") for row in put_off if row not in own]
        picks += islice(self.second_opinions(), count)
        in_flight = {row for row in (*held, *self.ledger.put_off) if row not in self.ledger.answered}
        room = count - len(picks)
        if self.survey.goal.budget is not None:
            room = min(room, self.survey.goal.budget - self.survey.labels - len(in_flight))
        if room > 0 and self.survey.stop_reason() is None:
            picks += self.survey.pick(room, in_flight)
        return (picks + [Pick(row, "put off") for row in put_off if row in own])[:count]

    def second_opinions(self) -> Iterator[Pick]:
        held = {lease.row for lease in self.leases}
        for first, rows in self.ledger.want_second.items():
            if first != self.who:
                for row in rows:
                    if row not in held and self.who not in self.ledger.state(row).put_off_by:
                        yield Pick(row, "second opinion")
