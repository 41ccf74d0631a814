import json
import os

import pytest

from labeler import Audit, InputError, Plan
from labeler.cli import cli
from tests.annotators import label_some
from tests.pools import HOSTILE, partly_labeled
from tests.terminal import run

PLAN = ["--score", "score", "--group", "group", "--seed", "3"]


@pytest.fixture
def csv(tmp_path, pool):
    partly_labeled(pool, 60).to_csv(tmp_path / "pool.csv", index=False)
    return tmp_path / "pool.csv"


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_has_an_example(name):
    assert f"fairlabel {name}" in cli.commands[name].epilog


def test_init_says_what_it_read_what_it_will_do_and_what_it_costs(tmp_path, csv):
    said = run("init", tmp_path / "a.db", csv, *PLAN, "--scope", "population", "--width", "0.05", check=True).stdout
    for words in (
        "400 rows",
        "a (240), b (160)",
        "true positive rate",
        "'text'",
        "Width 0.025",
        "too small",
        "fairlabel label",
    ):
        assert words in said


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "Try: fairlabel init a.db pool.csv --score score --group group --id id"),
        ([*PLAN, "--reference", HOSTILE], "Choose from 'a', 'b'"),
        ([*PLAN, "--width", "wide"], "--width"),
        ([*PLAN, "--guidelines", "missing.txt"], "missing.txt"),
    ],
)
def test_an_error_is_two_lines_and_leaves_no_file(tmp_path, csv, options, words):
    done = run("init", "a.db", "pool.csv", *options, cwd=tmp_path)
    assert done.returncode in (1, 2)
    assert words in done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert "\x1b" not in done.stderr
    assert list(tmp_path.iterdir()) == [csv]


def test_status_json_is_the_same_in_another_process(audit, pool):
    label_some(audit, pool, 25)
    assert json.loads(run("status", audit.path, "--json").stdout) == audit.status().to_dict()


@pytest.mark.parametrize(
    ("tolerance", "labels", "code"), [(0.5, None, 0), (0.001, None, 3), (0.05, 2, 4), (None, 0, 1)]
)
def test_check_has_an_exit_code_for_each_verdict(make_audit, pool, tolerance, labels, code):
    audit = make_audit(tolerance=tolerance)
    label_some(audit, pool, labels)
    assert run("status", audit.path, "--check").returncode == code


def test_estimate_and_simulate_print_json_alone_on_stdout(csv):
    assert json.loads(run("estimate", csv, "--label", "label", *PLAN, "--json").stdout)["labels"] == 60
    one, two = (
        run("simulate", csv, "--truth", "truth", *PLAN, "--runs", 3, "--jobs", jobs, "--json") for jobs in (1, 2)
    )
    assert [each["seed"] for each in json.loads(one.stdout)["runs"]] == [3, 4, 5]
    assert one.stdout == two.stdout
    assert "100%" in one.stderr


@pytest.mark.parametrize("method", ["paper-bb", "paper-bc"])
def test_the_papers_methods_stop_on_their_own_interval(csv, method):
    done = run("simulate", csv, "--truth", "truth", *PLAN, "--method", method, "--width", "0.3", "--json")
    [ended] = json.loads(done.stdout)["runs"]
    assert ended["stop_reason"] == "width"
    assert 0.2 < ended["gaps"][0]["high"] - ended["gaps"][0]["low"] <= 0.3


@pytest.mark.parametrize("command", [["status", "--all"], ["log"]])
def test_users_text_is_printed_harmlessly(make_audit, pool, command):
    audit = make_audit(pool.replace({"group": {"b": HOSTILE}}), question=HOSTILE)
    audit.cannot_tell(audit.next_item(HOSTILE).id, HOSTILE, HOSTILE)
    said = run(command[0], audit.path, *command[1:], check=True).stdout
    assert "[/b]" in said
    assert not set(said) & set("\x1b\x07\u202e")


def test_a_screen_without_a_terminal_says_so(audit):
    assert "needs a terminal" in run("label", audit.path, input="", timeout=60).stderr


def test_init_and_estimate_say_what_the_score_means(tmp_path, pool):
    pool.assign(score=[-1, 2, 5, 8, 9] * 80, group=["a"] * 200 + ["b"] * 200).to_csv(tmp_path / "p.csv", index=False)
    plan = [tmp_path / "p.csv", *PLAN, "--threshold", 5, "--leave-out", "score=-1", "--min-rows", 10]
    for command in (["init", tmp_path / "a.db"], ["estimate", "--label", "truth"]):
        said = run(*command, *plan, check=True).stdout
        for words in ("is '-1': 80", "runs from 2 to 9", "tied at the threshold 5: 80", "a 50.0%, b 50.0%"):
            assert words in said


def test_a_ratio_is_no_tolerance_to_amend_to_but_an_audit_that_holds_one_opens(tmp_path, pool, monkeypatch):
    monkeypatch.setattr("labeler.plan.MAX_TOLERANCE", 1)
    Audit.create(tmp_path / "a.db", pool, Plan(score="score", group="group", tolerance=0.8)).close()
    assert json.loads(run("status", tmp_path / "a.db", "--json").stdout)["plan"]["tolerance"] == 0.8
    assert "not a ratio" in run("amend", tmp_path / "a.db", "--tolerance", 0.7).stderr


def test_an_account_without_a_name_is_asked_for_one(audit, monkeypatch):
    def nobody():
        raise KeyError("getpwuid(): uid not found")

    monkeypatch.setattr("getpass.getuser", nobody)
    with pytest.raises(InputError, match="--as NAME"):
        cli.main(["amend", str(audit.path), "--budget", "9"], standalone_mode=False)


def test_a_pool_whose_name_is_not_utf_8_is_read(tmp_path, csv):
    odd = csv.rename(tmp_path / os.fsdecode(b"caf\xe9.csv"))
    assert "caf\ufffd.csv" in run("init", tmp_path / "a.db", odd, *PLAN, check=True).stdout
