"""A router of support messages that sees refund requests too readily in one region."""

from random import Random

from demo_data.generator import Demo, Population

_GREETINGS = ["Hello.", "Hi there.", "Good morning.", "Dear support team,", "A quick one."]
_REQUESTS = {
    True: [
        "Order {} never came. Please refund it.",
        "I was charged twice for order {}, and want the money back.",
        "I sent order {} back. Please return my payment.",
        "Order {} arrived in pieces, so I would like a refund.",
    ],
    False: [
        "When will order {} be delivered?",
        "Please send order {} to my new address.",
        "Could you email me the invoice for order {}?",
        "Can I add gift wrap to order {}?",
    ],
}
_THANKS = ["Thanks.", "Thank you for your help.", "Kind regards.", ""]


def _write(random: Random, refund: bool) -> str:
    request = random.choice(_REQUESTS[refund]).format(random.randrange(10_000, 100_000))
    return f"{random.choice(_GREETINGS)} {request} {random.choice(_THANKS)}".strip()


REFUNDS = Demo(
    plan={
        "score": "score",
        "group": "region",
        "id": "id",
        "metric": "fpr",
        "width": 0.2,
        "question": "Does this ask for money back?",
    },
    guidelines="Answer yes if the writer asks for a refund, in any words.\nThe messages are synthetic.",
    groups={
        "north": Population(1200, -1.5, 3.0),
        "south": Population(900, -1.5, 3.0, bias=1.6),
        "west": Population(600, -1.5, 3.0),
    },
    write=_write,
)
