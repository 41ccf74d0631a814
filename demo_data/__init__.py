"""Synthetic pools that a person can read and label. Every row, score and label comes from a seeded generator."""

from demo_data.generator import Demo
from demo_data.refunds import REFUNDS
from demo_data.reviews import REVIEWS
from demo_data.signs import SIGNS
from demo_data.tickets import TICKETS

DEMOS: dict[str, Demo] = {"reviews": REVIEWS, "refunds": REFUNDS, "tickets": TICKETS, "signs": SIGNS}
