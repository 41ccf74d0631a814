"""Whom an audit that has not stopped is waiting for."""

from labeler.labeling.desk import Desk
from labeler.labeling.serving import Serving
from labeler.printable import listing


def needs_only_an_expert(desk: Desk) -> bool:
    """Whether nothing is there for anybody else, even a newcomer with every row free."""
    return bool(desk.ledger.plan.expert) and not Serving(desk, who="").next(1)


def why_nothing(serving: Serving) -> str:
    """For somebody who has been served no row. It says nothing of Δ, so a blind annotator may read it."""
    ledger = serving.desk.ledger
    if ledger.is_expert(serving.who):
        team = sorted(who for who in serving.at_work if not ledger.is_expert(who))
        if team:
            return (
                f"The others answer first: {listing(team)}. As an expert, you get only the rows that are worth your "
                "time. If somebody has left, `fairlabel release` ends the wait for them."
            )
    elif needs_only_an_expert(serving.desk):
        return f"The audit waits for an expert: {listing(ledger.plan.expert)}. Nobody else can go on until then."
    elif ledger.plan.expert:
        return f"What the audit still needs is with others, or waits for an expert: {listing(ledger.plan.expert)}."
    if ledger.tied:
        return "What the audit still needs is with others, or is a tie. The lead settles ties with `fairlabel review`."
    return "The rows that the audit still needs are with other people, or wait for them."
