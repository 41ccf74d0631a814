"""Commands end with no traceback and no draft, whatever happens around them."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from labeler import Audit
from tests.annotators import label_some
from tests.pools import synthetic_pool
from tests.terminal import COMMAND, run


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


# With no rows it is the workbook's fixed parts that meet the limit, as it is being closed.
@pytest.mark.parametrize(("name", "rows"), [("out.xlsx", "all"), ("out.xlsx", "labeled"), ("out.parquet", "all")])
def test_a_full_disk(audit, tmp_path, name, rows):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    done = run("export", audit.path, tmp_path / name, "--rows", rows, preexec_fn=limit)
    assert (done.returncode, done.stderr.count("\n"), names_in(tmp_path)) == (1, 1, ["audit.db"]), done.stderr
    assert "Cannot write" in done.stderr


@pytest.mark.parametrize("command", [["status"], ["log", "--json"]])
@pytest.mark.parametrize("stdout", ["closed", "broken", "full"])
def test_an_output_that_takes_nothing(audit, command, stdout):
    if stdout == "full" and not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    reader, writer = os.pipe()
    os.close(reader)
    redirect = {"closed": ">&-", "broken": "", "full": ">/dev/full"}[stdout]
    shell = ["sh", "-c", f'exec "$@" {redirect}', "sh", *COMMAND, *command, audit.path]
    done = subprocess.run(shell, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    said = "Error: Cannot use the output: No space left on device.\n" if stdout == "full" else ""
    assert (done.returncode, done.stderr) == (int(stdout != "closed"), said)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_in_the_middle_of_a_write(make_audit, tmp_path, number):
    audit = make_audit(synthetic_pool(30_000), show="text")
    arguments = ["export", audit.path, tmp_path / "out.xlsx", "--rows", "all"]
    with subprocess.Popen(
        [*COMMAND, *arguments], stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        while process.poll() is None and not list(tmp_path.glob(".*.part/*")):
            time.sleep(0.005)
        process.send_signal(number)
        assert (process.stderr.read(), process.wait(), names_in(tmp_path)) == (b"", 128 + number, ["audit.db"])


def test_a_users_matplotlibrc_does_not_reach_the_report(audit, pool, tmp_path):
    label_some(audit, pool, 10)
    audit.report(tmp_path / "plain.html")
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\naxes.facecolor: black\nsavefig.bbox: tight\n")
    run("report", audit.path, "styled.html", cwd=tmp_path, check=True)
    assert (tmp_path / "styled.html").read_text() == (tmp_path / "plain.html").read_text()


def test_names_that_are_not_utf8(tmp_path, pool):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    try:
        folder.mkdir()
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    pool.to_csv(tmp_path / "pool.csv", index=False)
    audit, out = folder / f"{folder.name}.db", folder / folder.name
    for arguments in (
        ["init", audit, tmp_path / "pool.csv", "--score", "score", "--group", "group"],
        ["export", audit, f"{out}.parquet"],
        ["worklist", audit, f"{out}.xlsx"],
        ["report", audit, f"{out}.html"],
    ):
        done = run(*arguments)
        assert (done.returncode, done.stderr) == (0, "")
    assert (len(names_in(folder)), Audit.open(audit).status().rows) == (4, 400)
    assert run("status", out).stderr.startswith("Error: Cannot read")
