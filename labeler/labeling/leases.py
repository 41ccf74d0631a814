"""Every rule about who holds which row. Call these inside a write."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime

from labeler.stats.policy.picking import Pick
from store import AuditFile, Event, Handout, Lease, timestamp

# A row goes to someone else when its holder has neither answered nor asked for it again for this long.
LEASE_SECONDS = 600.0
WORKLIST_SECONDS = 7 * 24 * 3600.0


class Leases:
    def __init__(self, file: AuditFile) -> None:
        self._file = file

    def all(self) -> list[Lease]:
        """Ended ones too."""
        return self._file.leases.all()

    def in_force(self) -> list[Lease]:
        now = time.time()
        return [lease for lease in self.all() if lease.expires > now]

    def at_work(self, latest: Iterable[Event]) -> set[str]:
        """Those who hold a row, or gave one of these answers a few minutes ago and have not left since."""
        since, last_seen = time.time() - LEASE_SECONDS, {event.who: event.at for event in latest}
        lately = {who for who, at in last_seen.items() if datetime.fromisoformat(at).timestamp() > since}
        return (lately - self._file.leases.gone()) | {lease.who for lease in self.in_force()}

    def on_worklists(self) -> list[Lease]:
        return [lease for lease in self.all() if lease.worklist]

    def on_screen(self, who: str) -> list[int]:
        return [lease.row for lease in self.in_force() if lease.who == who and not lease.worklist]

    def was_asked(self, who: str, row: int) -> bool:
        """Whether they were handed this row and did not give it back, even if they took too long."""
        return any((lease.who, lease.row) == (who, row) and lease.expires for lease in self.all())

    def hand_out(self, picks: Sequence[Pick], who: str, *, worklist: bool = False) -> list[Lease]:
        """Record each pick, with its reason, and lease its row."""
        self._file.picks.add((_handout(pick, who) for pick in picks), timestamp())
        return self.give([pick.row for pick in picks], who, worklist=worklist)

    def give(self, rows: Iterable[int], who: str, *, worklist: bool = False) -> list[Lease]:
        expires = time.time() + (WORKLIST_SECONDS if worklist else LEASE_SECONDS)
        leases = [Lease(row, who, expires, worklist) for row in rows]
        self._file.leases.put(leases)
        return leases

    def end(self, leases: Iterable[Lease]) -> None:
        self._file.leases.end(leases)

    def release(self, who: str, *, worklists: bool) -> int:
        held = [lease for lease in self.in_force() if lease.who == who and (worklists or not lease.worklist)]
        self.end(held)
        self._file.leases.set_gone(who, True)
        return len(held)

    def answered(self, who: str, rows: Collection[int]) -> None:
        now = time.time()
        self._file.leases.set_gone(who, False)
        self._drop(lambda lease: lease.row in rows and (lease.who == who or lease.expires < now))

    def imported(self, rows: Collection[int | None]) -> None:
        self._drop(lambda lease: lease.worklist and lease.row in rows)

    def _drop(self, chosen: Callable[[Lease], bool]) -> None:
        self._file.leases.drop(filter(chosen, self.all()))


def _handout(pick: Pick, who: str) -> Handout:
    if pick.drawn is None:
        return Handout(pick.row, who, pick.reason)
    return Handout(pick.row, who, pick.reason, pick.drawn if pick.drawn >= 0 else None, pick.blend, pick.reach)
