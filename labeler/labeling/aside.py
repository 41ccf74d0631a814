"""Another metric or class, asked of a model without adding anything to the audit."""

from dataclasses import replace

from labeler.errors import InputError
from labeler.labeling.adding import measured
from labeler.labeling.desk import Audited, Desk
from labeler.labeling.state import State
from labeler.pool.cutting import cut_classes
from labeler.pool.models import measured_class


def asked_aside(state: State, name: str, positive: str | None, metric: str | None) -> Desk:
    """A desk whose latest model is this one, measured in that way."""
    desk = state.desk
    if positive is not None and not desk.classes:
        raise InputError("--positive picks one of several classes, and this audit has only yes and no.")
    model = measured(desk, replace(desk.models[name], against=None, width=None), positive, metric)
    model, cut = replace(model, name=f"{name}: {model.positive or model.metric}"), desk.cut_of(name)
    confidence, predicted = state.stored.score(name), state.stored.predicted_class(name)
    if confidence is not None and predicted is not None:
        cut = cut_classes(
            cut.splits, confidence, predicted, measured_class(model.within(desk.ledger.plan), desk.classes)
        )
    return desk.with_model(Audited(model, cut))
