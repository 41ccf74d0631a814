"""Results as JSON values. `docs/json.md` lists the keys."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from labeler.display import wording
from labeler.results.comparison import Comparison
from labeler.results.status import Status


def to_dict(status: Status) -> dict[str, Any]:
    values = {
        "finding": wording.finding(status),
        "state": wording.state_sentence(status),
        "cautions": wording.cautions(status),
        "verdict": status.verdict,
        "scope": status.plan.scope,
        **plain(status),
        "other_gaps": plain(status.other_gaps),
    }
    if status.selection is None:  # the model says no yes or no
        for group in values["groups"]:
            group.update(selection_rate=None, selection_gap=None, selection_ratio=None)
    return values


def comparison_to_dict(comparison: Comparison) -> dict[str, Any]:
    return {"finding": wording.comparison_finding(comparison), **plain(comparison)}


def plain(value: Any) -> Any:
    """Dataclasses as dicts of their public fields, and tuples as lists."""
    if is_dataclass(value):
        value = {part.name: getattr(value, part.name) for part in fields(value) if not part.name.startswith("_")}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple | list) else value
