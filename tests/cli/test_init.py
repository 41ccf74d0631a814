"""`init` with no terminal: an earlier audit, the cost, help and completion."""

import os
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit

from labeler import Audit, Plan
from labeler.cli import cli
from labeler.cli.costs import why_dear
from labeler.cli.inheriting import inherited
from labeler.plan import OPTIONS, flag
from tests.annotators import label_some
from tests.pools import synthetic_pool
from tests.terminal import run

PLAN = ["--score", "score", "--group", "group"]


@pytest.fixture
def init(tmp_path):
    def make(pool, *options):
        pool.to_csv(tmp_path / "new.csv", index=False)
        words = ["init", tmp_path / "new.db", tmp_path / "new.csv", *options]
        return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False).stdout

    return make


def test_an_earlier_audit_hands_on_its_plan_and_its_labels(make_audit, pool, init, tmp_path):
    earlier = make_audit(pool.head(300), guidelines="Be fair.", metric="fpr", question="Is it?")
    label_some(earlier, pool, 30)
    labeled = earlier.export()["id"].tolist()
    grown = pool[pool["id"] != labeled[0]].copy()
    grown.loc[grown["id"] == labeled[1], "text"] = "This text is new."
    said = init(grown, "--from", earlier.path, "--width", 0.15)
    assert f"{len(labeled) - 2} of its {len(labeled)} labeled rows" in said
    with Audit.open(tmp_path / "new.db") as made:
        assert made.plan.to_dict() == earlier.plan.to_dict() | {"width": 0.15}
        assert (made.guidelines, made.status().carried) == ("Be fair.", len(labeled) - 2)


@pytest.mark.parametrize(
    ("earlier", "given", "expected"),
    [
        ({}, {"metric": "fpr"}, {"width": None}),
        ({"width": 0.15}, {"metric": "fpr"}, {"width": 0.15}),
        ({}, {"tolerance": 0.1}, {"width": None}),
        ({"tolerance": 0.1, "width": 0}, {"ratio": 0.8}, {"tolerance": None, "width": 0}),
        ({"ratio": 0.8, "width": 0, "worse_only": True}, {"ratio": 0}, {"width": None, "worse_only": False}),
        ({"bands": "group=1"}, {"group": ("sex",)}, {"reference": None, "bands": ()}),
        ({}, {"tags": ("tags",)}, {"group": (), "reference": None}),
        ({}, {"score": "logit"}, {"threshold": None}),
        ({"threshold": 0.7}, {"score": "v2"}, {"threshold": 0.7}),
        ({"prediction": "p", "threshold": None}, {"threshold": 0.0}, {"prediction": None}),
        ({"metric": "accuracy", "width": 0.1}, {"positive": "cat"}, {"metric": None, "width": None}),
        ({"expert": "ann"}, {"overlap": 0.0}, {"expert": ()}),
        ({"helper": "other"}, {"helper": ("",)}, {"helper": ()}),
    ],
)
def test_an_option_takes_along_what_followed_from_the_one_it_overrides(earlier, given, expected):
    read = {"score": "score", "group": "group", "reference": "a", "threshold": 0.5, "metric": "tpr", "width": 0.2}
    plan = Plan(**inherited(Plan(**read | earlier), given))
    assert {name: getattr(plan, name) for name in expected} == expected


def test_a_cheap_plan_is_not_called_dear(init):
    assert "dear" not in init(synthetic_pool(4000), *PLAN)


def test_rare_positives_are_dear_and_the_offers_cost_what_they_say(init, tmp_path):
    rng = np.random.default_rng(0)
    pool = pd.DataFrame({"group": rng.choice(["a", "b"], 40_000), "score": expit(rng.normal(-9, 3, 40_000))})
    said = init(pool, *PLAN, "--width", 0.1)
    assert "This plan is dear" in said
    assert "Positives seem rare" in said
    assert "score does not tell" not in said
    offered = re.search(r"--metric fpr .* about ([\d,]+) labels", said)[1]
    with Audit.create(tmp_path / "fpr.db", pool, Plan(score="score", group="group", metric="fpr")) as cheaper:
        assert offered == f"{cheaper.status().forecast.labels:,}"


@pytest.mark.parametrize(
    ("rows", "options", "reason", "other_metrics"),
    [
        (5000, ["--score", "flat", "--prediction", "truth", "--group", "group"], "score does not tell", True),
        (400, [*PLAN, "--width", 0.04], "% of the pool", True),
        (5000, ["--graded", "--prediction", "kind", "--tags", "tags"], "With no --score", False),
        (5000, ["--prediction", "kind", "--group", "group", "--expert", "ann"], "With no --score", False),
        (400, ["--prediction", "truth", "--group", "group", "--metric", "accuracy", "--ratio", 0.97], "--budget", True),
    ],
)
def test_a_dear_plan_says_why_and_offers_only_what_it_could_measure(init, rows, options, reason, other_metrics):
    rng = np.random.default_rng(0)
    pool = synthetic_pool(rows).assign(
        flat=0.5, kind=rng.choice(["cat", "dog", "fox"], rows), tags=rng.choice(["x;y", "y", "z"], rows)
    )
    said = init(pool, *options).partition("This plan is dear")[2].partition("For another width")[0]
    assert reason in said
    assert "--width" in said
    assert ("--metric" in said) == other_metrics
    assert max(map(len, said.splitlines())) <= 80


def test_labels_that_only_probe_are_named_as_the_reason(audit):
    status = audit.status()
    probing = replace(status, rows=10**6, forecast=replace(status.forecast, labels=900, high=1000, probes=0.8))
    assert why_dear(probing) == ["80% of its labels only make sure that confident scores hide nothing."]


def test_selection_gives_its_result_at_once(init, pool):
    said = init(pool, *PLAN, "--metric", "selection")
    rate = (pool["score"] > 0.5).groupby(pool["group"]).mean()
    assert f"{100 * abs(rate['b'] - rate['a']):.1f} points" in said
    assert "fairlabel label" not in said


@pytest.mark.parametrize("command", ["init", "estimate", "simulate"])
def test_help_lists_each_option_once_under_its_task(command):
    sections = dict(re.findall(r"(?m)^(\w.*):((?:\n .*)+)", CliRunner().invoke(cli, [command, "-h"]).stdout))
    for name, option in OPTIONS.items():
        assert [title for title, text in sections.items() if f"\n  {flag(name)} " in text] == [option.task.value]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ini", ["plain,init"]),
        ("init a.db ", ["file,"]),
        ("init a.db pool.csv --metric f", ["plain,fpr", "plain,fnr"]),
        ("init a.db pool.csv --score ", ["plain,id", "plain,score", "plain,sex"]),
        ("estimate pool.csv --score score --group se", ["plain,sex"]),
        ("init a.db gone.csv --score ", []),
    ],
)
def test_the_shell_completes(tmp_path, line, offered):
    (tmp_path / "pool.csv").write_text('\ufeffid,"score",sex,"two, words",$(date)\n', encoding="utf-8")
    asked = {
        "_FAIRLABEL_COMPLETE": "bash_complete",
        "COMP_WORDS": f"fairlabel {line}",
        "COMP_CWORD": str(line.count(" ") + 1),
    }
    assert run(env=os.environ | asked, cwd=tmp_path, check=True).stdout.split() == offered
