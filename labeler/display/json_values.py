"""A `Status` as JSON values. `docs/json.md` lists the keys."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from labeler.display.wording import finding
from labeler.results.status import Status


def to_dict(status: Status) -> dict[str, Any]:
    return {
        "finding": finding(status),
        "verdict": status.verdict,
        "scope": status.plan.scope,
        **plain(status),
        "other_gaps": plain(status.other_gaps),
    }


def plain(value: Any) -> Any:
    """Dataclasses as dicts of their public fields, and tuples as lists."""
    if is_dataclass(value):
        value = {part.name: getattr(value, part.name) for part in fields(value) if not part.name.startswith("_")}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple | list) else value
