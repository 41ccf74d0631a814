"""What a small language model behind llama.cpp's server saves or costs, on two groups of `sentiment`.

The people are synthetic, and answer from `truth`. The judge's answers are recorded, so later runs need no model.
"""

import argparse
import os
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pandas as pd

from labeler import Audit, Plan, simulate
from labeler.display.units import gap_span, rate_span, signed
from labeler.exchange.chat import ChatJudge
from labeler.exchange.endpoint import KEY_VARIABLE, Endpoint
from labeler.exchange.prompt import Prompt
from labeler.exchange.replies import read_reply
from labeler.labeling.items import Item
from tests.annotators import label_some
from tests.benchmarks.public import public
from tests.terminal import COMMAND

GROUPS, ROWS_PER_GROUP, LLM = ("product", "tweet"), 400, "SmolLM2-135M-Instruct"
QUESTION = "Is the sentiment of this text positive?"
PLAN = Plan(score="tfidf", group="group", reference="product", id="id", show="text", question=QUESTION, seed=0)


def sampled_pool():
    pool = public("sentiment")
    sample = pool[pool["group"].isin(GROUPS)].groupby("group").sample(ROWS_PER_GROUP, random_state=0)
    return sample[["id", "group", "text", "tfidf", "truth"]].astype({"id": str}).reset_index(drop=True)


@contextmanager
def serving(gguf):
    """The URL of a server on loopback, with one thread."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["nice", "-n", "15", "llama-server", "--model", gguf, "--host", "127.0.0.1", "--port", str(port)]
    command += ["--threads", "1", "--parallel", "1", "--ctx-size", "1024", "--cache-ram", "0"]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    with subprocess.Popen(command, env=one_thread, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_ready(port):
                if server.poll() is not None:
                    raise SystemExit(f"llama-server could not serve {gguf}.")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()
            before = os.times().children_user
            server.wait()
            print(f"The server used {os.times().children_user - before:.0f} CPU seconds.")


def is_ready(port):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except ConnectionError:
            return False


def judge_for_real(url, pool, folder):
    """The command judges one audit. The other rows are then asked too, so that other seeds can be replayed."""
    with Audit.create(folder / "real.db", pool, PLAN) as audit:
        options = ["--url", url, "--llm", LLM, "--max-tokens", "1", "--workers", "2"]
        subprocess.run([*COMMAND, "judge", audit.path, *options], check=True)
        said = {each.item.id: each.label for each in audit.answers(LLM)}
    with closing(ChatJudge(Endpoint(url), LLM, Prompt.of(PLAN, "", ()), max_tokens=1)) as ask:
        for id, text in zip(pool["id"], pool["text"], strict=True):
            if id not in said:
                said[id], _ = read_reply(ask(Item(id, {"text": text}, QUESTION, id)), ())
    return pd.Series(said, dtype="Int64", name="judge").rename_axis("id")


def show_errors(pool):
    told = pool.dropna(subset="judge")
    wrong = told["judge"] != told["truth"]
    by_group = ", ".join(f"{group} {share:.1%}" for group, share in wrong.groupby(told["group"]).mean().items())
    print(f"Of {len(pool):,} replies, {len(told):,} were plain answers, and {told['judge'].mean():.1%} of those yes.")
    print(f"Wrong: {wrong.mean():.1%} ({by_group}). The truth is yes for {pool['truth'].mean():.1%}.")


def show_one_audit(pool, folder):
    """On real files. The recorded judge gets the rows that the live one did, as the seed is the same."""
    said = {id: None if pd.isna(label) else bool(label) for id, label in zip(pool["id"], pool["judge"], strict=True)}
    print(f"\nSeed {PLAN.seed}. The true TPR gap is {signed(simulate(pool, PLAN, 'truth').runs[0].gaps[0].truth)}.")
    for name in ("alone", "judged"):
        with Audit.create(folder / f"{name}.db", pool, PLAN) as audit:
            calls = audit.judge(lambda item: said[item.id], LLM) if name == "judged" else 0
            answers, status = len(label_some(audit, pool)), audit.status()
        print(f"{name}: {calls} calls, {answers} people's answers, {gap_span(status.gaps[0].bc)}")
    [errors] = [each.errors for each in status.team.annotators if each.role == "judge"]
    print(f"From {errors.checked} checks, the audit put the judge's errors at {rate_span(errors.rate)}.\n")


def show_replays(pool, runs):
    lines = []
    for metric in ("tpr", "accuracy"):
        for name, judge in (("none", None), (LLM, "judge"), ("synthetic, 5% wrong", 0.05)):
            done = simulate(pool, replace(PLAN, metric=metric), "truth", runs=runs, judge=judge)
            gaps = [run.gaps[0] for run in done.runs]
            lines.append(
                {
                    "metric": metric,
                    "judge": name,
                    "calls": np.mean([run.judge_answers for run in done.runs]),
                    "people's answers": done.mean_answers,
                    "±": np.std([run.answers for run in done.runs]) / np.sqrt(runs),
                    "held": sum(run.holds for run in done.runs),
                    "true gap": 100 * gaps[0].truth,
                    "mean low": 100 * np.mean([gap.low for gap in gaps]),
                    "mean high": 100 * np.mean([gap.high for gap in gaps]),
                }
            )
    print(f"{runs} seeds each:\n{pd.DataFrame(lines).round(1).to_string(index=False)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path, help="a CSV of the judge's answers; it is made if it is not there")
    parser.add_argument("--gguf", help="the model, from tests.benchmarks.to_gguf; llama-server must be on the PATH")
    parser.add_argument("--runs", type=int, default=20, help="seeds to replay")
    asked, pool = parser.parse_args(), sampled_pool()
    os.environ.pop(KEY_VARIABLE, None)
    with tempfile.TemporaryDirectory() as folder:
        if not asked.record.exists():
            if asked.gguf is None:
                parser.error(f"there is no {asked.record} yet, so give --gguf.")
            with serving(asked.gguf) as url:
                judge_for_real(url, pool, Path(folder)).to_csv(asked.record)
        pool = pool.merge(pd.read_csv(asked.record, dtype={"id": str}), on="id", validate="1:1")
        show_errors(pool)
        show_one_audit(pool, Path(folder))
    if asked.runs:
        show_replays(pool, asked.runs)


if __name__ == "__main__":
    main()
