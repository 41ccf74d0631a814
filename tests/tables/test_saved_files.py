"""Files as people save them."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeler import InputError, Plan, estimate
from labeler.pool.read import read_pool
from labeler.tables import limits
from labeler.tables.read import read_table
from tests.pools import HOSTILE, partly_labeled, synthetic_pool

PLAN = Plan(score="score", group="group", id="id")
POOL = partly_labeled(synthetic_pool(40), 20).astype({"label": "Int64"})
CLEAN = POOL.to_csv(index=False, lineterminator="\n")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="pool.csv"):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def result(source, **options):
    read = read_pool(source, PLAN, **options)
    return (
        list(read.ids),
        list(read.model.score),
        len(read.table.kinds),
        estimate(source, PLAN, "label", **options).gaps,
    )


def spelled(column, spell):
    return POOL.assign(**{column: [None if pd.isna(value) else spell(value) for value in POOL[column]]})


AS_THE_CLEAN_FILE = {
    "a BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": POOL.to_csv(index=False, sep="\t"),
    "semicolons with decimal commas": POOL.to_csv(index=False, sep=";", decimal=","),
    "a title above the header": "Scores, second quarter\n\n" + CLEAN,
    "a title padded by a spreadsheet": "Scores,,,,,\n,,,,,\n" + CLEAN,
    "Excel's separator hint": "sep=;\n" + POOL.to_csv(index=False, sep=";"),
    "empty rows": CLEAN.replace("\nr7,", "\n\n,,,,,\n  \nr7,") + "\n\n",
    "a trailing comma": CLEAN.replace("\n", ",\n"),
    "a trailing comma below the header": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "rows without their last, empty cell": CLEAN.replace(",\n", "\n"),
    "pandas' index": POOL.to_csv(),
    "pandas' index, saved twice": pd.read_csv(io.StringIO(POOL.to_csv())).to_csv(),
    "everything quoted": POOL.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "Score": CLEAN.replace("score", "Score", 1),
    "a padded name": CLEAN.replace("score", " score ", 1),
    "labels as 1.0": spelled("label", float),
    "labels as Yes and no": spelled("label", lambda label: "Yes" if label else "no"),
    "labels as TRUE and false": spelled("label", lambda label: "TRUE" if label else "false"),
    "labels as 1 and -1": spelled("label", lambda label: 2 * label - 1),
    "labels as accept and reject": spelled("label", lambda label: "accept" if label else "reject"),
    "NA for no label": POOL.to_csv(index=False, na_rep="NA"),
    "a column twice": pd.concat([POOL, POOL["score"]], axis="columns"),
    "both probabilities in a cell": spelled("score", lambda score: f"[{1 - score:.4f}, {score}]"),
    "both probabilities, as NumPy prints them": spelled("score", lambda score: str(np.array([1 - score, score]))),
    "scores with exponents": spelled("score", "{:.3e}".format),
    "scores as percentages": spelled("score", "{:.2%}".format),
}


@pytest.mark.parametrize("variant", AS_THE_CLEAN_FILE)
def test_a_variant_reads_as_the_clean_file(saved, variant):
    assert result(saved(AS_THE_CLEAN_FILE[variant])) == result(POOL)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "jsonl", "tsv"])
def test_every_format_reads_alike(tmp_path, suffix):
    path = tmp_path / f"pool.{suffix}"
    {
        "xlsx": lambda: POOL.to_excel(path, startrow=2, startcol=1),
        "parquet": lambda: POOL.set_index("id").to_parquet(path),
        "jsonl": lambda: POOL.to_json(path, orient="records", lines=True),
        "tsv": lambda: POOL.to_csv(path, sep="\t", index=False),
    }[suffix]()
    assert result(path) == result(POOL)


@pytest.mark.parametrize("text", ['a, "b"\nc', "x" * 1_000_000, HOSTILE], ids=["quotes", "1 MB", "controls"])
def test_a_cell_is_kept_whole(make_audit, saved, text):
    audit = make_audit(saved(POOL.assign(text=[text, *POOL["text"][1:]])))
    assert audit.export(rows="all")["text"].tolist() == [text, *POOL["text"][1:]]


def test_spellings_of_a_group_are_merged_and_it_says_so(saved):
    read = read_pool(saved(POOL.assign(group=["Male", "male", "male ", "Male", "Female"] * 8)), PLAN)
    assert read.groupings[0].names == ("Female", "Male")
    assert "merged the spellings 'Male', 'male', 'male '" in read.source.notes[0]


def test_na_none_and_long_or_padded_ids_stay_distinct_text(saved):
    ids = ["007", "7", "1234567890123456789", "1234567890123456788", "NA", *POOL["id"][5:]]
    read = read_pool(saved(POOL.assign(id=ids, group=["NA", "None"] * 20)), PLAN)
    assert (list(read.ids), read.groupings[0].names) == (ids, ("NA", "None"))


def test_long_ids_in_json_lines_stay_exact(saved):
    lines = "".join(f'{{"id": {9 * 10**18 + 10**18 * n + 1}, "group": {n}, "score": {n}}}\n' for n in (0, 1))
    assert list(read_pool(saved(lines, "pool.jsonl"), PLAN).ids) == ["9000000000000000001", "10000000000000000001"]


def test_identical_rows_with_different_ids_are_all_kept(saved):
    assert len(read_pool(saved(pd.concat([POOL, POOL.assign(id=POOL["id"] + "b")])), PLAN).ids) == 80


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16", "utf-16-le"])
def test_another_encoding_needs_the_option_and_reads_right_with_it(saved, encoding):
    path = saved(CLEAN.replace(",b,", ",café €,").encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read_pool(path, PLAN)
    assert read_pool(path, PLAN, encoding).groupings[0].names == ("a", "café €")


def with_cell(column, value):
    changed = POOL.astype({column: object})
    changed.loc[3, column] = value
    return changed


REFUSED = {
    "a blank score": (with_cell("score", ""), r"needs a number: row 5 \(blank\)"),
    "a score that is no number": (with_cell("score", "high"), r"row 5 \('high'\)"),
    "an infinite score": (with_cell("score", "inf"), r"row 5 \('inf'\)"),
    "thousands or decimals": (with_cell("score", "1,234"), "decimals or thousands"),
    "an unknown label": (with_cell("label", "maybe"), r"row 5 \('maybe'\)"),
    "a repeated id": (with_cell("id", "r0"), r"repeated id: row 2 \('r0'\), row 5 \('r0'\)"),
    "a blank id": (with_cell("id", " "), "needs an id: row 5"),
    "a repeated column name": (CLEAN.replace("truth", "text", 1), "more than one column named 'text'"),
    "two columns that match": (CLEAN.replace("truth", "Score", 1), "matches the columns 'score', 'Score'"),
    "a missing column": (CLEAN.replace("score", "risk", 1), "no column 'score'.*\n.*'id', 'text', 'group', 'risk'"),
    "a comma without quotes": (CLEAN.replace("\nr3,", "\nr3,a,b,"), "Row 5 .* more cells"),
    "a quote left open": (CLEAN.replace("\nr3,", '\nr3,"'), "Row 5 .* unclosed quote"),
    "two stray quotes": (CLEAN.replace("\nr3,", '\nr3,"').replace("\nr9,", '\nr9,27" '), "Row 5 .* stray"),
    "stray quotes that pair up": (CLEAN.replace("\nr3,", '\nr3,"').replace("number 9.", '9"'), "Row 5 .* stray"),
    "only a header": (POOL.head(0), "is empty"),
    "nothing": ("", "is empty"),
    "too many columns": (",".join(map(str, range(limits.COLUMNS + 1))), "the limit is 1,000"),
    "too long a cell": (
        with_cell("text", "x" * (limits.CELL_CHARACTERS + 1)),
        "limit of 10,000,000 characters: row 5",
    ),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_fault_is_named_in_two_lines_at_most(saved, fault):
    content, message = REFUSED[fault]
    with pytest.raises(InputError, match=message) as refused:
        result(saved(content))
    assert str(refused.value).count("\n") <= 1


@pytest.mark.parametrize("name", ["pool.xlsx", "pool.parquet", "pool.jsonl", "pool.pdf"])
def test_a_file_of_the_wrong_format_is_named(saved, name):
    with pytest.raises(InputError, match=name):
        result(saved(CLEAN, name))


def test_too_many_rows_are_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 39)
    with pytest.raises(InputError, match="more than 39 rows"):
        result(saved(CLEAN))


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_too_many_rows_are_refused_before_they_are_parsed(saved, monkeypatch, quoting):
    monkeypatch.setattr(limits, "ROWS", 40)
    content = POOL.assign(text="a\n" * 9).to_csv(index=False, quoting=quoting)
    assert len(read_pool(saved(content), PLAN).ids) == 40
    with pytest.raises(InputError, match="more than 40 rows"):
        result(saved((content * 3).encode() + b"\xff"))


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]", "float16", "halffloat[pyarrow]"])
def test_a_narrow_score_at_the_threshold_is_not_above_it(dtype):
    narrow = pd.Series([0.3, 0.9] * 20, dtype=np.float32 if "32" in dtype else np.float16).astype(dtype)
    assert (
        read_pool(POOL.assign(score=narrow), Plan(score="score", group="group", threshold=0.3)).model.predicted.sum()
        == 20
    )


def test_a_long_row_far_down_is_named(saved):
    with pytest.raises(InputError, match=r"Row 202 .* more cells"):
        read_table(saved("a,b\n" + '1,"x\ny"\n' * 200 + "1,2,3,4,5\n"))


@settings(max_examples=200)
@given(st.lists(st.lists(st.text('a1 ,"\n\r', max_size=5), min_size=2, max_size=2), min_size=1), st.sampled_from(",\t"))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path, rows, separator):
    rows = [[f"r{number}", *row] for number, row in enumerate(rows)]
    with (tmp_path / "pool.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["id", "a", "b"], *rows])
    assert read_table(tmp_path / "pool.csv", wanted=["id"]).cells.to_numpy().tolist() == rows


@pytest.mark.parametrize(
    "texts", [['"Wow she said', "a", 'my 27" screen', '"Hi" again'], ['"Wow she said', "a", "b", 'it is 27"']]
)
def test_quotes_in_plain_tsv_are_only_characters(saved, texts):
    plain = POOL.assign(text=texts * 10)
    read = read_pool(saved(plain.to_csv(sep="\t", index=False, quoting=csv.QUOTE_NONE), "pool.tsv"), PLAN)
    assert read.table.cells["text"].tolist() == plain["text"].tolist()
