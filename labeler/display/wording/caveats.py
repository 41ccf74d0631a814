"""What a reader must know before relying on the finding."""

from collections.abc import Iterator

from labeler.display.units import counted, gap_span, rate_span, ratio_figure
from labeler.display.wording.findings import leading_gap
from labeler.display.wording.rules import ratio_limits
from labeler.display.wording.terms import metric_title, reference_name, some, unlabeled_rows
from labeler.printable import one_line
from labeler.results.status import Group, Status

# A group that is judged with fewer rows than this gets a caution.
TINY = 20


def cautions(status: Status) -> list[str]:
    said = [*signed_cautions(status), *group_cautions(status), *_impact_cautions(status)]
    if status.needs_labels:
        said += [*unlabeled_cautions(status), *team_cautions(status), *origin_cautions(status)]
    return said


def signed_cautions(status: Status) -> Iterator[str]:
    if (signed := status.signed_otherwise) is not None:
        yield (
            f"At the {signed.occasion} on {signed.at[:10]}, release {one_line(signed.release)} "
            f"(method {signed.method}) gave other figures from these same labels. They stay on record beside today's."
        )


def group_cautions(status: Status) -> Iterator[str]:
    def sized(groups: list[Group]) -> str:
        largest_first = sorted(groups, key=lambda group: -group.rows)
        return some(f"{one_line(group.name)} ({counted(group.rows, 'row')})" for group in largest_first)

    if not status.forecast.reachable:
        yield (
            "This pool is too small to reach the target for the population, even with every row labeled. "
            "Widen the target or bring more rows."
        )
    judged = [group for group in status.groups if not group.too_small]
    misled = some(one_line(group.name) for group in judged if group.score_misleads)
    if misled and not status.worse_than_chance:
        goes_on = status.stop_reason is None and status.is_latest and status.source.created_at is not None
        effect = "the audit spends more labels there" if goes_on else "the result leans on the labels there"
        yield f"The score misleads for {misled}: the labels contradict it, so {effect}."
    if too_small := [group for group in status.groups if group.too_small]:
        yield f"Too small to judge: {sized(too_small)}."
    if tiny := [group for group in judged if group.rows < TINY]:
        yield f"Too small to say much beyond their own rows: {sized(tiny)}."


def _impact_cautions(status: Status) -> Iterator[str]:
    """A verdict is against the reference, which need not be the highest group."""
    plan = status.plan
    if status.needs_labels or plan.ratio is None or status.selection is None or status.verdict == "beyond":
        return
    least = ratio_limits(plan)[0]
    low = [
        f"{one_line(each.name)} ({ratio_figure(each.impact_ratio)})"
        for breakdown in status.selection.breakdowns
        for each in breakdown.categories
        if not each.too_small and each.impact_ratio is not None and each.impact_ratio < least - 1e-9
    ]
    if low:
        yield (
            f"The verdict compares with {reference_name(plan)}. Against the highest group, "
            f"the impact ratio is under {least:.3g} for {some(low)}."
        )


def unlabeled_cautions(status: Status) -> Iterator[str]:
    """Of the rows that nobody could tell, and the ties."""
    if not unlabeled_rows(status):
        return
    said = []
    if status.cannot_tell:
        shown = [each for each in status.groups if each.cannot_tell and not (status.plan.tags and each.is_reference)]
        by_group = some(f"{one_line(each.name)} {each.cannot_tell}" for each in shown)
        said.append(f"Nobody could tell {counted(status.cannot_tell, 'row')}{by_group and f' ({by_group})'}.")
    if status.team.ties:
        said.append(f"Tied, and with no label until another answer or the lead's: {counted(status.team.ties, 'row')}.")
    said.append("The intervals hold however those rows fall.")
    if (gap := leading_gap(status)).told is not None:
        said.append(
            f"Were they like the others, the gap in the {metric_title(status.plan, gap.metric)} for "
            f"{one_line(gap.group)} would be {gap_span(gap.told)} points."
        )
    yield " ".join(said)


def team_cautions(status: Status) -> Iterator[str]:
    team = status.team
    counting = [each for each in team.annotators if not each.withdrawn]
    for person in counting:
        if person.errors.stands_out:
            yield f"{one_line(person.name)} errs more than the others: {rate_span(person.errors.rate)} of answers."
        if groups := some(one_line(name) for name, errors in person.errors_by_group.items() if errors.stands_out):
            yield f"{one_line(person.name)} errs more on {groups} than on other rows."
    if groups := some(one_line(name) for name, errors in team.errors_by_group.items() if errors.stands_out):
        yield f"Answers are wrong more often on {groups} than on other rows."
    if status.judged:
        yield (
            f"Only a judge has answered {counted(status.judged, 'row')}. "
            "The intervals allow for its errors, as far as people's checks have measured them."
        )
    if team.asked_twice and (status.standard == "panel" or sum(each.role != "judge" for each in counting) > 1):
        yield f"Checked by the person who first answered, and not by a second one: {counted(team.asked_twice, 'row')}."
    if team.put_off:
        yield f"Put off and still to be answered: {counted(team.put_off, 'row')}."
    if outvoted := team.disagreements - team.ties:
        counts = "The expert may check them." if status.standard == "expert" else "The majority counts."
        yield f"Annotators disagree on {counted(outvoted, 'row')}. {counts}"


def origin_cautions(status: Status) -> Iterator[str]:
    """Of the labels that the audit did not pick."""
    if status.declared_random and status.source.created_at is not None:  # an estimate's state sentence says it
        labels = counted(status.declared_random, "label")
        yield f"Declared a random sample by whoever brought them in, and not picked by the audit: {labels}."
    if status.known:
        yield f"Not drawn at random, and so counted only for their own rows: {counted(status.known, 'label')}."
    if status.carried:
        yield f"Carried over from an earlier audit: {counted(status.carried, 'label')}."
