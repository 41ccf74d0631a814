"""Sheets as Rich tables, for the commands and the screens."""

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from labeler.sheets import Sheet


def tables(*sheets: Sheet) -> RenderableType:
    """Those that have rows, with a blank line between."""
    parts = [part for sheet in sheets if sheet.rows for part in (Text(), Text(sheet.title, "bold"), _table(sheet))]
    return Group(*parts[1:])


def _table(sheet: Sheet) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD if sheet.header else None,
        show_header=bool(sheet.header),
        show_edge=False,
        padding=(0, 1, 0, 0),
        header_style="",
    )
    for name in sheet.header or ["", ""]:
        table.add_column(Text(name), overflow="fold")
    for row in sheet.rows:
        table.add_row(*map(Text, row))
    return table
