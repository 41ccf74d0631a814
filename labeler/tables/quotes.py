"""Quotes that were never meant as quoting. The fast parsers swallow the rows between two of them in silence."""

import re

_NUMBER = re.compile(rb"-?[0-9]*[.,]?[0-9]+")


def row_of_stray_quote(content: bytes, separator: bytes, columns: int) -> int | None:
    """The first row with a cell that opens with a quote, and either is not closed well or takes in whole rows."""
    if b'"' not in content:
        return None
    edge = rb"[^%s\r\n]" % re.escape(separator)
    # Text, a quote inside a cell that has none around it, and a quoted cell on one line.
    harmless = re.compile(rb'(?:[^"]++|(?<=%s)"|"[^"\r\n]*+(?:""[^"\r\n]*+)*+"(?!%s))*+' % (edge, edge))
    quoted_cell = re.compile(rb'"[^"]*+(?:""[^"]*+)*+"(?!%s)' % edge)
    at, breaks_in_cells = 0, 0
    while (found := harmless.match(content, at)) and (start := found.end()) < len(content):
        cell = quoted_cell.match(content, start)
        if cell is None or (cell[0].count(separator) >= columns - 1 and _holds_rows(cell, separator, columns)):
            return len(content[: start + 1].splitlines()) - breaks_in_cells
        at = cell.end()
        breaks_in_cells += len(cell[0].splitlines()) - 1
    return None


def _holds_rows(cell: re.Match[bytes], separator: bytes, columns: int) -> bool:
    """Whether each line that the cell touches is a whole row. Prose has commas too, but no column of numbers."""
    content = cell.string
    end_of_line = b"\n" if b"\n" in cell[0] else b"\r"
    start, end = content.rfind(end_of_line, 0, cell.start()) + 1, content.find(end_of_line, cell.end())
    rows = [line.split(separator) for line in content[start : end if end >= 0 else None].splitlines() if line]
    if columns < 2 or any(len(row) < columns for row in rows):
        return False
    return separator == b"\t" or any(all(map(_NUMBER.fullmatch, column)) for column in zip(*rows, strict=False))
