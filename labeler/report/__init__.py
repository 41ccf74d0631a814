"""A `Status` as HTML: the report, and a notebook's view."""

from collections.abc import Sequence
from datetime import date
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from labeler.display import tables, units, wording
from labeler.labeling.items import Opinion
from labeler.printable import printable
from labeler.results.status import Status

_TEMPLATES = Environment(
    loader=PackageLoader("labeler.report", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(tables=tables, units=units, wording=wording, printable=printable)


def render(status: Status, examples: Sequence[Opinion] = ()) -> str:
    from labeler.report.figures import KINDS, MOST_PANELS, data_url, figure

    images = {kind: data_url(figure(status, kind)) for kind in KINDS}
    return _TEMPLATES.get_template("report.html").render(
        status=status,
        examples=examples,
        images=images,
        most_panels=MOST_PANELS,
        version=version("fairlabel"),
        today=date.today(),
    )


def notebook(status: Status) -> str:
    return _TEMPLATES.get_template("notebook.html").render(status=status)
