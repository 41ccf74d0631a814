"""A camera model that looks for round road signs, and misses more of them from the side camera."""

from random import Random
from typing import TYPE_CHECKING

from demo_data.generator import Demo, Population

if TYPE_CHECKING:
    from PIL.Image import Image

_SKIES, _PAINTS = ["#9cc8e8", "#c9d3da", "#e8c9a0"], ["#c62828", "#1546a0", "#1b6e3a"]


def _draw(random: Random, is_round: bool) -> "Image":
    from PIL import Image, ImageDraw

    picture = Image.new("RGB", (128, 96), random.choice(_SKIES))
    pen, paint = ImageDraw.Draw(picture), random.choice(_PAINTS)
    x, y, radius = random.randint(40, 88), random.randint(36, 42), random.randint(26, 33)
    pen.rectangle((0, 82, 128, 96), "#55585c")
    pen.rectangle((x - 2, y, x + 2, 88), "#303030")
    if is_round:
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), paint)
    else:
        pen.regular_polygon((x, y, radius + 4), random.choice([3, 4]), fill=paint)
    return picture


SIGNS = Demo(
    plan={"score": "score", "group": "camera", "id": "id", "metric": "tpr", "question": "Is this sign round?"},
    guidelines="Answer yes for a circle, and no for any other shape.\nThe pictures are synthetic.",
    groups={"front": Population(600, 1.2, 3.0), "side": Population(400, 1.2, 3.0, bias=-1.8)},
    draw=_draw,
)
