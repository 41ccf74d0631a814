"""A plan from a few questions, for someone who has read no manual."""

from dataclasses import replace
from typing import Any

from labeler.cli.asking import NONE, ask, choose, choose_columns
from labeler.cli.costs import cost_words, metrics_for
from labeler.cli.options import missing
from labeler.cli.output import say
from labeler.cli.settling import Draft, ask_show
from labeler.display.units import counted
from labeler.labeling.unfiled import Unfiled
from labeler.plan import default_width
from labeler.pool.read import Pool, read_pool
from labeler.pool.suggestion import suggest
from labeler.printable import quoted
from labeler.results.progress import cost_of

_KINDS = {
    "score": "a probability or other score for yes",
    "class": "a decision or a class, with or without a confidence",
    "answer": "free-form output, which annotators grade as right or wrong",
}
_METRICS = {
    "tpr": "finds a positive",
    "fpr": "flags a negative",
    "accuracy": "is right",
    "ppv": "is right about a yes",
    "npv": "is right about a no",
    "equalized-odds": "both tpr and fpr",
    "selection": "says yes",
}


def interview(draft: Draft) -> None:
    """What was given as an option is not asked."""
    table, lacking = draft.table, missing(draft.options)
    say(f"{table.name} has {counted(len(table.cells), 'row')}.", "Enter takes the answer in brackets. Ctrl+C leaves.")
    if "score" in lacking:
        _ask_model(draft)
    if "group" in lacking:
        _ask_groups(draft)
    if "id" not in draft.options and (ids := draft.likely("id")):
        chosen = choose_columns("Which column names each row?", table, ids, ids[0], none="use row numbers")
        draft.answer(id=next(iter(chosen), None))
    pool = draft.settled(lambda plan: read_pool(draft.pool, plan, draft.encoding))
    if "metric" not in draft.options:
        _ask_metric(draft, pool)
    metric = draft.options.get("metric") or pool.plan.metrics[0]
    if metric == "selection":
        return
    if {"width", "tolerance", "ratio", "budget"}.isdisjoint(draft.options):
        _ask_target(draft, pool, metric)
    if not pool.plan.show:
        ask_show(draft)
    if "question" not in draft.options and not (pool.classes or pool.plan.graded):
        question = ask("What are annotators asked? Their yes must mean what the model's does.", str, pool.plan.question)
        draft.answer(question=question if question.strip() and question != pool.plan.question else None)


def _ask_model(draft: Draft) -> None:
    table, guess = draft.table, suggest(draft.table)
    score = guess["score"] if table.find(guess["score"]) else None
    [kind] = choose("What does the model give?", _KINDS, "score" if score and "prediction" not in guess else "class")
    if kind == "score":
        draft.answer(score=choose_columns("Which column holds the score?", table, draft.likely("score"), score)[0])
        return
    if kind == "class":
        question, likely = "Which column holds the decision or class?", draft.likely("prediction")
        draft.answer(prediction=choose_columns(question, table, likely, guess.get("prediction"))[0])
    else:
        [output] = choose_columns("Which column holds the model's output?", table, [], None)
        draft.answer(graded=True, prediction=output)
    question, default = "Which column holds its score or confidence?", score if "prediction" in guess else NONE
    chosen = choose_columns(question, table, draft.likely("score"), default, none="the audit takes more labels")
    draft.answer(score=next(iter(chosen), None))


def _ask_groups(draft: Draft) -> None:
    likely = draft.likely("group")
    question = "Which column holds the groups? For intersections type several, such as 1 3."
    chosen = choose_columns(question, draft.table, likely, next(iter(likely), None), several=True)
    lists = [name for name in chosen if draft.table.text(name).head(1000).str.contains(r"[;|]|^\[").any()]
    kinds = {"tags": "a row has each tag that it lists", "group": "each different cell is one group"}
    [option] = choose(f"Does {quoted(lists[0])} list tags that overlap?", kinds, "tags") if lists else ["group"]
    draft.answer(**{option: tuple(chosen)})


def _ask_metric(draft: Draft, pool: Pool) -> None:
    metrics = metrics_for(pool.plan, pool.classes)
    if len(metrics) > 1:
        meanings = {metric: _METRICS[metric] for metric in metrics}
        costs = {metric: _cost(draft, pool, metric=metric) for metric in metrics}
        [chosen] = choose("Compare the groups on how often the model…", meanings, pool.plan.metric, costs=costs)
        draft.answer(metric=chosen)


def _ask_target(draft: Draft, pool: Pool, metric: str) -> None:
    usual = default_width(metric)
    targets: dict[str, tuple[str, dict[str, Any]]] = {
        name: (f"the gap to ±{50 * width:g} points", {"width": width})
        for name, width in (("rough", round(usual * 1.5, 2)), ("usual", usual), ("fine", usual / 2))
    }
    targets["tolerance"] = ("within 10 points?", {"tolerance": 0.1})
    targets["ratio"] = ("within a ratio of 0.8?", {"ratio": 0.8})
    meanings = {name: words for name, (words, _) in targets.items()}
    costs = {name: _cost(draft, pool, **rule) for name, (_, rule) in targets.items()}
    [chosen] = choose("What must the audit find out? You can amend this later.", meanings, "usual", costs=costs)
    draft.answer(**targets[chosen][1])


def _cost(draft: Draft, pool: Pool, **changes: Any) -> str:
    """Of the draft with these changes, as `init` will forecast it."""
    asked: dict[str, Any] = {
        "metric": draft.options.get("metric", pool.plan.metric),
        "width": draft.options.get("width"),
    }
    plan = replace(pool.plan, **asked | changes)
    return cost_words(cost_of(Unfiled(replace(pool, plan=plan)).start(plan.seed or 0).desk, None, None))
