import pandas as pd
import pytest

from demo_data import DEMOS
from labeler import Plan, estimate


@pytest.mark.parametrize("demo", DEMOS.values(), ids=DEMOS)
def test_a_demo_has_readable_rows_a_real_gap_and_a_score_that_is_off_in_one_group(demo):
    pool = pd.DataFrame(demo.rows())
    assert demo.rows() == demo.rows() != demo.rows(seed=1)
    assert pool.groupby("text")["truth"].nunique().max() == 1
    assert pool["text"].str.len().max() < 120
    status = estimate(pool, Plan(**demo.plan), "truth")
    assert status.plan.show == ("text",)
    assert abs(status.gaps[0].frequentist) > 0.1
    assert [group.name for group in status.groups if group.score_misleads] == [status.gaps[0].group]
