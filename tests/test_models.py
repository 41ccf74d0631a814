"""What a column of scores means."""

import numpy as np
import pytest
from scipy.special import logit, softmax

from labeler import InputError, Plan
from labeler.pool.models import read_model
from labeler.pool.read import read_pool
from labeler.pool.suggestion import suggest
from labeler.tables.read import read_table
from tests.pools import synthetic_pool

POOL = synthetic_pool()
CHANCE = POOL["score"].clip(0.001, 0.999).to_numpy()
YES = CHANCE > 0.5
CONFIDENCE = np.maximum(CHANCE, 1 - CHANCE)
DECILES = np.ceil(10 * CHANCE)


def model(score, decision=YES, **options):
    return read_model(read_table(POOL.assign(score=score, decision=decision)), "score", **options)


def with_code(score, code):
    return np.where(np.arange(len(score)) < 15, code, score)


def test_reading_settles_the_threshold_of_a_probability():
    plan = Plan(score="score", group="group")
    assert (plan.threshold, read_pool(POOL, plan).plan.threshold) == (None, 0.5)


@pytest.mark.parametrize(
    ("score", "threshold"),
    [(logit(CHANCE), 0), (100 * CHANCE, 50), (np.where(YES, 100 * CHANCE, CHANCE), 50), (DECILES, 5), (2 * YES - 1, 0)],
    ids=["logits", "percentages", "percentages of a rare class", "deciles", "1 and -1"],
)
def test_any_other_score_needs_a_threshold(score, threshold):
    with pytest.raises(InputError, match=f"--threshold {threshold} "):
        model(score)
    assert (model(score, threshold=threshold).predicted == YES).all()


@pytest.mark.parametrize(
    ("score", "threshold"),
    [
        (CONFIDENCE, None),
        (CONFIDENCE.round(1), 0.5),
        (CONFIDENCE, 0.8),
        (CONFIDENCE.clip(max=0.8).round(1), None),
        (100 * CONFIDENCE, 70),
        (with_code(CONFIDENCE, 0.4), None),
    ],
)
def test_a_confidence_needs_the_prediction(score, threshold):
    with pytest.raises(InputError, match=r"confidence in the predicted class.*\n.*--prediction"):
        model(score, threshold=threshold)


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize(
    ("yes", "no", "positive"), [(1, 0, None), ("POSITIVE", "NEGATIVE", None), ("spam", "ham", "Spam")]
)
def test_a_confidence_becomes_the_chance_of_yes(scale, yes, no, positive):
    found = model(scale * CONFIDENCE, np.where(YES, yes, no), prediction="decision", positive=positive)
    assert found.score == pytest.approx(CHANCE)
    assert (found.predicted == YES).all()


def test_high_scores_that_are_no_confidence_are_left_alone():
    similarity = 0.6 + 0.4 * CHANCE
    assert (model(similarity, threshold=0.8).predicted == YES).all()
    assert model(similarity, prediction="decision").score == pytest.approx(similarity)
    assert model(CHANCE, CHANCE > 0.9, prediction="decision").score == pytest.approx(CHANCE)


@pytest.mark.parametrize(("score", "code", "threshold"), [(DECILES, -1, 5), (DECILES, 99, 5), (CHANCE, -999, None)])
def test_a_code_for_no_score_is_refused_until_it_is_left_out(score, code, threshold):
    with pytest.raises(InputError, match=f"15 rows at {code},.*\n.*--leave-out 'score={code}'"):
        model(with_code(score, code), threshold=threshold)
    plan = Plan(score="score", group="group", threshold=threshold, leave_out=f"score={code}")
    assert (read_pool(POOL.assign(score=with_code(score, code)), plan).model.predicted == YES[15:]).all()


@pytest.mark.parametrize("cell", ["[0.2, 0.3]", "[0.2, 0.3, 0.5]", ""])
def test_a_list_that_is_not_two_probabilities_is_refused(cell):
    with pytest.raises(InputError, match="row 400"):
        model(["[0.4, 0.6]"] * 399 + [cell])


@pytest.mark.parametrize(("no", "yes"), [("prob_0", "prob_1"), ("p(No)", "p(Yes)")])
def test_of_a_column_for_each_class_the_one_for_yes_is_suggested(no, yes):
    table = read_table(POOL.drop(columns="score").assign(**{no: 1 - CHANCE, yes: CHANCE}))
    assert suggest(table)["score"] == yes


def test_of_two_probabilities_the_one_for_the_positive_class_is_read():
    both = [f"[{1 - chance}, {chance}]" for chance in CHANCE]
    assert model(both, positive="0").score == pytest.approx(1 - CHANCE)


def test_a_row_of_totals_is_no_case():
    with pytest.raises(InputError, match="total of the rows above: row 400"):
        model([*DECILES[:-1], DECILES[:-1].sum()], threshold=5)


def many_classes(count, sharpness, seed):
    chances = softmax(np.random.default_rng(seed).normal(0, sharpness, (len(POOL), count)), axis=1)
    return chances.max(axis=1), [f"kind {best}" for best in chances.argmax(axis=1)]


@pytest.mark.parametrize("count", [3, 4, 10, 50])
@pytest.mark.parametrize("sharpness", [0.5, 2, 5])
@pytest.mark.parametrize(
    ("score", "predicted"), [("confidence", "predicted"), ("score", "y_pred"), ("p", "label"), ("max_prob", "animal")]
)
def test_the_confidence_of_many_classes_is_never_read_as_a_chance_of_yes(count, sharpness, score, predicted):
    confidence, classes = many_classes(count, sharpness, seed=count)
    pool = POOL.drop(columns="score").assign(**{score: confidence, predicted: classes})
    with pytest.raises(InputError, match=f"--prediction {predicted}\\."):
        read_pool(pool, Plan(score=score, group="group"))
    assert read_pool(pool, Plan(score=score, prediction=predicted, group="group")).plan.metric == "accuracy"


@pytest.mark.parametrize("sharpness", [0.5, 2, 5])
def test_ten_classes_are_noticed_with_no_name_to_go_by(sharpness):
    confidence, classes = many_classes(10, sharpness, seed=1)
    with pytest.raises(InputError, match="--prediction animal"):
        read_pool(POOL.assign(score=confidence, animal=classes), Plan(score="score", group="group"))


def test_a_confidence_is_suggested_with_its_prediction():
    confidence, classes = many_classes(10, 2, seed=0)
    found = suggest(read_table(POOL.drop(columns="score").assign(confidence=confidence, predicted=classes)))
    assert (found["score"], found["prediction"]) == ("confidence", "predicted")


def test_a_chance_of_yes_is_taken_beside_columns_of_classes():
    pool = POOL.assign(confidence=CHANCE, predicted=YES, country=many_classes(20, 1, seed=0)[1])
    assert read_pool(pool, Plan(score="confidence", group="group")).model.score == pytest.approx(CHANCE)
    assert "prediction" not in suggest(read_table(pool))
    mild = POOL.assign(score=0.2 + 0.8 * CHANCE**3, race=many_classes(6, 1, seed=0)[1])
    assert read_pool(mild, Plan(score="score", group="group")).model.threshold == 0.5
