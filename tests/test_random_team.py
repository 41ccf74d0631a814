"""Several people do anything at all, in any order, through two handles on one file."""

import shutil
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path
from unittest.mock import patch

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from labeler import Audit, Plan, RowsLeased
from labeler.labeling import leases
from tests.annotators import truth_of
from tests.pools import synthetic_pool

POOL = synthetic_pool(30)
TRUTH = truth_of(POOL)
PEOPLE = ("ana", "bo", "cy")
PLANS = (
    {"width": 0.5},
    {"metric": "ppv", "width": 0.4},
    {"metric": "accuracy", "width": 0.5, "overlap": 0.5},
    {"metric": "accuracy", "tolerance": 0.4},
    {"width": 0.5, "overlap": 0},
    {"width": 0.5, "strategy": "random", "budget": 12},
    {"width": 0.5, "expert": "cy"},
)
people, labels = st.sampled_from(PEOPLE), st.sampled_from([True, False, None])


class RandomTeam(RuleBasedStateMachine):
    @initialize(options=st.sampled_from(PLANS), left_alone=people)
    def create(self, options, left_alone):
        self.path = Path(tempfile.mkdtemp()) / "audit.db"
        first = Audit.create(self.path, POOL, Plan(score="score", group="group", id="id", seed=0, **options))
        self.audits = {"ana": first, "bo": first, "cy": Audit.open(self.path)}
        self.lead, self.left_alone = first, options.get("expert", left_alone)
        self.said = {who: [] for who in PEOPLE}  # what each was told is saved: the kind, the id and the label
        self.withdrawn = set()

    def take(self, who):
        with suppress(RowsLeased):
            return None if who in self.withdrawn else self.audits[who].next_item(who)

    def say(self, who, id, label):
        audit, before = self.audits[who], self.lead.revision()
        audit.cannot_tell(id, who) if label is None else audit.label(id, label, who)
        if self.lead.revision() > before:
            self.said[who].append(("answer", id, label))
        assert self.latest(who)[id] == label

    def latest(self, who):
        return {id: label for kind, id, label in self.said[who] if kind == "answer"}

    @rule(who=people, answers=st.lists(labels, min_size=1, max_size=6))
    def answer(self, who, answers):
        for label in answers:
            if item := self.take(who):
                self.say(who, item.id, label)

    @rule(who=people)
    def hold(self, who):
        self.take(who)

    @rule(who=people)
    def put_off(self, who):
        if item := self.take(who):
            self.audits[who].put_off(item.id, who)
            self.said[who].append(("later", item.id, None))

    @precondition(lambda self: any(self.said.values()))
    @rule(who=people, label=labels, data=st.data())
    def answer_a_row_that_was_served(self, who, label, data):
        self.say(who, data.draw(st.sampled_from([id for own in self.said.values() for _, id, _ in own])), label)

    @rule(who=people)
    def undo(self, who):
        item = self.audits[who].undo(who)
        assert (item and item.id) == (self.said[who].pop()[1] if self.said[who] else None)

    @rule(who=people)
    def withdraw_or_restore(self, who):
        if self.said[who] and who != self.left_alone:
            (self.lead.restore if who in self.withdrawn else self.lead.withdraw)(who, "lead")
            self.withdrawn ^= {who}

    @rule(label=labels)
    def decide(self, label):
        for opinions in self.lead.disagreements()[:1]:
            self.lead.decide(opinions[0].item.id, label, "lead")

    @precondition(lambda self: len(self.lead.models) == 1)
    @rule(against=st.sampled_from([None, "score"]))
    def add_model(self, against):
        self.lead.add_model("strict", score="score", threshold=0.7, against=against)

    @invariant()
    def no_answer_is_lost(self):
        for who in set(PEOPLE) - self.withdrawn:
            assert {each.item.id: each.label for each in self.lead.answers(who)} == self.latest(who)

    def reopens_the_same(self):
        with Audit.open(self.path) as reopened:
            assert reopened.status().to_dict() == self.lead.status().to_dict()

    def one_person_can_finish(self):
        for who in PEOPLE:
            self.lead.release(who)
        for _ in range(4 * len(POOL)):
            if (item := self.lead.next_item(self.left_alone)) is None:
                return
            self.lead.label(item.id, TRUTH[item.id], self.left_alone)
        raise AssertionError("it never stops")

    def teardown(self):
        if hasattr(self, "path"):
            self.reopens_the_same()
            # An expert leaves new rows to the team, until the team has been away for as long as a lease lasts.
            with patch.object(leases, "LEASE_SECONDS", 0) if self.lead.plan.expert else nullcontext():
                self.one_person_can_finish()
            for audit in self.audits.values():
                audit.close()
            shutil.rmtree(self.path.parent)


TestRandomTeam = RandomTeam.TestCase
# Shrinking a failure would take minutes.
TestRandomTeam.settings = settings(max_examples=10, stateful_step_count=20, phases=[Phase.generate])
