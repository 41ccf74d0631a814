"""The manual's commands and code run, each page in a folder of its own."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest

from demo_data import DEMOS
from labeler import Audit, Plan
from labeler.cli import cli
from labeler.plan import ModelPlan, flag
from labeler.simulation import simulate
from labeler.stats.settings import SETTINGS
from tests.annotators import label_some
from tests.terminal import Terminal, run

ROOT = Path(__file__).resolve().parents[1]
PAGES = {path: path.read_text() for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
SCREENS = {"label": "y Yes", "watch": "Overview", "review": "disagreement"}


def blocks(text, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def commands(text):
    lines = blocks(text, "sh").replace("\\\n", "").splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("fairlabel ")]


@pytest.mark.parametrize(
    "page",
    [page for page, text in PAGES.items() if commands(text) or blocks(text, "python")],
    ids=lambda page: page.name,
)
def test_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, pool = PAGES[page], pd.DataFrame(DEMOS["reviews"].rows())
    pool.head(20).to_csv("old-labels.csv", index=False)
    pool[["id"]].assign(score=pool["score"] ** 0.7).to_csv("retrained.csv", index=False)
    if "--write-pool" not in text:
        pool.to_csv("pool.csv", index=False)
    if "fairlabel init audit.db" not in text:
        with Audit.create("audit.db", "pool.csv", Plan(score="score", group="age", id="id", seed=0)) as audit:
            label_some(audit, pool, 20)
    for folder in re.findall(r"^mkdir (\S+)$", blocks(text, "sh"), re.MULTILINE):
        Path(folder).mkdir()
    for command in commands(text):
        if command[0] in SCREENS:
            with Terminal(*command) as terminal:
                terminal.wait_for(SCREENS[command[0]])
                assert terminal.quit() == 0
        else:
            done = run(*command)
            assert (done.returncode, "Error" in done.stderr) == (0, False), done.stderr
    exec(blocks(text, "python"), {})


def test_every_command_and_plan_option_is_in_the_manual():
    assert {command[0] for text in PAGES.values() for command in commands(text)} == set(cli.commands)
    assert all(f"| `{flag(option.name)}" in PAGES[ROOT / "docs" / "planning.md"] for option in fields(Plan))


def keys(value):
    """At every depth, but for the plan's options and the names of groups, metrics and columns."""
    if isinstance(value, list):
        return set().union(*map(keys, value))
    if not isinstance(value, dict):
        return set()
    named = ("plan", "helper_trust", "errors_by_group", "agreement_by_group")
    inner = (item for key, item in value.items() if key not in named and not (key == "rates" and "name" in value))
    return set(value).union(*map(keys, inner))


def test_every_json_key_is_documented(audit, pool):
    label_some(audit, pool, 5)
    audit.add_model("strict", score="score", threshold=0.6)
    done = simulate(pool, audit.plan, "truth", then=ModelPlan(name="strict", score="score", threshold=0.6))
    found = keys([audit.status().to_dict(), audit.compare("score", "strict").to_dict(), done.to_dict()])
    assert {key for key in found if f"`{key}`" not in PAGES[ROOT / "docs" / "json.md"]} == set()


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), (page, file)
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in PAGES[target].lower().replace("'", ""), (
                page,
                anchor,
            )


def test_ci_runs_the_readmes_test_command():
    [command] = [line for line in blocks(PAGES[ROOT / "README.md"], "sh").splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_method_page_has_every_setting_with_its_value():
    settings = {name: value for name, value in vars(SETTINGS).items() if name != "version"}
    assert [
        name for name, value in settings.items() if f"`{name}` {value:g}" not in PAGES[ROOT / "docs" / "method.md"]
    ] == []
