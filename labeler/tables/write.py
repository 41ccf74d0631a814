"""One writer for each format. No text becomes a formula in a spreadsheet."""

import json
from collections.abc import Collection
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from labeler.tables import xlsx
from labeler.tables.formulas import defused
from labeler.tables.table import as_list

SUFFIXES = (".csv", ".jsonl", ".parquet", ".xlsx")


def write_table(frame: pd.DataFrame, path: Path, suffix: str, ids: Collection[str], numbers: Collection[str]) -> None:
    """`ids` and `numbers` name the columns that are known to be so, for a format that must choose."""
    if suffix == ".xlsx":
        with xlsx.workbook(path) as book:
            xlsx.add_table(book, frame, ids=ids, numbers=numbers)
    elif suffix == ".parquet":
        with path.open("wb") as file:  # Arrow itself cannot open a path that is not UTF-8
            parquet.write_table(pa.Table.from_pandas(frame, preserve_index=False), file)
    elif suffix == ".jsonl":
        write_json_lines(frame, path)
    else:
        write_csv(frame, path)


def write_csv(frame: pd.DataFrame, path: Path, encoding: str = "utf-8") -> None:
    safe = frame.apply(lambda column: defused(column) if column.dtype == "str" else column) if len(frame) else frame
    header = defused(pd.Series(frame.columns, dtype="str")).tolist()
    safe.to_csv(path, index=False, header=header, encoding=encoding, lineterminator="\r\n")


def write_json_lines(frame: pd.DataFrame, path: Path) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    names, columns = list(frame.columns), [as_list(frame[name]) for name in frame.columns]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(encode(dict(zip(names, row, strict=True))) + "\n" for row in zip(*columns, strict=True))
