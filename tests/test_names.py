import sqlite3
from contextlib import closing

import pytest

from labeler import Audit
from labeler.labeling.names import neutral_name, row_named
from labeler.pool.source import Source


def telling(pool):
    return pool.assign(id=[f"{'pos' if truth else 'neg'}_{row}" for row, truth in enumerate(pool["truth"])])


@pytest.mark.parametrize("recorded", [True, False])
def test_an_id_that_may_tell_gets_a_neutral_name(make_audit, pool, recorded):
    path = make_audit(telling(pool), show="text").path
    if not recorded:
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute("DELETE FROM facts WHERE name = 'ids_may_tell'")
    item = Audit.open(path).next_item("ana")
    assert item.id[:4] in ("pos_", "neg_")
    assert "pos" not in item.name and "neg" not in item.name
    assert Audit.open(path).next_item("ana").name == item.name


def test_an_id_is_shown_when_it_is_only_a_number_or_all_there_is(make_audit, pool):
    for audit in (make_audit(show="text"), make_audit(telling(pool).drop(columns="text"))):
        item = audit.next_item("ana")
        assert item.name == item.id


def test_a_neutral_name_leads_back_to_its_row_in_its_own_audit_only():
    ours, theirs = (Source("pool.csv", "0", "1", at, ()) for at in ("2026-01-01", "2026-01-02"))
    rows = list(range(0, 10**7, 9973))
    assert [row_named(ours, neutral_name(ours, row)) for row in rows] == rows
    assert min(row_named(theirs, neutral_name(ours, row)) for row in rows) > 10**7
