"""What goes into the report, and what is kept out of it."""

from dataclasses import dataclass, replace
from itertools import accumulate, combinations, pairwise

from labeler.display.wording.choosing import measured_classes
from labeler.results.explanation import Breakdown, Explanation, Finding
from labeler.results.status import Status

WITHHELD = "(withheld)"
_CATEGORY_WORDS, _CATEGORY_LENGTH = 4, 30  # a longer value is somebody's text; "25 to under 50" is not
_NOTES_LENGTH = 420  # the characters of notes that page one has room for
_EVERY_PAIR = 4  # up to this many models are each compared with each


@dataclass(frozen=True)
class Cover:
    """What the lead says of the audit."""

    title: str
    context: str
    lead: str
    audit_name: str


def compared_pairs(status: Status) -> list[tuple[str, str]]:
    """Old and new, those with the report's own model first. Those that measure different classes are no pair."""
    names = [model.name for model in status.audited_models]
    aimed = [(model.against, model.name) for model in status.audited_models if model.against]
    others = combinations(names, 2) if len(names) <= _EVERY_PAIR else pairwise(names)
    pairs = dict.fromkeys([*reversed(aimed), *reversed(list(others))])
    measured = measured_classes(status)
    alike = [(old, new) for old, new in pairs if measured[old] == measured[new]]
    return sorted(alike, key=lambda pair: status.model not in pair)


def first_notes(notes: list[str]) -> list[str]:
    """Those that fit on page one."""
    return [note for note, end in zip(notes, accumulate(map(len, notes)), strict=True) if end <= _NOTES_LENGTH]


def withhold_text(explanation: Explanation) -> Explanation:
    """A slice keeps its figures, and loses a name that comes from the rows' text."""

    def is_text(name: str) -> bool:
        return len(name.split()) > _CATEGORY_WORDS or len(name) > _CATEGORY_LENGTH

    def unnamed(by: Breakdown, names: set[str]) -> Breakdown:
        return replace(
            by, slices=tuple(replace(each, name=WITHHELD) if each.name in names else each for each in by.slices)
        )

    def finding(found: Finding) -> Finding:
        is_shown = found.column in explanation.plan.show
        if found.kind == "range" or not (found.kind == "word" or is_shown or is_text(found.name)):
            return found
        return replace(found, name=WITHHELD, breakdown=unnamed(found.breakdown, {found.name}))

    by, search = explanation.by, explanation.search
    texts = {each.name for each in by.slices if is_text(each.name)} if by else set()
    return replace(
        explanation,
        by=by and unnamed(by, texts),
        search=search and replace(search, findings=tuple(map(finding, search.findings))),
        examples=(),
    )
