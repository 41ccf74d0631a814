"""The recipes make audits of the right thing."""

import pandas as pd
import pytest

from demo_data import DEMOS
from labeler import Audit
from tests.test_docs import PAGES, ROOT, blocks


@pytest.mark.parametrize(
    ("library", "language", "made"), [("sklearn", "python", "sklearn.db"), ("transformers", "py", "pipeline.db")]
)
def test_a_recipe_predicts_yes_where_its_model_does(library, language, made, tmp_path, monkeypatch):
    pytest.importorskip(library)
    monkeypatch.chdir(tmp_path)
    rows = pd.DataFrame(DEMOS["reviews"].rows()).head(60)
    rows.to_csv("pool.csv", index=False)
    rows.head(20).to_csv("old-labels.csv", index=False)
    names = {}
    exec(blocks(PAGES[ROOT / "docs" / "recipes.md"], language), names)
    pool = names["pool"]
    yes = names["model"].predict(pool["text"]) == 1 if library == "sklearn" else pool["predicted"] == "POSITIVE"
    with Audit.open(made) as audit:
        rates = {group.name: group.selection_rate for group in audit.status().groups}
        assert audit.next_item("ann") is not None
    assert 0 < yes.mean() < 1
    assert rates == pytest.approx(pool.assign(yes=yes).groupby("age")["yes"].mean().to_dict())
