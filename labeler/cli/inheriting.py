"""An earlier audit's plan, under the options that are given now."""

from typing import Any

from labeler.plan import Plan, default_width

# An option that is given, and the earlier ones that it takes the place of.
_REPLACES = {
    "group": ("tags",),
    "tags": ("group", "bands", "reference"),
    "threshold": ("prediction",),
    "prediction": ("threshold",),
    "tolerance": ("ratio",),
    "ratio": ("tolerance",),
}
_RULES = ("tolerance", "ratio", "budget")


def inherited(earlier: Plan, given: dict[str, Any]) -> dict[str, Any]:
    """The new plan's options. An empty value drops an earlier option, and 0 turns a rule off."""
    kept = earlier.to_dict()
    for name in _outdated(earlier, given):
        kept.pop(name, None)
    if "group" in given:
        columns = {column.casefold() for column in given["group"]}
        kept["bands"] = [each for each in earlier.bands if each.rpartition("=")[0].casefold() in columns]
    options = {
        name: value
        for name, value in (kept | given).items()
        if value not in (None, "", [], ("",)) and not (name in _RULES and value == 0)
    }
    if "tolerance" not in options and "ratio" not in options:
        if "worse_only" not in given:
            del options["worse_only"]
        if earlier.judges and options.get("width") == 0 and "width" not in given:
            del options["width"]
    return options


def _outdated(earlier: Plan, given: dict[str, Any]) -> list[str]:
    """What the given options replace, and the recorded defaults that followed from what they change."""
    changed = {name for name, value in given.items() if value not in ("", ("",), getattr(earlier, name))}
    changed -= {rule for rule in _RULES if given.get(rule) == 0}
    names = [name for option in changed for name in _REPLACES.get(option, ())]
    if "group" in changed or "bands" in changed:
        names.append("reference")
    if "score" in changed and earlier.threshold == 0.5:
        names.append("threshold")
    names_a_class = "positive" in changed and earlier.positive is None and earlier.metric == "accuracy"
    if names_a_class:
        names.append("metric")
    if earlier.width == default_width(earlier.metric or "tpr") and (
        names_a_class or changed & {"metric", "tolerance", "ratio"}
    ):
        names.append("width")
    if given.get("overlap") == 0:
        names.append("expert")
    if "expert" in changed and earlier.overlap == 0:
        names.append("overlap")
    return names
