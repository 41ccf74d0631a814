"""An audit in memory, played to its stop by synthetic annotators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from labeler.labeling.desk import Audited, Desk
from labeler.labeling.serving import Serving, judge_batch
from labeler.stats.policy.picking import Pick
from store import Draw, Event, Kind


@dataclass(frozen=True)
class Player:
    name: str
    answer: Callable[[int], int | None]  # from a row to a label, or None for cannot tell
    is_judge: bool = False


class Replay:
    def __init__(self, desk: Desk, models: dict[str, Audited]) -> None:
        """`models` is where the desk looks its models up."""
        self.desk, self._models = desk, models

    def add_model(self, audited: Audited) -> None:
        self._models[audited.model.name] = audited
        self._apply([Event("lead", Kind.MODEL, subject=audited.model.name)])

    def play(self, team: Sequence[Player], lead: Player, batch: int | Callable[[Desk], int] = 1) -> str:
        """Judges go first, and then people in turn. The lead decides the ties that are left at a stop."""
        desk, people = self.desk, [player for player in team if not player.is_judge]
        for judge in (player for player in team if player.is_judge):
            self._apply([Event(judge.name, Kind.JUDGE, subject=judge.name)])
            while self._turn(judge, judge_batch(desk), ()):
                pass
        names, idle, turn = [player.name for player in people], 0, 0
        while (reason := desk.stop_reason()) is None or (reason == "exhausted" and desk.ledger.tied):
            if reason is not None:
                self._apply([Event("lead", Kind.DECISION, row, lead.answer(row)) for row in desk.ledger.tied])
                continue
            count = batch if isinstance(batch, int) else batch(desk)
            idle = 0 if self._turn(people[turn % len(people)], count, names) else idle + 1
            assert idle <= len(people), "the audit has not stopped, and has nothing for anyone"
            turn += 1
        return reason

    def _turn(self, player: Player, count: int, at_work: Sequence[str]) -> bool:
        picks = Serving(self.desk, player.name, (), at_work).next(count)
        self._apply([self._answer(player, pick) for pick in picks])
        return bool(picks)

    def _answer(self, player: Player, pick: Pick) -> Event:
        draw = None if pick.drawn is None else Draw(0, pick.drawn if pick.drawn >= 0 else None, pick.blend, pick.reach)
        again, via = player.name in self.desk.ledger.state(pick.row).people, "judge" if player.is_judge else "blind"
        return Event(player.name, Kind.ANSWER, pick.row, player.answer(pick.row), via, draw=draw, again=again)

    def _apply(self, events: Sequence[Event]) -> None:
        start = self.desk.ledger.last_number + 1
        self.desk.apply(event._replace(number=number) for number, event in enumerate(events, start))
