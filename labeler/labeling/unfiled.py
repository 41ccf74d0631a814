"""An audit with no file, for an estimate or a simulation."""

from dataclasses import replace

from labeler.labeling.desk import Audited, Desk
from labeler.labeling.replay import Replay
from labeler.plan import ModelPlan
from labeler.pool.read import Pool
from labeler.stats.sample.order import shuffled


class Unfiled:
    """A pool that was cut once, from which any number of audits can start."""

    def __init__(self, pool: Pool) -> None:
        self.plan, self.classes = pool.plan, pool.classes
        self.groupings = [groups.names for groups in pool.groupings]
        self.first = Audited(ModelPlan.first(pool.plan), pool.cut())

    def start(self, seed: int) -> Replay:
        models, order = {self.first.model.name: self.first}, shuffled(self.first.own.cells[0].rows, seed)
        plan = self.plan if seed == self.plan.seed else replace(self.plan, seed=seed)
        return Replay(Desk(plan, self.groupings, self.classes, order, models.__getitem__), models)
