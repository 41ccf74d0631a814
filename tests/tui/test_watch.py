"""The dashboard and the live panel, on every kind of audit."""

import asyncio
import html
import re
import threading

import numpy as np
import pytest

from labeler.display import charts
from labeler.results import summary
from labeler.tui.label_app import LabelApp
from labeler.tui.watch_app import WatchApp
from tests.annotators import label_some
from tests.terminal import Terminal

KINDS = {
    "tags": {"group": (), "tags": "tags", "ratio": 0.8, "worse_only": True},
    "classes": {"score": None, "prediction": "class"},
    "one class": {"prediction": "class", "positive": "cat", "metric": "tpr"},
    "graded": {"graded": True, "prediction": "class"},
    "selection": {"metric": "selection", "ratio": 0.8},
}


@pytest.fixture
def pool(pool):
    tags = np.where(pool.index < 5, "rare", np.resize(["x;y", "x", "", "y"], len(pool)))
    return pool.assign(tags=tags, v2=pool["score"] ** 2, **{"class": np.resize(["cat", "dog", "owl"], len(pool))})


def screens(app, keys):
    async def drive():
        async with app.run_test(size=(100, 40)) as pilot:
            shown = []
            for key in keys:
                await (pilot.press(key) if key else pilot.pause(1))
                await pilot.pause()
                while any("Working" in line.content for line in app.query("#basis")):
                    await pilot.pause(0.05)
                shown.append(html.unescape(re.sub("<[^>]*>", "", app.export_screenshot())).replace("\xa0", " "))
            return shown

    return asyncio.run(drive())


@pytest.mark.parametrize("kind", KINDS)
def test_every_tab_and_the_live_panel_serve_every_kind(make_audit, kind):
    audit = make_audit(**KINDS[kind])
    for _ in range(8):
        if item := audit.next_item("ana"):
            audit.label(item.id, "cat" if item.classes else True, "ana")
    first, *_, models, where, _, _, last = screens(WatchApp(audit), "1g2g34g56789cm1")
    assert re.search(r"From \d labels", where)
    assert "one model" in models
    assert ("not in the plan" in last) == ("m Metric" in first) == (kind not in ("classes", "graded"))
    assert ("too small" in first and "without that tag" in first) == (kind == "tags")
    assert ("Δ" in first) == (kind != "selection")
    [live] = screens(LabelApp(audit, "ana", live=True), [""])
    assert ("Finished" if kind == "selection" else "Why this row") in live


@pytest.mark.parametrize(
    ("rule", "edges"),
    [
        ({"tolerance": 0.05}, lambda rate: [-0.05, 0.05]),
        ({"tolerance": 0.05, "worse_only": True, "metric": "fpr"}, lambda rate: [0.05]),
        ({"ratio": 1.25}, lambda rate: [-0.2 * rate, 0.25 * rate]),
        ({"ratio": 0.8, "worse_only": True, "yes_is": "bad"}, lambda rate: [0.2 * (1 - rate)]),
    ],
)
def test_guides_lie_where_the_verdict_turns(make_audit, rule, edges):
    status = make_audit(**{"metric": "selection"} | rule).status()
    assert charts.guides(status, status.gaps[0]) == pytest.approx(edges(status.groups[0].selection_rate))


def test_watch_goes_from_model_to_model(audit, pool):
    label_some(audit, pool, 20)
    audit.add_model("v2", score="v2", against="score")
    with Terminal("watch", audit.path, "--model", "SCORE", size=(100, 45)) as terminal:
        terminal.wait_for("New labels go to")
        terminal.answer("v")
        terminal.wait_for("Not finished")
        terminal.answer("8")
        terminal.wait_for(r"score +\d.*\n *v2 +\d(.|\n)*Chance it shrank")
        assert terminal.quit() == 0
    with Terminal("watch", audit.path, "--model", "v3") as terminal:
        assert terminal.ended() != 0
    assert b"no model 'v3'" in terminal.output


def test_a_new_labels_history_is_not_worked_out_on_the_screens_thread(audit, pool, monkeypatch):
    threads, trace = [], summary.trace
    monkeypatch.setattr(summary, "trace", lambda *given: threads.append(threading.current_thread()) or trace(*given))
    app = WatchApp(audit)

    async def drive():
        async with app.run_test() as pilot, asyncio.timeout(30):
            label_some(audit, pool, 3)
            while "3 labels" not in app.query_one("#state").content:
                await pilot.pause(0.05)

    asyncio.run(drive())
    assert [thread is threading.main_thread() for thread in threads] == [True, False]
