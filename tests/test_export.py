import csv
import json
import re

import openpyxl
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, true_positive_rate
from hypothesis import given, settings, strategies

from labeler import InputError, NotSaved
from labeler.tables.formulas import defused, undefused
from tests.annotators import label_some
from tests.pools import HOSTILE, synthetic_pool

TEXTS = [
    "007",
    "NA",
    "two\nlines\r\nand\rmore",
    HOSTILE,
    "=1+1",
    "@SUM(A1)",
    "-2+3",
    "\t=cmd",
    "-3.5",
    "1234567890123456789",
    "",
]
FORMULAS = TEXTS[4:8]


@pytest.fixture
def odd(make_audit, tmp_path):
    pool = synthetic_pool(len(TEXTS)).assign(text=TEXTS, **{"label": "theirs", "=head": 1})
    pool.to_csv(tmp_path / "pool.csv", index=False, lineterminator="\r\n")
    audit = make_audit(tmp_path / "pool.csv", width=0)
    label_some(audit, pool, who="=name")
    return audit


def test_json_lines_parquet_and_the_dataframe_are_exact(odd, tmp_path):
    frame = odd.export(tmp_path / "out.jsonl")
    odd.export(tmp_path / "out.parquet")
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]
    assert (
        [line["text"] for line in lines]
        == list(pd.read_parquet(tmp_path / "out.parquet")["text"])
        == list(frame["text"])
        == TEXTS
    )
    assert list(frame.columns)[-10:] == [
        "pool_label",
        "=head",
        "label",
        "annotator",
        "labeled_at",
        "weight",
        "chance",
        "established",
        "audit_group",
        "audit_prediction",
    ]


def test_csv_has_no_formula_and_changes_nothing_else(odd, tmp_path):
    odd.export(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == ["'" * (text in FORMULAS) + text for text in TEXTS]
    assert (rows[0]["'=head"], rows[0]["annotator"]) == ("1", "'=name")


def test_xlsx_has_no_formula_and_keeps_numbers(odd, tmp_path):
    odd.export(tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    texts = [cell.value for cell in sheet["B"]][1:]
    assert texts[:2] + texts[4:10] == ["007", "NA", *FORMULAS, -3.5, "1234567890123456789"]
    assert isinstance(sheet["D2"].value, float)


def test_a_typed_pool_keeps_its_types(make_audit, pool):
    pool = pool.assign(big=pd.array([2**62 + 1, None] * 200, "Int64"), flag=pool["truth"] == 1, third=pool["score"] / 3)
    found = make_audit(pool).export(rows="all")
    nullable = {"score": "Float64", "third": "Float64", "truth": "Int64", "flag": "boolean"}
    pd.testing.assert_frame_equal(found[pool.columns], pool.astype(nullable))


def test_fairlearn_with_the_weights_gives_the_frequentist_gap(make_audit, pool):
    spelled = pool["group"].mask(pool.index % 3 == 0, pool["group"].str.upper() + " ")
    audit = make_audit(pool.assign(group=spelled), threshold=0.4)
    audit.import_labels(pool.head(15), label="truth")
    label_some(audit, pool)
    rows = audit.export()
    rates = MetricFrame(
        metrics=true_positive_rate,
        y_true=rows["label"],
        y_pred=rows["audit_prediction"],
        sensitive_features=rows["audit_group"],
        sample_params={"sample_weight": rows["weight"]},
    ).by_group
    assert rates["b"] - rates["a"] == pytest.approx(audit.status().gaps[0].frequentist)
    assert set(rows["group"]) == set(spelled)
    assert rows["weight"].sum() == pytest.approx(len(pool))


def test_all_rows_come_with_the_labels_that_there_are(audit, pool):
    labels = len(set(label_some(audit, pool)))
    rows = audit.export(rows="all")
    assert (len(rows), rows["label"].count()) == (len(pool), labels)
    assert set(rows["established"].dropna()) == {"one answer", "asked twice"}


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize("rows", ["labeled", "all", "answers"])
def test_an_audit_with_no_labels_exports(audit, tmp_path, suffix, rows):
    assert len(audit.export(tmp_path / f"out.{suffix}", rows)) == (400 if rows == "all" else 0)
    assert (tmp_path / f"out.{suffix}").exists()


def test_it_never_writes_over_the_audit_or_the_pool(odd, tmp_path):
    (tmp_path / "link.csv").symlink_to(odd.path)
    renamed = tmp_path / "renamed.csv"
    renamed.write_bytes((tmp_path / "pool.csv").read_bytes())
    for target in (odd.path, tmp_path / "link.csv", tmp_path / "pool.csv", renamed):
        before = target.read_bytes()
        with pytest.raises(InputError, match="the audit or its pool"):
            odd.export(target)
        assert target.read_bytes() == before


def test_a_failed_export_leaves_the_old_file_and_no_draft(make_audit, pool, tmp_path):
    audit, out = make_audit(pool.assign(text="x" * 40_000)), tmp_path / "out.xlsx"
    out.write_text("old")
    with pytest.raises(InputError, match="32,767"):
        audit.export(out, "all")
    with pytest.raises(NotSaved):
        audit.export(tmp_path / "nowhere" / "out.csv")
    assert (out.read_text(), sorted(path.name for path in tmp_path.iterdir())) == ("old", ["audit.db", "out.xlsx"])


@settings(max_examples=300)
@given(strategies.lists(strategies.text('a1=+-@;\t\r\n" \u00a0＝', max_size=8), min_size=1, max_size=5))
def test_no_way_of_splitting_a_csv_cell_gives_a_formula(cells):
    for cell, safe in zip(cells, defused(pd.Series(cells, dtype="str")), strict=True):
        assert undefused(safe) == cell
        assert not safe.startswith(("\t", "\r", "\n"))
        for part in re.split(r"[;\r\n]|(?<!^')\t", safe):
            assert not part.lstrip('" \u00a0').startswith(tuple("=+-@＝")) or re.fullmatch(r"[+-]1+ *", part)


def test_xlsx_keeps_ids_and_text_that_look_like_numbers(make_audit, pool, tmp_path):
    odd = {
        "id": [f"1.{row}" for row in range(400)],
        "version": ["1.10", "1.1"] * 200,
        "long": ["12345678901234567", "5"] * 200,
        "fine": ["0.12345678901234567", "-1.50"] * 200,
        "markup": "<r><t>x</t></r>",
    }
    audit = make_audit(pool.assign(**odd, score=pool["score"].map("{:.5f}".format), age="31"))
    audit.export(tmp_path / "out.xlsx", "all")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    found = pd.DataFrame({name: cells for name, *cells in sheet.iter_cols(values_only=True)})
    assert found[list(odd)].to_dict("list") == pd.DataFrame(odd).to_dict("list")
    assert (found["score"].tolist(), set(found["age"])) == (pool["score"].tolist(), {31})


def test_xlsx_counts_a_cell_as_a_spreadsheet_does(make_audit, pool, tmp_path):
    audit = make_audit(pool.assign(extra=["🙂" * 17_000] + [""] * 399))
    with pytest.raises(InputError, match="32,767"):
        audit.export(tmp_path / "out.xlsx", "all")
