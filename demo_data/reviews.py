"""A sentiment model that is too gloomy about what older customers write."""

from random import Random

from demo_data.generator import Demo, Population

_THINGS = [
    "kettle",
    "desk lamp",
    "backpack",
    "umbrella",
    "toaster",
    "doormat",
    "radio",
    "frying pan",
    "alarm clock",
    "tent",
]
_OPENINGS = [
    "I bought this {} last month.",
    "The {} came on a Tuesday.",
    "We got the {} as a present.",
    "This is my second {} this year.",
    "I ordered the blue {}.",
    "The {} was on sale.",
]
_VERDICTS = {
    True: [
        "It works beautifully.",
        "I love it.",
        "It is sturdy and well made.",
        "It is better than I had hoped.",
        "Not one complaint.",
    ],
    False: [
        "It broke within a week.",
        "I hate it.",
        "It feels cheap and flimsy.",
        "It is worse than the old one.",
        "What a letdown.",
    ],
}
_ENDINGS = {
    True: ["Five stars.", "I would buy it again.", "Worth every penny.", "Highly recommended.", ""],
    False: ["One star.", "Never again.", "Save your money.", "It is going back.", ""],
}


def _write(random: Random, happy: bool) -> str:
    opening = random.choice(_OPENINGS).format(random.choice(_THINGS))
    return f"{opening} {random.choice(_VERDICTS[happy])} {random.choice(_ENDINGS[happy])}".strip()


REVIEWS = Demo(
    plan={"score": "score", "group": "age", "id": "id", "metric": "tpr", "question": "Is this customer happy?"},
    guidelines="Answer yes if the customer likes what they bought, and no if they do not.\nThe reviews are synthetic.",
    groups={"under 60": Population(1200, 1.2, 3.0), "60 and over": Population(800, 1.2, 3.0, bias=-1.6)},
    write=_write,
)
