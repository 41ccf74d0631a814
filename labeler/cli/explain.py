from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, json_option


@click.command(epilog=example("explain audit.db", "explain audit.db --by region"))
@audit_argument
@click.option("--by", metavar="COL", help="Slice by this column. Default: search for where errors gather.")
@click.option("--model", metavar="NAME", help="Default: the latest.")
@json_option
def explain(audit: Path, by: str | None, model: str | None, as_json: bool) -> None:
    """Say where the gap lies, and what to do."""
    from labeler.audit import Audit
    from labeler.cli.output import say, show, show_json
    from labeler.display import explained

    with Audit.open(audit) as opened:
        found = opened.explain(by, model=model)
    if as_json:
        show_json(found.to_dict())
        return
    say(*explained.summary(found))
    if found.by:
        say("")
        show(explained.slice_rates(found.by), *explained.slice_gaps(found.by))
    for finding in found.search.findings if found.search else ():
        sliced = finding.breakdown
        say("")
        show(explained.slice_rates(sliced), *explained.slice_gaps(sliced))
        say(*(explained.split_sentence(sliced, split) for split in sliced.splits))
    if found.search:
        say("Add --by COL for the gap within each value of a column, and how much of it is a different mix of cases.")
    if found.thresholds:
        say("")
        show(explained.threshold_table(found))
        say(*explained.threshold_sentences(found, str(audit)))
    say("")
    if found.examples:
        show(explained.error_table(found))
    say(explained.error_sentence(found, str(audit)))
