"""A Parquet file, or a folder of them as Spark and pyarrow write it."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa

from labeler.errors import InputError
from labeler.tables import limits
from labeler.tables.request import Cells, Request, from_frame

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def parts(folder: Path) -> list[Path]:
    """Without the writer's own files, such as `_SUCCESS` and checksums."""
    inside = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [folder / path for path in inside if not any(step.startswith(("_", ".")) for step in path.parts)]


def read_parquet(request: Request) -> Cells:
    from pyarrow import parquet

    paths = parts(request.path) if request.path.is_dir() else [request.path]
    if not paths:
        raise InputError(f"{request.name} is a folder with no Parquet files. Check the path.")
    if (request.path / "_delta_log").exists():
        raise InputError(f"{request.name} is a Delta table, whose files include deleted rows. Export it to Parquet.")
    tables, rows = [], 0
    for path in paths:
        # Spark's INT96 dates wrap around past 2262 when read as nanoseconds.
        with path.open("rb") as raw, parquet.ParquetFile(raw, coerce_int96_timestamp_unit="us") as file:
            rows += file.metadata.num_rows
            limits.check_shape(rows, len(file.schema_arrow))
            tables.append(_with_partitions(file.read(), path.relative_to(request.path).parts[:-1]))
    table = pa.concat_tables(tables, promote_options="permissive")
    frame = table.to_pandas(integer_object_nulls=True)
    for field, column in zip(table.schema, table.columns, strict=True):
        if pa.types.is_nested(field.type) and field.name in frame:  # pandas makes floats of nested whole numbers
            frame[field.name] = pd.Series(
                [_exact(cell, field.type) for cell in column.to_pylist()], frame.index, object
            )
    return from_frame(frame)


def _with_partitions(table: pa.Table, folders: tuple[str, ...]) -> pa.Table:
    """A folder named `sex=F` stands for a column that its files lack."""
    for name, equals, value in (folder.partition("=") for folder in folders):
        if equals and unquote(name) not in table.column_names:
            cell = pa.scalar(None if value == _NULL_PARTITION else unquote(value), pa.string())
            table = table.append_column(unquote(name), pa.repeat(cell, len(table)))
    return table


def _exact(value: Any, kind: pa.DataType) -> Any:
    """A nested value as JSON holds it, with its narrow floats as they were written."""
    if value is None:
        return None
    if pa.types.is_struct(kind):
        return {field.name: _exact(value[field.name], field.type) for field in kind}
    if pa.types.is_map(kind):
        return {str(key): _exact(item, kind.item_type) for key, item in value}
    if isinstance(value, list):
        return [_exact(item, kind.value_type) for item in value]
    if pa.types.is_floating(kind):
        return float(str(np.dtype(kind.to_pandas_dtype()).type(value)))
    return value
