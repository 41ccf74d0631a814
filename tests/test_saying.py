"""What real audits say, in the terminal and in the JSON."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from labeler import Audit
from labeler.cli import cli
from labeler.display import wording
from labeler.display.going_on import why_it_goes_on
from labeler.errors import InputError, RowsLeased
from store import AuditFile, SignedGap
from tests.annotators import label_some, truth_of
from tests.pools import HOSTILE, synthetic_pool


@pytest.fixture
def said(capsys):
    """What a command prints, with runs of spaces as one."""

    def run(*arguments, code=None):
        assert (cli.main(list(map(str, arguments)), standalone_mode=False) or None) == code
        return "\n".join(" ".join(line.split()) for line in capsys.readouterr().out.splitlines())

    return run


def decided(*groups):
    """A pool from (attributes, rows, rows predicted yes)."""
    records = [values | {"score": 0.9 if row < yes else 0.1} for values, rows, yes in groups for row in range(rows)]
    return pd.DataFrame(records).rename_axis("id").reset_index()


def by_group(**groups):
    return decided(*(({"group": name}, *counts) for name, counts in groups.items()))


def label_all(audit, pool, **options):
    audit.import_labels(pool[["id", "truth"]], "ana", label="truth", **options)


def test_the_headline_is_the_gap_that_matters_to_most_people(make_audit, said):
    pool = by_group(big=(1000, 500), many=(900, 225), few=(40, 2), tiny=(3, 3))
    text = said("status", make_audit(pool, metric="selection").path)
    assert text.startswith("In this pool, the selection rate for many is exactly 25.0 points lower than for big.")
    for words in ("Of 2 gaps", "Too small to judge: tiny (3 rows)", "tiny +50.0 too small to judge", "No labels are"):
        assert words in text
    assert "suggest" not in text


def test_a_reversed_score_is_said_first(make_audit, pool):
    audit = make_audit(pool.assign(score=1 - pool["score"]), budget=80)
    label_some(audit, pool)
    assert str(audit.status()).startswith("The score runs against the labels")


def test_a_finished_audit_asks_for_no_more_labels(make_audit, said):
    pool = synthetic_pool(800, 4)
    pool["score"] = pool["score"].where(pool["group"] != "d", 1 - pool["score"])
    audit = make_audit(pool)
    label_all(audit, pool, random=True)
    text = said("status", audit.path)
    assert "The score misleads for d" in text
    assert "more labels" not in text


def test_the_default_is_short_and_plain(audit, pool, said):
    label_some(audit, pool, 20)
    text = said("status", audit.path)
    assert "The standard is one annotator's answers." in text.splitlines()[0]
    assert len(text.splitlines()) < 16
    assert not any(word in text for word in ("BB", "BC", "Frequentist", "Impact"))
    assert all(word in said("status", audit.path, "--all") for word in ("BB", "BC", "Frequentist", "Impact ratio"))


def test_a_declared_sample_is_disclosed(audit, pool):
    label_all(audit, pool.sample(50, random_state=0), random=True)
    assert any("Declared a random sample" in each and "50 labels" in each for each in wording.cautions(audit.status()))


def test_rows_that_nobody_could_tell_explain_the_stop(make_audit, pool, said):
    audit, truth = make_audit(metric="accuracy", width=0.4), truth_of(pool)
    while item := audit.next_item("ana"):
        audit.label(item.id, truth[item.id], "ana") if int(item.id[1:]) % 4 else audit.cannot_tell(item.id, "ana")
    text = said("status", audit.path)
    assert audit.status().stop_reason == "exhausted"
    for words in (
        "nobody could tell keep the interval wider",
        "fairlabel import",
        "however those rows fall",
        "Were they",
    ):
        assert words in text
    untold = audit.export(rows="answers").query("label.isna()")
    audit.import_labels(pool[pool["id"].isin(untold["id"])][["id", "truth"]], "ana", label="truth")
    assert audit.status().cannot_tell == 0


def test_a_sloppy_annotator_is_named_beside_the_gap_from_first_answers(audit, pool, said):
    some = pool.head(150)
    sloppy = some.assign(truth=some["truth"] ^ (np.arange(150) % 4 == 0))
    votes = pd.concat([sloppy.assign(annotator="sam"), some.assign(annotator="ana"), some.assign(annotator="bo")])
    audit.import_labels(votes[["id", "annotator", "truth"]], label="truth", random=True)
    text = said("status", audit.path)
    for words in (
        "standard is the panel",
        "sam errs more",
        "sam 150 38 25.",
        "stands out",
        "First answers",
        "majority",
    ):
        assert words in text
    assert "ana errs" not in text
    assert "by group" in said("status", audit.path, "--all")


def test_ties_that_hold_the_audit_up_send_the_lead_to_review(audit, pool):
    other = pool.assign(truth=pool["truth"] ^ (np.arange(400) % 3 == 0))
    votes = pd.concat([pool.assign(annotator="ana"), other.assign(annotator="bo")])
    audit.import_labels(votes[["id", "annotator", "truth"]], label="truth", random=True)
    assert "the tied rows keep the interval wider than planned" in str(audit.status())
    assert "`fairlabel review`" in str(audit.status())


def test_a_tie_and_the_expert_are_named(make_audit, pool):
    audit = make_audit()
    for who, label in (("ana", True), ("bo", False)):
        audit.label("r1", label, who)
    assert any(each.startswith("Tied") and "1 row" in each for each in wording.cautions(audit.status()))
    audit = make_audit(expert="eve", width=0.3)
    with pytest.raises(RowsLeased):
        label_some(audit, pool)
    assert "the expert's answers (eve)" in str(audit.status())
    assert "expert" in why_it_goes_on(audit.progress())


@pytest.mark.parametrize(
    ("plan", "code", "words"),
    [
        ({"ratio": 0.8}, 3, "Beyond the ratio: the selection rate for b in this pool is under 0.8 times that for a."),
        ({"ratio": 1.25, "yes_is": "bad"}, None, "the share predicted no for b in this pool is 0.8 to 1.25 times"),
        ({"ratio": 0.8, "yes_is": "bad"}, None, "share predicted no, the favorable outcome, is 1.125."),
        ({"ratio": 0.9, "yes_is": "bad"}, 3, "is over 1.11 times"),
        ({"ratio": 0.9, "yes_is": "bad", "worse_only": True}, None, "is at least 0.9 times"),
        ({"tolerance": 0.05, "yes_is": "bad", "worse_only": True}, None, "is no more than 5 points above"),
        ({"tolerance": 0.05, "yes_is": "good", "worse_only": True}, 3, "is more than 5 points below"),
    ],
)
def test_a_verdict_has_its_direction(make_audit, said, plan, code, words):
    audit = make_audit(by_group(a=(200, 40), b=(100, 10)), metric="selection", **plan)
    assert words in said("status", audit.path, "--check", code=code)


@pytest.mark.parametrize("seed", range(4))
def test_impact_ratios_are_those_of_the_file(make_audit, seed):
    rng = np.random.default_rng(seed)
    pool = synthetic_pool(600, seed=seed).assign(
        race=rng.choice(["Asian & Pacific", "Black", "White", "Unknown"], 600),
        sex=rng.choice(["F", "M", "Declined"], 600, p=[0.45, 0.45, 0.1]),
        site=rng.choice(["here", "away"], 600, p=[0.9, 0.1]),
    )
    plan = {"group": ["race", "sex"], "leave_out": "site=away", "yes_is": ["good", "bad"][seed % 2], "min_rows": 0}
    found = make_audit(pool, metric="selection", **plan).status().selection
    kept = pool[pool["site"] == "here"].assign(selected=(pool["score"] > 0.5) != bool(seed % 2))
    assert (found.left_out, [each.by for each in found.breakdowns]) == (
        600 - len(kept),
        [("race",), ("sex",), ("race", "sex")],
    )
    for each in found.breakdowns:
        known = kept[~kept[list(each.by)].isin(["Unknown", "Declined"]).any(axis=1)]
        rates = known.groupby(known[list(each.by)].agg(" & ".join, axis=1))["selected"].mean()
        assert {one.name: one.impact_ratio for one in each.categories} == pytest.approx(dict(rates / rates.max()))
        assert each.unknown == len(kept) - len(known)


def test_a_pass_against_the_reference_does_not_hide_a_low_impact_ratio(make_audit, said):
    pool = by_group(a=(200, 100), b=(100, 60), c=(100, 42), d=(2, 2), unknown=(50, 25))
    text = said("status", make_audit(pool, metric="selection", ratio=0.8).path)
    assert text.startswith("Within the ratio of 0.8")
    for words in ("under 0.8 for c (0.700)", "b 100 60 60.0% 1.000 highest", "1.667 too small", "Unknown 50"):
        assert words in text


def test_classes_graded_answers_and_tags_have_their_own_words(make_audit, pool, said):
    pets = pool.assign(pet=np.resize(["cat", "dog", "fox"], 400), tags=np.resize(["x", "x;y", "", "y", ""], 400))
    classes = make_audit(pets, prediction="pet", score=None, show="text")
    graded = make_audit(pets, graded=True, show="text")
    for audit in (classes, graded):
        assert "redicted yes" not in said("status", audit.path, "--all")
        assert audit.status().to_dict()["groups"][0]["selection_rate"] is None
    assert "share of right answers" in str(graded.status())
    text = said("status", classes.path, "--positive", "cat", "--metric", "fpr", "--all")
    for words in ("false positive rate of 'cat'", "Predicted 'cat'", "not for this one"):
        assert words in text
    text = said("status", make_audit(pets, group=(), tags="tags", show="text").path, "--all")
    for words in ("than for the rows without that tag", "not y 240 0", "Impact ratios by tag"):
        assert words in text


@pytest.mark.parametrize(
    ("a", "b", "plan", "words"),
    [
        (120, 50, {}, "It shrank because b gained: its rate moved by +20.0 points."),
        (80, 30, {}, "It shrank because a lost"),
        (100, 40, {}, "because b gained: its rate moved by +10.0 points, and because a lost"),
        (160, 35, {}, "It grew because a gained: its rate moved by +20.0 points. Meanwhile b gained"),
        (120, 50, {"yes_is": "bad"}, "It shrank because b lost"),
        (120, 30, {}, "did not change"),
    ],
)
def test_a_comparison_says_who_gained_and_who_lost(make_audit, a, b, plan, words):
    pool = by_group(a=(200, 120), b=(100, 30)).assign(new=by_group(a=(200, a), b=(100, b))["score"])
    audit = make_audit(pool, metric="selection", **plan)
    audit.add_model("v2", score="new")
    assert words in str(audit.compare("score", "v2"))


def test_a_model_is_added_labeled_for_and_compared(make_audit, pool, said, tmp_path):
    audit = make_audit(pool.assign(score=pool["score"].where(pool["group"] == "a", pool["score"] ** 6)), width=0.4)
    label_some(audit, pool)
    pool[["id", "score"]].to_csv(tmp_path / "new.csv", index=False)
    text = said("add-model", audit.path, HOSTILE, tmp_path / "new.csv", "--score", "score", "--against", "score")
    for words in ("All labels count for it", "runs from", "Not finished", "change from 'score'", "fairlabel label"):
        assert words in text
    assert "New labels go to" in said("status", audit.path, "--model", "score")
    label_some(audit, pool)
    status, compared = said("status", audit.path), said("compare", audit.path, "score", HOSTILE)
    assert "Each model's gap" in status
    assert "the change from 'score' is as narrow as planned" in status
    assert "It shrank because b gained" in compared
    assert "The probability that it shrank is" in compared
    assert not set(text + status + compared) & set("\x1b\x07\u202e")
    comparison = audit.compare("score", HOSTILE)
    assert (
        json.loads(said("compare", audit.path, "score", HOSTILE, "--json"))["changes"]
        == comparison.to_dict()["changes"]
    )
    assert "<table" in comparison._repr_html_() and "<script" not in comparison._repr_html_()


def test_figures_that_were_signed_otherwise_stand_beside_todays(make_audit, pool, said):
    audit = make_audit(budget=20)
    label_some(audit, pool)
    assert "signed" not in said("status", audit.path)
    other = replace(audit.status().signed[-1], gaps=(SignedGap("b", "tpr", -0.2, -0.31, -0.12, None),), release="0.0.9")
    file = AuditFile.open(audit.path)
    with closing(file), file.writing():
        file.results.add(other)
    text = said("status", audit.path)
    for words in ("release 0.0.9", "other figures from these same labels", "b −20.0 (−31.0 to −12.0) ", "Today"):
        assert words in text


def test_rows_that_only_a_judge_answered_are_disclosed(make_audit, pool, said):
    audit, truth = make_audit(width=0.4), truth_of(pool)
    audit.judge(lambda item: truth[item.id], "machine")
    assert f"Only a judge has answered {audit.status().labels} rows" in said("status", audit.path)


def test_carried_labels_are_disclosed(audit, pool, tmp_path):
    label_some(audit, pool, 5)
    with Audit.create(tmp_path / "grown.db", pool, earlier=audit.path) as grown:
        assert (
            f"Carried over from an earlier audit: {audit.status().labels} labels."
            in grown.status().to_dict()["cautions"]
        )


def test_a_check_by_the_same_person_is_disclosed_under_a_panel(audit):
    status = audit.status()
    status = replace(status, team=replace(status.team, asked_twice=3))
    assert wording.cautions(status) == []
    assert "not by a second one: 3 rows" in wording.cautions(replace(status, standard="panel"))[0]


def test_a_simulation_prices_a_team_a_judge_and_a_second_model(pool, said, tmp_path):
    pool.to_csv(tmp_path / "pool.csv", index=False)
    plan = ["simulate", tmp_path / "pool.csv", "--truth", "truth", "--score", "score", "--group", "group"]
    plan += ["--seed", 1, "--width", 0.4]
    text = said(*plan, "--errors", "0.15,0,0", "--expert", "eve", "--judge", 0.05)
    assert all(words in text for words in ("People gave", "The expert gave", "The judge took"))
    text = said(*plan, "--votes", "truth", "--judge", "truth", "--then-threshold", 0.6, "--then-against")
    assert all(words in text for words in ("The second model:", "true change in", "True change"))
    for wrong, words in ((["--errors", "some"], "0.15,0,0"), (["--then-against"], "--then-score")):
        with pytest.raises(InputError, match=words):
            said(*plan, *wrong)
