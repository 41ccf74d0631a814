"""What is particular to gzip, JSON, Parquet and xlsx."""

import gzip
import json
import os
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from labeler import InputError, Plan, estimate
from labeler.pool.read import read_pool
from labeler.tables.read import read_table
from tests.pools import synthetic_pool

POOL = synthetic_pool(80).sort_values("group", ignore_index=True)
PLAN = Plan(score="score", group="group", id="id")


def result(source, plan=PLAN):
    status = estimate(source, plan, "truth")
    return status.rows, status.gaps


def write_sheet(book, name, frame):
    sheet = book.add_worksheet(name)
    for row, cells in enumerate([list(frame.columns), *frame.to_numpy().tolist()]):
        sheet.write_row(row, 0, cells)
    return sheet


def write_parts(path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    (path / ".part-0.crc").write_text("checksum")
    for part in (0, 1):
        POOL[40 * part : 40 * (part + 1)].to_parquet(path / f"part-{part}.parquet")


SAVED = {
    "pool.csv.gz": lambda path: POOL.to_csv(path, index=False),
    "pool.jsonl.gz": lambda path: POOL.to_json(path, orient="records", lines=True),
    "array.json": lambda path: POOL.to_json(path, orient="records", indent=2),
    "lines.json": lambda path: POOL.to_json(path, orient="records", lines=True),
    "parts.parquet": write_parts,
    "partitioned": lambda path: POOL.to_parquet(path, partition_cols=["group"]),
    "binary.parquet": lambda path: POOL.assign(group=POOL["group"].map(str.encode)).to_parquet(path),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_format_reads_as_the_clean_file(tmp_path, name):
    SAVED[name](tmp_path / name)
    assert result(tmp_path / name) == result(POOL)


@pytest.mark.parametrize(("suffix", "write"), [("xlsx", "to_excel"), ("parquet", "to_parquet")])
def test_a_name_need_not_be_utf_8(tmp_path, suffix, write):
    getattr(POOL, write)(tmp_path / f"pool.{suffix}")
    assert result((tmp_path / f"pool.{suffix}").rename(tmp_path / os.fsdecode(b"\xe9." + suffix.encode()))) == result(
        POOL
    )


def test_a_cut_off_gzip_is_refused(tmp_path):
    (tmp_path / "pool.csv.gz").write_bytes(gzip.compress(POOL.to_csv().encode())[:-20])
    with pytest.raises(InputError, match="Check that it is whole"):
        result(tmp_path / "pool.csv.gz")


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
@pytest.mark.parametrize("score", ["out.score", "out.both.1", "out.both"])
def test_a_dot_reaches_a_nested_field(tmp_path, suffix, score):
    path = tmp_path / f"pool.{suffix}"
    nested = POOL.drop(columns="score").assign(
        out=[{"score": each, "both": [1 - each, each]} for each in POOL["score"]]
    )
    nested.to_json(path, orient="records", lines=True) if suffix == "jsonl" else nested.to_parquet(path)
    assert result(path, Plan(score=score, group="group")) == result(POOL)


@pytest.mark.parametrize("name", ["pool.jsonl", "pool.json"])
def test_json_that_is_nested_too_deeply_is_refused(tmp_path, name):
    (tmp_path / name).write_text('{"a": ' + "[" * 100_000 + "]" * 100_000 + "}")
    with pytest.raises(InputError, match="nested too deeply"):
        read_table(tmp_path / name)


def test_nested_values_far_dates_and_narrow_floats_in_parquet_are_exact(tmp_path):
    value = {"long": [2**60 + 1, None, *range(2000)], "narrow": [0.3]}
    kind = pa.struct({"long": pa.list_(pa.int64()), "narrow": pa.list_(pa.float32())})
    table = pa.table({"nested": pa.array([value], kind), "until": [datetime(9999, 12, 31)]})
    parquet.write_table(table, tmp_path / "t.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    [[nested, until]] = read_table(tmp_path / "t.parquet").cells.to_numpy()
    assert (json.loads(nested), until) == (value, "9999-12-31 00:00:00")


def test_long_ids_that_were_floats_have_no_exponent(tmp_path):
    frame = pd.DataFrame({"id": [1.2345678901234e16, 1.2345678901234e19], "n": [1e-7, 2]})
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    for source in (frame, tmp_path / "t.xlsx"):
        assert list(read_table(source).text("id")) == ["12345678901234000", "12345678901234000000"]


def test_the_visible_sheet_is_read_and_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "pool.xlsx") as book:
        old = write_sheet(book, "Old", POOL.assign(score=1 - POOL["score"]))
        write_sheet(book, "Current", POOL).activate()
        old.hide()
    assert result(tmp_path / "pool.xlsx") == result(POOL)
    assert "Read the sheet 'Current'." in read_pool(tmp_path / "pool.xlsx", PLAN).source.notes


def test_merged_cells_count_for_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "pool.xlsx") as book:
        sheet = write_sheet(book, "Pool", POOL)
        for group, rows in POOL.groupby("group").indices.items():
            sheet.merge_range(rows[0] + 1, 2, rows[-1] + 1, 2, group, book.add_format())
    assert result(tmp_path / "pool.xlsx") == result(POOL)


def test_an_error_cell_is_no_blank(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "pool.xlsx") as book:
        write_sheet(book, "Pool", POOL).write_formula("E3", "=A0", None, "#REF!")
    with pytest.raises(InputError, match=r"row 3 \('#REF!'\)"):
        result(tmp_path / "pool.xlsx")


def test_a_far_stray_cell_is_refused_but_a_far_format_is_harmless(tmp_path):
    for name, value in (("stray", " "), ("format", "")):
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as book:
            write_sheet(book, "Pool", POOL).write("F1048576", value, book.add_format({"bold": True}))
    assert result(tmp_path / "format.xlsx") == result(POOL)
    with pytest.raises(InputError, match="row 1,048,576 and column F"):
        result(tmp_path / "stray.xlsx")
