"""A check looks like any row, and whoever has to wait is told for whom."""

import asyncio

import pandas as pd
import pytest

from labeler.labeling.serving import Serving
from labeler.stats.policy.picking import Pick
from labeler.tui.label_app import LabelApp
from labeler.tui.label_texts import LabelTexts
from tests.annotators import label_some
from tests.terminal import Terminal


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
def test_a_row_that_is_asked_again_is_nowhere_else_on_the_screen(make_audit, pool, size, monkeypatch):
    audit = make_audit(pool.assign(text="The number " + pool["id"].str[1:] + "."))
    again, other = label_some(audit, pool, 2)
    app = LabelApp(audit, "ana")

    async def drive():
        async with app.run_test(size=size) as pilot:
            await pilot.pause(0.5)
            assert app.export_screenshot().count(again if size[0] < 120 else f"number&#160;{again[1:]}.") == 1
            monkeypatch.setattr(Serving, "next", lambda *given: [Pick(int(again[1:]), "check")])
            for key in "ye":
                await pilot.press(key)
                await pilot.pause(0.5)
                shown = app.export_screenshot()
                times = shown.count(f"number&#160;{again[1:]}."), shown.count(f"({again})")
                assert times == ((1, 0) if key == "y" else (0, 0))
                assert other in shown or f"number&#160;{other[1:]}." in shown

    asyncio.run(drive())


@pytest.mark.parametrize(("who", "words"), [("Eve", "As an expert"), ("ana", "waits for an expert: 'eve'")])
def test_the_wait_names_its_cause(make_audit, who, words):
    audit = make_audit(expert="eve", budget=1)
    audit.next_item("bo")
    title, text = LabelTexts(audit, who, False, str, str).next()
    assert (title, words in text) == ("Waiting", True)


def test_people_whose_ties_stop_the_audit_learn_that_review_is_next_and_nothing_of_the_gap(audit, pool):
    other = pool.assign(truth=pool["truth"] ^ (pool.index % 3 == 0))
    votes = pd.concat([pool.assign(annotator="ana"), other.assign(annotator="bo")])
    audit.import_labels(votes[["id", "annotator", "truth"]], label="truth", random=True)
    with Terminal("label", audit.path, "--as", "ana") as terminal:
        terminal.wait_for(r"the tied rows keep(.|\n)*for the lead:\W+fairlabel review")
        assert not any(words in terminal.text for words in ("Δ", "points", "higher", "lower"))
