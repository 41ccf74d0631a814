"""The largest inputs that are taken. `docs/files.md` states them."""

from labeler.errors import InputError

ROWS = 20_000_000
COLUMNS = 1_000
CELL_CHARACTERS = 10_000_000
GROUPS = 64
# An xlsx file is read whole, so its size after unzipping is what has to fit in memory.
WORKBOOK_BYTES = 1_000_000_000


def check_shape(rows: int, columns: int) -> None:
    if rows > ROWS:
        raise InputError(f"The file has more than {ROWS:,} rows, which is the limit. Audit a random sample of it.")
    if columns > COLUMNS:
        raise InputError(f"The file has {columns:,} columns, and the limit is {COLUMNS:,}. Remove those not needed.")
