"""The figures as they stood at each stop and each report, with the release and the method that gave them."""

from dataclasses import dataclass

from store.connection import Connection


@dataclass(frozen=True)
class SignedGap:
    group: str
    metric: str
    mean: float | None
    low: float | None
    high: float | None
    verdict: str | None


@dataclass(frozen=True)
class Signed:
    occasion: str  # stop or report
    at: str  # ISO 8601, UTC
    events: int  # the number of the last event that it rests on
    model: str
    release: str
    method: int
    labels: int
    stop_reason: str | None
    gaps: tuple[SignedGap, ...]


class Results:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, signed: Signed) -> None:
        db = self._connection.db
        number = db.execute(
            "INSERT INTO results (occasion, at, events, model, release, method, labels, stop_reason) "
            "VALUES (:occasion, :at, :events, :model, :release, :method, :labels, :stop_reason)",
            vars(signed),
        ).lastrowid
        db.executemany(
            "INSERT INTO result_gaps (result, group_name, metric, mean, low, high, verdict) "
            "VALUES (:result, :group, :metric, :mean, :low, :high, :verdict)",
            [{"result": number, **vars(gap)} for gap in signed.gaps],
        )

    def of(self, model: str) -> list[Signed]:
        """Oldest first."""
        found = self._connection.read(
            "SELECT number, occasion, at, events, model, release, method, labels, stop_reason FROM results "
            "WHERE model = ? ORDER BY number",
            [model],
        )
        return [Signed(*rest, gaps=self._gaps(number)) for number, *rest in found]  # type: ignore[misc]

    def last_stop(self, model: str) -> tuple[int, str] | None:
        """Of the latest record that found the audit stopped: the number of the last event then, and the reason."""
        sql = "SELECT events, stop_reason FROM results WHERE model = ? AND stop_reason NOTNULL ORDER BY number DESC"
        return next(iter(self._connection.read(f"{sql} LIMIT 1", [model])), None)

    def _gaps(self, result: int) -> tuple[SignedGap, ...]:
        sql = "SELECT group_name, metric, mean, low, high, verdict FROM result_gaps WHERE result = ? ORDER BY rowid"
        return tuple(SignedGap(*found) for found in self._connection.read(sql, [result]))
