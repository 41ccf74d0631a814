"""Records the demo for the README: synthetic answers come in, and the interval shrinks until the audit stops."""

import asyncio
import tempfile

import numpy as np
from PIL import Image

from docs.illustrate import DOCS, demo_audit
from labeler import estimate
from labeler.tui.demo_app import DemoApp
from tests.annotators import truth_of
from tests.browser import pictures

SIZE, SCALE, COLORS = (100, 24), 0.7, 64
FRAMES = 24
# How long the first frame, each later one and the last one stay, in milliseconds.
FIRST, EACH, LAST = 1200, 350, 3000


async def screenshots(audit, pool):
    """One after every answer."""
    true_gap = estimate(pool, audit.plan, "truth").gaps[0].frequentist
    app, truth, shots = DemoApp(audit, "synthetic", true_gap, None), truth_of(pool), []
    async with app.run_test(size=SIZE) as pilot:
        while True:
            await pilot.pause(0.25)
            await app.workers.wait_for_complete()
            await pilot.pause()
            shots.append(app.export_screenshot(title="fairlabel"))
            if (item := app.labeling.item) is None:
                return shots
            app.labeling.action_answer(truth[item.id])


def main():
    with tempfile.TemporaryDirectory() as folder:
        audit, pool = demo_audit(folder, "reviews")
        with audit:
            shots = asyncio.run(screenshots(audit, pool))
    chosen = np.unique(np.linspace(0, len(shots) - 1, FRAMES).round().astype(int))
    frames = [frame.convert("RGB") for frame in pictures([shots[at] for at in chosen], SCALE)]
    # With one palette for all, a frame stores only what has changed.
    palette = frames[len(frames) // 2].quantize(COLORS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FIRST, *(EACH for _ in rest[1:]), LAST]
    first.save(DOCS / "images" / "shrinking.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
