"""An audit labeled in a real Label Studio, from the first worklist to the stop, by two synthetic annotators.

Install `label-studio` in an environment of its own, and pass the path of that command. The server starts on loopback
with a temporary database, and with its telemetry and update check off. Answers go through its web API.
"""

import json
import os
import random
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from xml.etree import ElementTree

from labeler import Audit, Plan, RowsLeased, estimate
from tests.pools import HOSTILE, synthetic_pool
from tests.worklists import with_classes

QUIET = {"COLLECT_ANALYTICS": "0", "LATEST_VERSION_CHECK": "0", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
FORMATS = {"JSON": ".json", "JSON_MIN": ".json", "CSV": ".csv", "TSV": ".tsv"}
SKIPS, SLIPS, UNTOLD = 0.05, 0.03, 0.01


@contextmanager
def server(command, folder):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--no-browser", "--internal-host", "127.0.0.1", "--port", str(port), "--data-dir", folder / "data"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)} | QUIET
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(["nice", command, "start", *options], env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 600
        while not is_listening(port):
            assert process.poll() is None and time.monotonic() < deadline, (folder / "server.log").read_text()
            time.sleep(1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Account:
    def __init__(self, url, name):
        self.url, self.cookies = url, CookieJar()
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        )
        self.send("/user/signup/")
        form = {"email": f"{name}@example.com", "password": secrets.token_hex(10)}
        self.send("/user/signup/", urllib.parse.urlencode(form), "application/x-www-form-urlencoded")

    def send(self, path, body=None, kind="application/json"):
        token = next((cookie.value for cookie in self.cookies if cookie.name == "csrftoken"), "")
        request = urllib.request.Request(
            self.url + path, body and body.encode(), {"Content-Type": kind, "X-CSRFToken": token}
        )
        try:
            with self.opener.open(request, timeout=120) as response:
                return response.read()
        except urllib.error.HTTPError as error:
            raise RuntimeError(f"{path}: {error.code} {error.read()[:1000]}") from None

    def api(self, path, body=None):
        return json.loads(self.send(f"/api/{path}", body and json.dumps(body)))


def answer(account, task, truth, choices, coin):
    """Returns whether it was answered, and not skipped."""
    if coin.random() < SKIPS:
        account.api(f"tasks/{task}/annotations/", {"result": [], "was_cancelled": True})
        return False
    said = coin.choice([each for each in choices[:-1] if each != truth]) if coin.random() < SLIPS else truth
    value = {"choices": [choices[-1] if coin.random() < UNTOLD else said]}
    result = [{"from_name": "label", "to_name": "text", "type": "choices", "value": value}]
    account.api(f"tasks/{task}/annotations/", {"result": result})
    return True


def round_trip(team, folder, pool, plan, truth):
    """One project takes every worklist, and is exported whole after each round."""
    lead, project, coin, given, skips = next(iter(team.values())), None, random.Random(0), 0, 0
    folder.mkdir()
    with Audit.create(folder / "audit.db", pool, plan, guidelines="Mind <b>tags</b> & $signs.") as audit:
        for round_number in range(30):
            if audit.progress().stop_reason:
                break
            for name, account in team.items():
                tasks = folder / f"{name}-{round_number}.json"
                try:
                    audit.worklist(tasks, name, 25)
                except RowsLeased:
                    continue
                config = tasks.with_suffix(".xml").read_text()
                choices = [choice.get("value") for choice in ElementTree.fromstring(config).iter("Choice")]
                project = project or lead.api("projects/", {"title": folder.name, "label_config": config})["id"]
                listed = json.loads(tasks.read_text())
                numbers = lead.api(f"projects/{project}/import?return_task_ids=true", listed)["task_ids"]
                for number, task in zip(numbers, listed, strict=True):
                    answered = answer(account, number, truth(task["data"]["id"], choices), choices, coin)
                    given, skips = given + answered, skips + (not answered)
            taken = {kind: audit.import_labels(export(lead, project, kind, folder)) for kind in FORMATS}
            assert not any(each.new or each.put_off for kind, each in taken.items() if kind != "JSON"), taken
        status = audit.status()
    assert (status.answers, status.standard) == (given, "panel") and status.stop_reason
    assert {each.name for each in status.team.annotators} == set(team)
    [gap], [true] = status.gaps, estimate(pool, plan, "truth").gaps
    print(
        f"{folder.name}: stopped on {status.stop_reason} after {round_number} rounds; {given} answers given and "
        f"{status.answers} imported, on {status.labels} rows; {skips} skips; "
        f"gap {gap.bc.low:+.3f} to {gap.bc.high:+.3f}, truth {true.frequentist:+.3f}"
    )


def export(account, project, kind, folder):
    path = folder / f"export{FORMATS[kind]}"
    path.write_bytes(account.send(f"/api/projects/{project}/export?exportType={kind}"))
    return path


def main(command):
    pool = synthetic_pool(1000)
    pool["text"] += " " + HOSTILE
    classes = with_classes(pool, ["x", "none", "$5 & <up>"])
    shared = {"score": "score", "group": "group", "id": "id", "show": "text", "seed": 0}
    yes, real = pool.set_index("id")["truth"], classes.set_index("id")["truth"]
    with tempfile.TemporaryDirectory() as scratch, server(command, Path(scratch)) as url:
        team = {name: Account(url, name) for name in ("first", "second")}
        print("Label Studio", team["first"].api("version/")["release"])
        round_trip(team, Path(scratch, "yes-no"), pool, Plan(**shared, width=0.3), lambda id, words: words[1 - yes[id]])
        plan = Plan(**shared, prediction="said", width=0.3)
        round_trip(team, Path(scratch, "classes"), classes, plan, lambda id, words: real[id].replace("$", "＄"))


if __name__ == "__main__":
    main(sys.argv[1])
