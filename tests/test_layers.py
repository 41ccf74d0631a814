"""The import rules."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def imports(place):
    files = [ROOT / place] if place.endswith(".py") else list((ROOT / place).rglob("*.py"))
    assert files
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom)}


def among(names, *packages):
    return {name for name in names if any(f"{name}.".startswith(f"{package}.") for package in packages)}


def test_stats_is_arrays_in_and_arrays_out():
    found = imports("labeler/stats")
    pure = ("collections", "dataclasses", "enum", "functools", "itertools", "typing")
    assert found == among(found, "labeler.stats", "numpy", "scipy.special", *pure)


@pytest.mark.parametrize("place", ["store", "demo_data"])
def test_these_know_nothing_of_the_labeler(place):
    assert not among(imports(place), "labeler")


def test_all_sql_is_in_the_store():
    assert not among(imports("labeler"), "sqlite3", "sqlite_utils")


@pytest.mark.parametrize("place", ["labeler/tui", "labeler/cli", "labeler/report"])
def test_the_interfaces_come_through_the_audit_and_compute_no_statistic(place):
    found = imports(place)
    assert not among(found, "store", "labeler.state", "labeler.ledger")
    assert among(found, "labeler.stats") <= {"labeler.stats.metrics", "labeler.stats.intervals"}


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("labeler.cli", {"numpy", "pandas", "textual", "rich"}),
        ("labeler.tui.label_app", {"scipy.stats", "matplotlib", "plotext"}),
    ],
)
def test_start_up_loads_nothing_heavy(module, heavy):
    loaded = subprocess.run(
        [sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], capture_output=True, text=True, check=True
    )
    assert not heavy & set(loaded.stdout.split())
