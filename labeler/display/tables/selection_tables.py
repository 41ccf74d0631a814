"""Selection rates and impact ratios."""

from collections.abc import Sequence

from labeler.display.tables.text_table import TextTable, of_records
from labeler.display.units import ratio_figure
from labeler.display.wording.terms import prediction_word
from labeler.printable import one_line
from labeler.results.selection import Breakdown
from labeler.results.status import Status


def selection(status: Status) -> list[TextTable]:
    """One for each attribute and one for their intersections, or one for all tags."""
    if (found := status.selection) is None:
        return []
    selected = f"selected means predicted {prediction_word(status, found.favorable == 'yes')}"
    rate = "Selection rate" if found.favorable == "yes" else f"Share predicted {prediction_word(status, False)}"

    def table(by: str, breakdowns: Sequence[Breakdown]) -> TextTable:
        records = [record for breakdown in breakdowns for record in _categories(breakdown, rate)]
        blank = dict.fromkeys(("Selected", rate, "Impact ratio", "Note"), "")
        counts = {"Unknown": breakdowns[0].unknown, "Left out": found.left_out}
        records += [{"Group": name, "Rows": f"{rows:,}"} | blank for name, rows in counts.items()]
        return of_records(f"Impact ratios by {by} ({selected})", records)

    if status.plan.tags:
        return [table("tag", found.breakdowns)]
    return [table(" and ".join(map(one_line, each.by)), [each]) for each in found.breakdowns]


def _categories(breakdown: Breakdown, rate: str) -> list[dict[str, str]]:
    return [
        {
            "Group": one_line(each.name),
            "Rows": f"{each.rows:,}",
            "Selected": f"{each.selected:,}",
            rate: f"{each.rate:.1%}",
            "Impact ratio": ratio_figure(each.impact_ratio),
            "Note": "highest" if each.name == breakdown.highest else "too small" if each.too_small else "",
        }
        for each in breakdown.categories
    ]
