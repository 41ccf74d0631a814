"""The dashboard's tabs. Only the one in view is worked out."""

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Grid, Horizontal
from textual.widgets import Static

from labeler.display import charts, tables, wording
from labeler.display.terminal import rich_tables
from labeler.results.status import Gap, Status
from labeler.tui.chart_view import ChartView
from labeler.tui.forest_view import ForestView
from labeler.tui.watch_tab import WatchTab
from labeler.tui.where_tab import Where

# The least room in which a calibration curve can be read: columns and lines.
_CURVE_ROOM = (38, 13)
_MOST_CURVES = 12
_TEAM_TABLES = (tables.annotators, tables.errors, tables.errors_by_group, tables.first_answers, tables.agreement)


def _heading(status: Status, chosen: Gap) -> str:
    planned = chosen in status.gaps
    plan = status.plan
    titles = " and ".join(wording.metric_title(plan, each) for each in (plan.metrics if planned else [chosen.metric]))
    aside = "" if planned else " (not in the plan)"
    return f"{titles[0].upper()}{titles[1:]}, minus that of {wording.reference_name(plan)}{aside}"


class Overview(WatchTab):
    TITLE = "Overview"
    SLOW_PARTS = ("history",)

    def compose(self) -> ComposeResult:
        yield Static(classes="heading", markup=False)
        yield ForestView()
        yield Static(classes="cautions", markup=False)
        yield Static(classes="exact")
        yield Horizontal(ChartView(), ChartView(), classes="plots")

    def show(self, status: Status, chosen: Gap) -> None:
        gaps = (
            status.gaps if chosen in status.gaps else [gap for gap in status.other_gaps if gap.metric == chosen.metric]
        )
        self.query_one(".heading", Static).update(_heading(status, chosen))
        self.query_one(ForestView).show(status, gaps, chosen)
        cautions = self.query_one(".cautions", Static)
        cautions.update(" ".join(wording.cautions(status)))
        cautions.display = bool(cautions.content)
        if not self.say_if_exact(status):
            self.plot(charts.densities(status, chosen), charts.widths(status))


class Shrinking(WatchTab):
    TITLE = "Shrinking"
    SLOW_PARTS = ("history",)

    def compose(self) -> ComposeResult:
        yield Static(classes="exact")
        yield ChartView(classes="plots")

    def show(self, status: Status, chosen: Gap) -> None:
        planned = chosen if chosen in status.gaps else next(gap for gap in status.gaps if gap.group == chosen.group)
        if not self.say_if_exact(status):
            self.plot(charts.band(status, planned))


class Densities(WatchTab):
    TITLE = "Densities"

    def compose(self) -> ComposeResult:
        yield Static(classes="heading", markup=False)
        yield ForestView()
        yield Static(classes="exact")
        yield ChartView(classes="plots")

    def show(self, status: Status, chosen: Gap) -> None:
        self.query_one(Static).update(_heading(status, chosen))
        self.query_one(ForestView).show(status, [chosen], chosen)
        if not self.say_if_exact(status):
            self.plot(charts.densities(status, chosen))


class Calibration(WatchTab):
    TITLE = "Calibration"
    _shown: tuple[Status, Gap] | None = None

    def compose(self) -> ComposeResult:
        yield Static("This model has no score, and so no curve.")
        yield Grid(*(ChartView() for _ in range(_MOST_CURVES)))

    def on_resize(self) -> None:
        if self._shown:
            self.show(*self._shown)

    def show(self, status: Status, chosen: Gap) -> None:
        """As many groups as fit, from the chosen one on, each after its reference."""
        self._shown, plan = (status, chosen), status.plan
        self.query_one(Static).display, self.query_one(Grid).display = plan.score is None, plan.score is not None
        by_name, pairs = (
            {each.name: each for each in status.groups},
            [(gap.reference, gap.group) for gap in status.gaps],
        )
        start = pairs.index((chosen.reference, chosen.group))
        names = dict.fromkeys(name for pair in (*pairs[start:], *pairs[:start]) for name in pair)
        across, down = max(self.size.width // _CURVE_ROOM[0], 2), max(self.size.height // _CURVE_ROOM[1], 1)
        groups = [by_name[name] for name in names][: min(across * down, _MOST_CURVES)]
        lines = -(-len(groups) // across)
        self.query_one(Grid).styles.grid_size_columns = -(-len(groups) // lines)
        for index, view in enumerate(self.query(ChartView)):
            view.display = index < len(groups)
        self.plot(*(charts.calibration(status, group) for group in groups))


class Rates(WatchTab):
    TITLE = "Rates"
    SLOW_PARTS = ("other_gaps",)

    def show(self, status: Status, chosen: Gap) -> None:
        shown = [tables.rates(status), tables.scopes(status), tables.unlabeled(status), *tables.selection(status)]
        self.query_one(Static).update(rich_tables(*shown, tables.scopes(status, planned=False)))


class Labels(WatchTab):
    TITLE = "Labels"

    def show(self, status: Status, chosen: Gap) -> None:
        self.query_one(Static).update(
            rich_tables(
                tables.allocation(status), tables.helpers(status), tables.plan(status), tables.amendments(status)
            )
        )


class Team(WatchTab):
    TITLE = "Team"

    def show(self, status: Status, chosen: Gap) -> None:
        shown = rich_tables(*(each(status) for each in _TEAM_TABLES))
        self.query_one(Static).update(shown if status.team.annotators else "Nobody has labeled yet.")


class Models(WatchTab):
    TITLE = "Models"

    def show(self, status: Status, chosen: Gap) -> None:
        """The change is from the model that this one is set against, or else between it and its neighbor."""
        names = [model.name for model in status.models]
        if len(names) == 1:
            self.query_one(Static).update("This audit has one model. Add another with `fairlabel add-model`.")
            return
        new = status.models[max(names.index(status.model), 1)]
        comparison = self._audit.compare(new.against or names[names.index(new.name) - 1], new.name)
        said = " ".join([wording.comparison_finding(comparison), *wording.comparison_notes(comparison)])
        self.query_one(Static).update(
            Group(rich_tables(tables.models(status)), Text(f"\n{said}\n"), rich_tables(*tables.compared(comparison)))
        )


TABS: list[type[WatchTab]] = [Overview, Shrinking, Densities, Calibration, Rates, Labels, Team, Models, Where]
