"""Who labeled, who agrees, and who errs where."""

from labeler.display.tables.gap_tables import which
from labeler.display.tables.text_table import TextTable, of_records
from labeler.display.units import counted, duration, gap_span, rate_span, signed
from labeler.printable import one_line
from labeler.results.status import Status
from labeler.results.team import Agreement, Annotator, Errors


def _name(person: Annotator) -> str:
    role = "withdrawn" if person.withdrawn else person.role
    return one_line(person.name) if role in ("annotator", person.name) else f"{one_line(person.name)} ({role})"


def _agreed(agreement: Agreement) -> str:
    return f"{rate_span(agreement.rate)}, {counted(agreement.pairs, 'pair')}" if agreement.pairs else "no overlap"


def _erred(errors: Errors) -> dict[str, str]:
    return {
        "Checked": f"{errors.checked:,}",
        "Wrong": f"{errors.wrong:,}",
        "Unresolved": f"{errors.unresolved:,}" if errors.unresolved else "",
        "Error rate": rate_span(errors.rate) if errors.rate else "not known",
        "Note": "stands out" if errors.stands_out else "",
    }


def annotators(status: Status) -> TextTable:
    rows = [
        [
            _name(person),
            f"{person.labels:,}",
            f"{person.live_labels:,}",
            "" if person.seconds_per_label is None else duration(person.seconds_per_label),
            _agreed(person.agreement),
        ]
        for person in status.team.annotators
    ]
    return TextTable("Annotators", ["Name", "Labels", "With Δ in view", "Pace", "Agreement"], rows)


def agreement(status: Status) -> TextTable:
    team = status.team
    rows = [[one_line(group), _agreed(agreed)] for group, agreed in team.agreement_by_group.items()]
    return TextTable(
        "Agreement between annotators", ["Rows", "Same answer"], rows and [["All", _agreed(team.agreement)], *rows]
    )


def errors(status: Status) -> TextTable:
    tested = [each for each in status.team.annotators if each.errors.checked or each.errors.unresolved]
    records = [{"Name": _name(each)} | _erred(each.errors) for each in tested]
    return of_records("Errors against the standard", records)


def errors_by_group(status: Status) -> TextTable:
    checked = [(_name(each), each.errors_by_group) for each in status.team.annotators if each.errors_by_group]
    if len(checked) > 1:
        checked.insert(0, ("Everyone", status.team.errors_by_group))
    records = [
        {"Name": name, "Group": one_line(group)} | _erred(each)
        for name, by_group in checked
        for group, each in by_group.items()
    ]
    return of_records("Errors against the standard, by group", records)


def first_answers(status: Status) -> TextTable:
    records = [
        which(status.plan, gap.group, gap.metric)
        | {
            "First answers": signed(gap.first_answers),
            "As corrected so far": signed(gap.frequentist),
            "The audit's answer": gap_span(gap.bc),
        }
        for gap in status.judged_gaps
        if gap.first_answers is not None
    ]
    return of_records("The gap before and after the checks", records)
