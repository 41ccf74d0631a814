"""A router that sends support tickets to one of four desks, and is too sure of itself on those sent by phone."""

from random import Random

from demo_data.generator import Demo, Population

_REQUESTS = {
    "account": ["I forgot my password.", "Please change the email on my profile.", "I cannot sign in."],
    "billing": ["I was charged twice.", "The invoice shows the wrong sum.", "My card was declined."],
    "delivery": ["My parcel has not come.", "The courier went to the wrong door.", "When will it ship?"],
    "repair": ["The screen is cracked.", "It no longer turns on.", "The hinge has come loose."],
}
_OPENINGS = ["Hello.", "Good morning.", "Sorry to bother you.", "Help, please."]


def _write(random: Random, desk: str) -> str:
    return f"{random.choice(_OPENINGS)} {random.choice(_REQUESTS[desk])} My number is {random.randrange(1000, 10_000)}."


TICKETS = Demo(
    plan={
        "score": "score",
        "prediction": "predicted",
        "group": "channel",
        "id": "id",
        "width": 0.2,
        "question": "Which desk should get this ticket?",
    },
    guidelines="Pick the desk that can solve the problem.\nThe tickets are synthetic.",
    groups={"web": Population(1200, 3.0, 2.0), "phone": Population(800, 1.2, 2.0, bias=1.6)},
    write=_write,
    classes=tuple(_REQUESTS),
)
