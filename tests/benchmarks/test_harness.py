"""The parts of the benchmarks that need neither a public pool nor a peer."""

import numpy as np
import pandas as pd
import pytest

from tests.benchmarks import public
from tests.benchmarks.peers.gap import Gap, cells_of
from tests.pools import synthetic_pool


def test_a_pool_is_built_from_a_checkout(tmp_path):
    source = public.SOURCES["ricci-race"]
    source.path(tmp_path).parent.mkdir()
    scores = {column: [order / 10, 0.9, 0.5] for order, column in enumerate(public.SCORES.values())}
    pd.DataFrame({"Race": ["W", "B", "H"], "Class": [1, 0, 1]} | scores, index=[7, 3, 5]).to_csv(source.path(tmp_path))
    pool = public.built(source, tmp_path)
    assert pool["group"].tolist() == ["W", "Non-W", "Non-W"]
    assert pool.loc[7].to_dict() == {"group": "W", "race": "W", "lr": 0, "rf": 0.1, "nb": 0.2, "mlp": 0.3, "truth": 1}


@pytest.mark.parametrize(("name", "remedy"), [("bank-age", "git clone"), ("sentiment", "docs/pools.md")])
def test_a_missing_pool_says_how_to_get_it(tmp_path, monkeypatch, name, remedy):
    monkeypatch.setattr(public, "FOLDER", tmp_path)
    with pytest.raises(SystemExit, match=remedy):
        public.public(name)


@pytest.mark.parametrize("metric", ["accuracy", "tpr"])
def test_the_peers_cells_give_the_pools_gap_and_its_slopes(metric):
    pool = synthetic_pool()
    flagged, truth = pool["score"].to_numpy() > 0.5, pool["truth"].to_numpy() == 1
    group, risk = (pool["group"] == "b").to_numpy(), np.abs(flagged - pool["score"].to_numpy())
    gap = Gap("", cells_of(group, flagged, truth != flagged, risk, risk[:, None]), metric, 0.1)
    counted, right = truth | (metric == "accuracy"), truth == flagged
    value, slopes = gap.at(gap.true_errors)
    assert value == pytest.approx(right[counted & group].mean() - right[counted & ~group].mean())
    nudged = [(gap.at(gap.true_errors + step)[0] - value) / 1e-7 for step in 1e-7 * np.eye(4)]
    assert slopes == pytest.approx(nudged, rel=1e-4)
    assert gap.allot(300).sum() == pytest.approx(300, abs=2)
    assert gap.allot(len(pool)).tolist() == gap.sizes.tolist()
