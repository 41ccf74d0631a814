"""Rows of the file that are no part of the audit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from labeler.errors import InputError
from labeler.pool.unknown import MISSING
from labeler.printable import listing, quoted
from labeler.tables import values
from labeler.tables.table import Table


def leave_out(table: Table, rules: Sequence[str]) -> Table:
    """The rows that match no COL=VALUE, with a note for each rule."""
    out, notes = np.zeros(len(table.cells), bool), []
    for rule in rules:
        name, _, value = rule.partition("=")
        column = table.column(name, "--leave-out")
        text = table.text(column)
        matches = values.is_one_of(text, [value, ""] if value == MISSING else [value])
        if not matches.any():
            raise InputError(
                f"--leave-out {quoted(rule)} matches no row of {table.name}.\n"
                f"The values of {quoted(column)} are {listing(text.unique())}."
            )
        notes.append(f"Rows left out, where {quoted(column)} is {quoted(value)}: {matches.sum():,}.")
        out |= matches
    if out.all():
        raise InputError(f"--leave-out leaves no row of {table.name}.")
    return replace(table, cells=table.cells[~out], notes=(*table.notes, *notes)) if rules else table
