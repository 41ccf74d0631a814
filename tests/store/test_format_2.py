"""`version-2.db` is synthetic, and must never be made again: every release has to open this very file."""

import shutil
from pathlib import Path

import pytest

from labeler import Audit
from store import Kind
from tests.annotators import label_some
from tests.pools import synthetic_pool


@pytest.fixture
def kept(tmp_path):
    with Audit.open(shutil.copy(Path(__file__).with_name("version-2.db"), tmp_path)) as audit:
        yield audit


def test_it_opens_whole_with_every_kind_of_event(kept):
    status, log = kept.status(), kept.log()
    assert (set(log["kind"]), len(log)) == (set(Kind), 130)
    assert (status.rows, status.labels, status.answers, status.cannot_tell) == (120, 67, 115, 1)
    assert (status.known, status.declared_random, status.carried) == (3, 7, 6)
    assert (status.team.ties, status.team.put_off, status.team.asked_twice) == (1, 1, 32)
    assert [(judge.name, judge.llm, judge.prompt) for judge in status.team.judges] == [
        ("machine", "synthetic", "Answer yes or no.")
    ]
    assert (kept.models, status.own_model.against, kept.plan.width) == (("score", "v2"), "score", 0.3)
    assert kept.export(rows="all")["v2_score"][7] == round(synthetic_pool(120)["score"][7] ** 1.5, 4)


def test_its_first_models_result_stays_signed(kept):
    first = kept.status("score")
    assert [(each.occasion, each.release, each.method) for each in first.signed] == [
        ("stop", "0.2.0", 2),
        ("report", "0.2.0", 2),
    ]
    assert (first.stop_reason, first.signed[0].gaps[0].low) == ("width", pytest.approx(-0.14189, abs=1e-5))


def test_it_can_be_finished(kept):
    kept.release("fourth", worklists=True)
    label_some(kept, synthetic_pool(120), who="fifth")
    assert kept.status().stop_reason is not None
