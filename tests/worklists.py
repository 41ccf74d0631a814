"""Synthetic annotators who work on files, and what each labeling tool would export for them."""

import json
import zipfile
from functools import partial
from itertools import count

import pandas as pd

_FILES = count()


def read(path):
    reader = partial(pd.read_excel, engine="openpyxl") if path.suffix == ".xlsx" else pd.read_csv
    return reader(path, dtype=str, keep_default_na=False)


def save(sheet, path):
    (sheet.to_excel if path.suffix == ".xlsx" else sheet.to_csv)(path, index=False)


def hand_out(audit, who, rows, suffix=".csv"):
    """A spreadsheet's table, or a tool's tasks."""
    path = audit.path.with_name(f"worklist{next(_FILES)}{suffix}")
    audit.worklist(path, who, rows)
    if suffix == ".json":
        return [task["data"] for task in json.loads(path.read_text())]
    return list(map(json.loads, path.read_text().splitlines())) if suffix == ".jsonl" else read(path)


def label_studio_export(folder, done):
    """`done` pairs each task with its answers, by account number. None is a skip."""
    numbers, tasks = count(1), []
    for number, (task, answers) in enumerate(done, 1):
        annotations = [
            {
                "id": next(numbers),
                "completed_by": account,
                "was_cancelled": said is None,
                "result": [] if said is None else [{"from_name": "label", "value": {"choices": [said]}}],
            }
            for account, said in answers.items()
        ]
        tasks.append({"id": number, "annotations": annotations, "predictions": [], "data": task})
    (folder / "export.json").write_text(json.dumps(tasks))
    return folder / "export.json"


def prodigy_export(folder, done):
    lines = [
        task
        | {"_view_id": "choice", "_annotator_id": f"audit-user {account}"}
        | ({"accept": [], "answer": "ignore"} if said is None else {"accept": [said], "answer": "accept"})
        for task, answers in done
        for account, said in answers.items()
    ]
    (folder / "export.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder / "export.jsonl"


def doccano_export(folder, done):
    """Every member's file has every task, and the project's admin is a member."""
    with zipfile.ZipFile(folder / "export.zip", "w") as archive:
        for account in {0, *(account for _, answers in done for account in answers)}:
            lines = [
                task | {"label": [answers[account]] if answers.get(account) else [], "Comments": []}
                for task, answers in done
            ]
            archive.writestr(f"user {account}.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    return folder / "export.zip"


TOOLS = {
    "Label Studio": (".json", label_studio_export),
    "Prodigy": (".jsonl", prodigy_export),
    "doccano": (".jsonl", doccano_export),
}


def with_classes(pool, classes):
    """`said` is the model's class, and `truth` the real one."""
    places = pd.Series(range(len(pool)))
    names = dict(enumerate(classes))
    return pool.assign(
        said=(places % len(classes)).map(names), truth=((places + 1 - pool["truth"]) % len(classes)).map(names)
    )
