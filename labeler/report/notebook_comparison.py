"""A `Comparison` in a notebook."""

from labeler.report import _TEMPLATES
from labeler.results.comparison import Comparison


def notebook_comparison(comparison: Comparison) -> str:
    return _TEMPLATES.get_template("notebook_comparison.html").render(comparison=comparison)
