from dataclasses import replace

import pytest

from labeler.display import wording
from labeler.stats.intervals import Interval


@pytest.mark.parametrize(
    ("interval", "words"),
    [
        (Interval(-0.02, -0.06, 0.03), "could be from 6.0 points lower to 3.0 points higher than for a"),
        (
            Interval(-0.2, -0.3, -0.1),
            "about 20.0 points lower than for a: with 95% probability, 10.0 to 30.0 points lower",
        ),
        (Interval(0.025, 0.025, 0.025), "exactly 2.5 points higher than for a"),
    ],
)
def test_a_gap_is_worded_with_its_scope_direction_and_reach(audit, interval, words):
    sentence = wording.gap_sentence(replace(audit.status().gaps[0], bc=interval), audit.plan)
    assert sentence.startswith("In this pool, the true positive rate for b ")
    assert words in sentence


@pytest.mark.parametrize(
    ("verdict", "words"),
    [
        ("within", "by no more than 5 points"),
        ("beyond", "more than 5 points below that for a"),
        ("undecided", "do not show whether"),
    ],
)
def test_a_verdict_is_one_sentence(make_audit, verdict, words):
    audit = make_audit(tolerance=0.05, scope="population")
    gap = replace(audit.status().gaps[0], bc=Interval(-0.1, -0.2, 0), verdict=verdict)
    sentence = wording.verdict_sentence(gap, audit.plan)
    assert sentence.lower().startswith(verdict)
    assert words in sentence
    assert "in the population" in sentence
