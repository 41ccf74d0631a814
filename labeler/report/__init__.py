"""Results as HTML: the report, and a notebook's views."""

from collections.abc import Sequence
from datetime import date
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from labeler.display import explained, tables, units, wording
from labeler.display.tables import report_tables
from labeler.display.wording import caveats, choosing, findings, summary
from labeler.labeling.items import Opinion
from labeler.printable import one_line, printable, quoted
from labeler.report.contents import Cover, compared_pairs, first_notes, withhold_text
from labeler.results.comparison import Comparison
from labeler.results.explanation import Explanation
from labeler.results.status import Status
from labeler.stats.settings import SETTINGS

__all__ = ["TEMPLATES", "Cover", "compared_pairs", "notebook", "notebook_comparison", "render"]

TEMPLATES = Environment(
    loader=PackageLoader("labeler.report", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(
    caveats=caveats,
    choosing=choosing,
    explained=explained,
    findings=findings,
    one_line=one_line,
    printable=printable,
    quoted=quoted,
    report_tables=report_tables,
    summary=summary,
    tables=tables,
    units=units,
    wording=wording,
)


def render(
    cover: Cover,
    status: Status,
    comparisons: Sequence[Comparison],
    explanation: Explanation,
    examples: Sequence[Opinion] = (),
) -> str:
    from labeler.report import exhibits, forest

    shown = explanation if examples else withhold_text(explanation)
    return TEMPLATES.get_template("report.html").render(
        cover=cover,
        status=status,
        plan=status.plan,
        comparisons=comparisons,
        explanation=shown,
        is_withheld=(shown.by, shown.search) != (explanation.by, explanation.search),
        examples=examples,
        exhibits=exhibits,
        forest=forest,
        first_notes=first_notes,
        settings=SETTINGS,
        version=version("fairlabel"),
        today=date.today(),
    )


def notebook(status: Status) -> str:
    return TEMPLATES.get_template("notebook.html").render(status=status)


def notebook_comparison(comparison: Comparison) -> str:
    return TEMPLATES.get_template("notebook_comparison.html").render(comparison=comparison)
