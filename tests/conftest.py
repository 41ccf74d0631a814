import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from labeler import Audit, Plan
from tests.pools import synthetic_pool

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def pool():
    return synthetic_pool()


@pytest.fixture
def make_audit(tmp_path, pool):
    """Makes audits of the `pool` fixture, or of another, with these plan options."""
    made = []

    def make(source=pool, guidelines=None, **options):
        plan = Plan(**{"score": "score", "group": "group", "id": "id", "seed": 1} | options)
        made.append(Audit.create(tmp_path / f"audit{len(made) or ''}.db", source, plan, guidelines=guidelines))
        return made[-1]

    yield make
    for audit in made:
        audit.close()


@pytest.fixture
def audit(make_audit):
    return make_audit()
