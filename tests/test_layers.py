"""What start-up loads. The order of the folders is in `pyproject.toml`, for `lint-imports`."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("labeler.cli", {"numpy", "pandas", "textual", "rich"}),
        ("labeler.tui.label_app", {"scipy.stats", "matplotlib"}),
    ],
)
def test_start_up_loads_nothing_heavy(module, heavy):
    loaded = subprocess.run(
        [sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], capture_output=True, text=True, check=True
    )
    assert not heavy & set(loaded.stdout.split())


def test_status_loads_no_pandas(audit):
    command = [sys.executable, "-X", "importtime", "-m", "labeler", "status", audit.path]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Not finished" in run.stdout and " numpy" in run.stderr and " pandas" not in run.stderr
