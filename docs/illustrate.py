"""Makes the docs' screenshots and example report from the demo's pools, with synthetic labels."""

import asyncio
import tempfile
from pathlib import Path

import pandas as pd
from textual_image.widget import HalfcellImage

from demo_data import DEMOS
from labeler import Audit, Plan
from labeler.tui import pictures as picture_views
from labeler.tui.label_app import LabelApp
from labeler.tui.watch_app import WatchApp
from tests.annotators import label_some
from tests.browser import pictures

DOCS = Path(__file__).parent


def demo_audit(folder, name, **options):
    pool, path = pd.DataFrame(DEMOS[name].rows()), Path(folder, f"{name}.csv")
    pool.drop(columns="truth").to_csv(path, index=False)
    return Audit.create(path.with_suffix(".db"), path, Plan(**DEMOS[name].plan, seed=0, **options)), pool


async def screenshot(app, size, name):
    async with app.run_test(size=size) as pilot:
        await pilot.pause(2)
        svg = app.export_screenshot(title="fairlabel")
    pictures([svg])[0].save(DOCS / "images" / name)


def main():
    picture_views.ImageWidget = HalfcellImage  # as on a plain terminal; without one it would draw in gray
    with tempfile.TemporaryDirectory() as folder:
        audit, pool = demo_audit(folder, "reviews")
        label_some(audit, pool, 60, "synthetic")
        asyncio.run(screenshot(LabelApp(audit, "demo", live=True), (100, 26), "label.png"))
        DEMOS["signs"].write_pictures(Path(folder, "signs"))
        audit, _ = demo_audit(folder, "signs", pictures=str(Path(folder, "signs")))
        asyncio.run(screenshot(LabelApp(audit, "demo"), (80, 24), "picture.png"))
        audit, pool = demo_audit(folder, "refunds", overlap=0.1)
        while label_some(audit, pool, 10, "synthetic 1") + label_some(audit, pool, 10, "synthetic 2"):
            pass
        asyncio.run(screenshot(WatchApp(audit), (140, 40), "watch.png"))
        context = "A router decides which support messages ask for a refund. The messages and the labels are synthetic."
        audit.report(
            DOCS / "example-report.html", title="The refund router, by region", context=context, overwrite=True
        )


if __name__ == "__main__":
    main()
