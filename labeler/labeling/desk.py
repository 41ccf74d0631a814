"""An audit in memory: the ledger, the models, and the statistics that follow from them. A simulation is this alone."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace

from labeler.errors import InputError
from labeler.labeling.ledger import Ledger
from labeler.plan import ModelPlan, Plan, default_width
from labeler.pool.cutting import Cut
from labeler.pool.goal import goals_of
from labeler.printable import listing, quoted
from labeler.stats.arrays import Floats, Ints
from labeler.stats.policy import stopping
from labeler.stats.policy.stopping import Standing
from labeler.stats.question import Question
from labeler.stats.sample.answers import Basis, Drawn
from labeler.stats.survey import Survey
from store import Event


@dataclass(frozen=True, eq=False)
class Audited:
    """A model, with the cells of its own questions and, if it is set against another, of the change."""

    model: ModelPlan
    own: Cut
    change: Cut | None = None


def change_plan(plan: Plan, width: float | None = None) -> Plan:
    """For the change from another model to the one with this plan. By default it is to be half as wide as a gap."""
    if width is None:
        width = (plan.target_width or default_width(plan.metrics[0])) / 2
    return replace(plan, width=width, tolerance=None, ratio=None, worse_only=False)


class Desk:
    def __init__(
        self,
        plan: Plan,
        groupings: Sequence[Sequence[str]],
        classes: Sequence[str],
        order: Ints,
        audited: Callable[[str], Audited],
        carried: Floats | None = None,
    ) -> None:
        """`groupings` holds the groups' names for each split of the pool, and `audited` finds a model by its name."""
        self.groupings, self.classes = tuple(map(tuple, groupings)), tuple(classes)
        self._audited = audited
        self.ledger = Ledger(plan, lambda name: audited(name).model)
        self.survey = Survey(order, (), carried)
        self.survey.standard = self.ledger.standard
        self._put_questions(self.ledger.models.values())

    def apply(self, events: Iterable[Event]) -> None:
        ledger, plan, models = self.ledger, self.ledger.plan, self.ledger.models
        rows = ledger.apply(events)
        if ledger.plan is not plan or ledger.models is not models:
            self._put_questions(ledger.models.values())
        if rows or ledger.plan is not plan:
            self.survey.record({row: ledger.entry(row) for row in rows}, ledger.standard)

    def _put_questions(self, models: Iterable[ModelPlan]) -> None:
        """Questions are numbered in this order, and picks are stored under those numbers."""
        self.models = {model.name: model for model in models}
        self._own: dict[str, range] = {}
        self._aimed: dict[str, range] = {}
        questions: list[Question] = []
        for name, model in self.models.items():
            audited, start = self._audited(name), len(questions)
            questions += self.questions(audited.own, self.plan_of(name))
            self._own[name] = self._aimed[name] = range(start, len(questions))
            if audited.change is not None:
                questions += self.questions(audited.change, change_plan(self.plan_of(name), model.width))
                self._aimed[name] = range(self._own[name].stop, len(questions))
        self.survey.put(questions)

    def questions(self, cut: Cut, plan: Plan) -> list[Question]:
        goals = goals_of(plan, self.groupings, [cells.size[0].sum(axis=(1, 2)) for cells in cut.cells])
        return [Question(cells, goal, cut.yes, cut.no) for cells, goal in zip(cut.cells, goals, strict=True)]

    def with_model(self, aside: Audited) -> "Desk":
        """As if this model had been added. It changes nothing."""
        other = copy(self)
        other._audited = lambda name: aside if name == aside.model.name else self._audited(name)
        other.survey = self.survey.given(self.survey.answers)
        other._put_questions([*self.models.values(), aside.model])
        return other

    @property
    def labels(self) -> int:
        return int(self.survey.answers.counts_as_labeled.sum())

    @property
    def labels_by_people(self) -> int:
        """What a budget counts. An earlier audit has paid for those that it handed on."""
        answers = self.survey.answers
        return int(
            (answers.counts_as_labeled & (answers.basis != Basis.JUDGE) & (answers.drawn != Drawn.CARRIED)).sum()
        )

    @property
    def rows(self) -> int:
        return len(self.survey.order)

    @property
    def latest(self) -> str:
        """The model that labels go to."""
        return next(reversed(self.models))

    def named(self, model: str | None) -> str:
        """A model's name however it is spelled; by default the latest."""
        if model is None:
            return self.latest
        if found := [name for name in self.models if name.casefold() == str(model).strip().casefold()]:
            return found[0]
        raise InputError(f"This audit has no model {quoted(str(model))}. Its models are {listing(self.models, 40)}.")

    def cut_of(self, name: str) -> Cut:
        return self._audited(name).own

    def plan_of(self, name: str) -> Plan:
        return self.models[name].within(self.ledger.plan)

    def own_questions(self, name: str) -> range:
        """The numbers of a model's questions, one for each grouping."""
        return self._own[name]

    def aimed_questions(self, name: str) -> range:
        """Those that its labels go to: its own, or those of the change."""
        return self._aimed[name]

    def standings(self, name: str | None = None) -> dict[int, Standing]:
        """Of the aimed questions that have a gap to judge, by their numbers."""
        numbers = self._aimed[self.latest if name is None else name]
        return {each: self.survey.standing(each) for each in numbers if self.survey.questions[each].goal.others}

    def stop_reason(self, name: str | None = None, *, despite_put_off: bool = False) -> str | None:
        ledger, standings = self.ledger, list(self.standings(name).values())
        waiting = (bool(ledger.put_off) and not despite_put_off) or self._tie_can_be_broken(standings)
        return stopping.stop_reason(standings, self.labels_by_people, waiting)

    def _tie_can_be_broken(self, standings: Sequence[Standing]) -> bool:
        """Without the lead. While it waits for a third person, the others get new rows, so it never waits for long."""
        ties = [self.ledger.state(row) for row in self.ledger.tied]
        if any(tie.is_own_tie for tie in ties):
            return True
        present = self.ledger.present() if ties else set()
        breakable = any(present - tie.people for tie in ties) and not self.ledger.plan.expert
        # With no new row left that bears on the gap, the others would have nothing to do meanwhile.
        return breakable and any((each.slopes[each.blocked] * each.open.sum(axis=-1)).any() for each in standings)
