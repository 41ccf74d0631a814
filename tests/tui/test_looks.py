"""What the row and the plots look like."""

import asyncio
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeler.display.charts import Chart, Mark
from labeler.display.going_on import why_it_goes_on
from labeler.labeling.state import State
from labeler.tui.axis import Axis
from labeler.tui.canvas import AREA_COLOR
from labeler.tui.chart_view import plot
from labeler.tui.label_app import LabelApp
from labeler.tui.review_app import ReviewApp
from tests.annotators import label_some
from tests.terminal import Terminal


@given(st.floats(-100, 100), st.floats(0.01, 1e6), st.integers(2, 200), st.sampled_from([2, 7]))
def test_ticks_are_even_and_lie_where_their_values_do(low, span, cells, spacing):
    axis = Axis.fit(low, low + span, cells, spacing)
    assert len(set(np.diff(list(axis.ticks)))) <= 1
    assert -1e-6 <= axis.place(low) < axis.place(low + span) <= cells + 1e-6
    for cell, label in axis.ticks.items():
        assert axis.place(float(label.replace("−", "-").replace(",", ""))) == pytest.approx(cell + 0.5)


def test_lines_and_rules_leave_no_hole_in_an_area():
    def filled(*marks):
        lines = plot(Chart("", "", "", [Mark("area", "bc", "", [0, 10], [5, 5], [0, 0]), *marks]), 40, 12)
        return [sum(span.end - span.start for span in line.spans if f"on {AREA_COLOR}" in span.style) for line in lines]

    crossed = filled(Mark("line", "bb", "", [0, 10], [0, 4]), Mark("rule", "observed", "", x=[5]))
    assert crossed[1:] == filled()[1:]
    assert min(crossed[1:10]) > 30


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
def test_a_short_row_is_by_its_question_and_the_screen_says_why_it_goes_on(make_audit, pool, size):
    audit = make_audit(question="Is it so?", width=0.5)
    while "Narrow enough" not in why_it_goes_on(audit.progress()):
        assert label_some(audit, pool, 1)
    with Terminal("label", audit.path, "--as", "ana", size=size) as terminal:
        terminal.wait_for("Narrow enough already")
        terminal.wait_for(r"Is it so\?.*\n.*─ row .*\n.*\n.*This is the text.*\n.*\n *╰")
        assert not re.search(r"\d\.\d s", terminal.text)
    label_some(audit, pool)
    assert not why_it_goes_on(audit.progress())


@pytest.mark.parametrize("filler", ["word ", "\n", "漢"], ids=["words", "lines", "one word"])
def test_a_huge_cell_is_laid_out_a_part_at_a_time_and_none_is_left_out(make_audit, pool, filler):
    text = "start" + filler * (1200 if filler == "\n" else 60_000 // len(filler)) + "end"
    app = LabelApp(make_audit(pool.head(80).assign(text=text), show=["text"]), "ana")

    async def parts():
        async with app.run_test() as pilot:
            await pilot.pause()
            await app.workers.wait_for_complete()
            shown = [app.labeling.row.children[0].content.plain]
            while "press m" in shown[-1]:
                await pilot.press("m")
                await pilot.pause(0.1)
                shown.append(app.labeling.row.children[0].content.plain)
            return shown

    shown = asyncio.run(parts())
    assert len(shown) > 1
    assert "".join(re.sub(r"… from character .*\n|\n… press m .*", "", part) for part in shown) == text


def test_screens_show_a_rows_name_and_never_its_id(make_audit, pool, monkeypatch):
    pool = pool.assign(id="secret" + pool["id"])
    audit = make_audit(pool, overlap=1)
    label_some(audit, pool, 2)
    label_some(audit, pool, 2, "bo", flip=True)
    items = State.items
    monkeypatch.setattr(State, "items", lambda *given: [replace(item, name="plain") for item in items(*given)])

    async def screens(app, keys):
        async with app.run_test() as pilot:
            for key in keys:
                await pilot.pause(0.3)
                await pilot.press(key)
                await pilot.pause(0.3)
                shown = app.export_screenshot()
                assert "plain" in shown
                assert "secret" not in shown

    asyncio.run(screens(ReviewApp(audit, "lead"), "s"))
    asyncio.run(screens(LabelApp(audit, "ana"), "yuex"))
