import pandas as pd
import pytest

from demo_data import DEMOS
from labeler import Plan, estimate


@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_has_readable_rows_a_real_gap_and_a_score_that_is_off_in_one_group(name, tmp_path):
    demo = DEMOS[name]
    pool = pd.DataFrame(demo.rows())
    assert demo.rows() == demo.rows() != demo.rows(seed=1)
    shown = "picture" if demo.draw else "text"
    assert pool.groupby(shown)["truth"].nunique().max() == 1
    assert pool[shown].str.len().max() < 120
    if demo.draw:
        demo.write_pictures(tmp_path / "drawn")
        assert sorted(file.name for file in (tmp_path / "drawn").iterdir()) == sorted(pool[shown])
    status = estimate(pool, Plan(**demo.plan, pictures=demo.draw and str(tmp_path / "drawn")), "truth")
    assert (status.plan.show, status.classes) == ((shown,), demo.classes)
    assert abs(status.gaps[0].frequentist) > 0.1
    assert [group.name for group in status.groups if group.score_misleads] == [status.gaps[0].group]
