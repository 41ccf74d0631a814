"""Audit a model's fairness with few labels. Names load on first use, so that `--help` stays quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labeler.audit import Audit
    from labeler.errors import AuditFileError, FairlabelError, InputError, JudgeFailed, NotSaved, RowsLeased
    from labeler.estimation import estimate
    from labeler.plan import ModelPlan, Plan
    from labeler.simulation import simulate
    from labeler.views.comparison import Comparison
    from labeler.views.status import Status

__all__ = [
    "Audit",
    "AuditFileError",
    "Comparison",
    "FairlabelError",
    "InputError",
    "JudgeFailed",
    "ModelPlan",
    "NotSaved",
    "Plan",
    "RowsLeased",
    "Status",
    "estimate",
    "simulate",
]

_HOMES = {
    "Audit": "audit",
    "Plan": "plan",
    "ModelPlan": "plan",
    "Comparison": "views.comparison",
    "Status": "views.status",
    "estimate": "estimation",
    "simulate": "simulation",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'labeler' has no attribute {name!r}")
    return getattr(import_module(f"labeler.{_HOMES.get(name, 'errors')}"), name)
