"""A result that stays signed: the figures at each stop and each report are stored, with what gave them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import astuple
from importlib.metadata import version

from labeler.errors import NotSaved
from labeler.labeling.state import State
from labeler.results.models import model_gaps
from labeler.results.status import Gap, ModelGap, Status
from labeler.stats.settings import SETTINGS
from store import Signed, SignedGap, timestamp

# Figures that differ by less than this, a twentieth of a point, read the same.
_SAME = 5e-4


def sign_if_stopped(state: State) -> None:
    """Call this after each change."""
    with state.reading():
        model, events, reason = state.desk.latest, state.ledger.last_number, state.stop_reason()
        if reason is not None and state.file.results.last_stop(model) != (events, reason):
            _store(state, "stop", events, model, state.ledger.labels, reason, model_gaps(state.desk, model))


def sign_report(state: State, status: Status, events: int) -> None:
    _store(state, "report", events, status.model, status.labels, status.stop_reason, status.gaps)


def _store(
    state: State,
    occasion: str,
    events: int,
    model: str,
    labels: int,
    reason: str | None,
    gaps: Iterable[Gap | ModelGap],
) -> None:
    signed = Signed(
        occasion, timestamp(), events, model, version("fairlabel"), SETTINGS.version, labels, reason, _signed(gaps)
    )
    # What was asked for has been done by now, and a read-only audit can still be reported on.
    with suppress(NotSaved), state.writing():
        state.file.results.add(signed)


def signed_otherwise(signed: Sequence[Signed], events: int, gaps: Iterable[Gap]) -> Signed | None:
    """The latest record that rests on the same events, and has other figures than these."""
    now = _signed(gaps)
    return next((each for each in reversed(signed) if each.events == events and not _agree(each.gaps, now)), None)


def _signed(gaps: Iterable[Gap | ModelGap]) -> tuple[SignedGap, ...]:
    return tuple(
        SignedGap(gap.group, gap.metric, gap.bc.mean, gap.bc.low, gap.bc.high, gap.verdict)
        if gap.bc
        else SignedGap(gap.group, gap.metric, None, None, None, gap.verdict)
        for gap in gaps
    )


def _agree(then: Sequence[SignedGap], now: Sequence[SignedGap]) -> bool:
    pairs = (pair for old, new in zip(then, now, strict=False) for pair in zip(astuple(old), astuple(new), strict=True))
    return all(
        abs(old - new) < _SAME if isinstance(old, float) and isinstance(new, float) else old == new
        for old, new in pairs
    )
