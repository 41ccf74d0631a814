"""Text tables as Rich tables, for the commands and the screens."""

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from labeler.display.tables import TextTable


def rich_tables(*shown: TextTable) -> RenderableType:
    """Those that have rows, with a blank line between."""
    parts = [part for each in shown if each.rows for part in (Text(), Text(each.title, "bold"), _table(each))]
    return Group(*parts[1:])


def _table(each: TextTable) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD if each.header else None,
        show_header=bool(each.header),
        show_edge=False,
        padding=(0, 1, 0, 0),
        header_style="",
    )
    for name in each.header or ["", ""]:
        table.add_column(Text(name), overflow="fold")
    for row in each.rows:
        table.add_row(*map(Text, row))
    return table
