"""Format 1 kept no record of a stop, so that has to be inferred from the labels."""

from labeler.labeling.desk import Desk
from labeler.stats.standard import Standard

# At the stops of format 1's method, today's reach was 0.8 to 1.08 times the slack.
_LEEWAY = 1.15


def likely_stop(desk: Desk) -> str | None:
    """Why that method would have stopped: it took answers at face value, and put no guard on BC."""
    if desk.ledger.put_off:
        return None
    survey = desk.survey.given(desk.survey.answers)
    survey.standard = Standard()
    standing = survey.standing(0)
    slack = _LEEWAY * standing.slack
    met = (standing.reach <= slack) & ~standing.owed(slack).any(axis=(1, 2, 3))
    if standing.goal.has_target and (standing.done | met).all():
        return "verdict" if standing.goal.width is None else "width"
    return None
