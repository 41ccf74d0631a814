"""The dashboard's tab that says where the gap lies."""

import asyncio
import threading

import numpy as np
import pytest

from labeler import Audit
from labeler.display import explained
from labeler.errors import AuditFileError
from labeler.tui.watch_app import WatchApp
from tests.annotators import label_some
from tests.pools import HOSTILE, synthetic_pool
from tests.terminal import Terminal


@pytest.fixture
def pool():
    """The model is wrong on most rows from the north."""
    pool, coin = synthetic_pool(2000), np.random.default_rng(0)
    region = coin.choice(["north", "south", "east", HOSTILE], len(pool))
    is_wrong = (region == "north") & (coin.random(len(pool)) < 0.8)
    return pool.assign(
        text=pool["text"] + coin.choice([" Please.", " Thanks."], len(pool)),
        region=region,
        age=coin.integers(18, 90, len(pool)),
        truth=np.where(is_wrong, pool["score"] <= 0.5, pool["truth"]),
        v2=pool["score"] ** 2,
    )


@pytest.fixture
def audit(make_audit, pool):
    audit = make_audit(pool, show="text", width=0)
    label_some(audit, pool, 200)
    return audit


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
def test_keys_step_through_the_columns_and_reach_every_part(audit, size):
    [split] = (by := audit.explain("age").by).splits
    with Terminal("watch", audit.path, size=size) as terminal:
        terminal.wait_for(r"Overview.* Where")
        steps = [
            ("9", "1. Where 'region' is 'north'"),
            ("c", r"by region(.|\n)*south"),  # free text makes no slices, and is passed over
            ("c", explained.split_sentence(by, split)[:60].replace("+", r"\+").replace("(", r"\(").replace(")", r"\)")),
            ("C", "by region"),
        ]
        for key, words in steps:
            terminal.answer(key)
            terminal.wait_for(words)
        seen = terminal.text
        for _ in range(18):
            terminal.press("\x1b[B")
            terminal.pause(0.1)
            seen += terminal.text
        terminal.wait_for("--rows")
        assert all(words in seen for words in ("Δ tpr: b", "Overall error", "add-model", "confirmed errors"))
        assert terminal.quit() == 0
    assert b"\x1b]0;title" not in terminal.output


def test_it_is_worked_out_apart_only_in_view_and_not_for_every_label(audit, pool, monkeypatch):
    calls, faults, may_end, explain = [], [], threading.Event(), Audit.explain

    def noted(self, by=None, *, model=None):
        assert may_end.wait(30)
        if faults:
            raise faults.pop()
        calls.append((by, model))
        return explain(self, by, model=model)

    monkeypatch.setattr(Audit, "explain", noted)
    app = WatchApp(audit)

    async def says(name, words):
        async with asyncio.timeout(30):
            while words not in (text := app.query_one(name).content) or ("Working" in text) != ("Working" in words):
                await asyncio.sleep(0.05)

    async def drive():
        async with app.run_test(size=(160, 50)) as pilot:
            await pilot.press("9")
            await says("#basis", "Working")
            await pilot.press("5")
            assert app.query_one("TabbedContent").active == "Rates"
            may_end.set()
            await pilot.press("9")
            await says("#basis", f"From {(first := audit.progress().labels)} labels")
            label_some(audit, pool, 5)
            await says("#basis", f"From {first} labels. Press r")
            assert calls == [(None, "score")]
            await pilot.press("r")
            await says("#basis", f"From {audit.progress().labels} labels")
            await pilot.press("5")
            label_some(audit, pool, 40)
            await says("#state", f"{audit.progress().labels} labels")
            assert len(calls) == 2
            await pilot.press("9")
            await says("#basis", f"From {audit.progress().labels} labels")
            faults.append(AuditFileError("It cannot be read."))
            await pilot.press("r")
            await says("#basis", "It cannot be read.")
            audit.add_model("v2", score="v2")
            await says("#basis", "From")
            assert (None, "v2") in calls

    asyncio.run(drive())
