from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, json_option


@click.command(epilog=example("log audit.db"))
@audit_argument
@json_option
def log(audit: Path, as_json: bool) -> None:
    """List every label, change and amendment, with who and when."""
    from labeler.audit import Audit
    from labeler.cli.output import show_json
    from labeler.printable import one_line

    with Audit.open(audit) as opened:
        events = opened.log().to_dict("records")
    if as_json:
        show_json(events)
        return
    for event in events:
        row = f"row {event['id']}: " if event["id"] else ""
        note = f" ({event['note']})" if event["note"] else ""
        what = row + event["what"] + note
        print(f"{event['number']:>6}  {event['at']}  {one_line(event['who']):<12}  {one_line(what, 2000)}")
    if not events:
        print("Nothing has happened in this audit yet.")
