from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labeler.cli.options import audit_argument, example

if TYPE_CHECKING:
    from labeler.audit import Audit

_COUNT = click.IntRange(min=1)


@click.command(epilog=example("judge audit.db --url http://localhost:8080/v1 --llm my-model"))
@audit_argument
@click.option("--url", required=True, metavar="URL", help="An OpenAI-compatible server. Its key is $OPENAI_API_KEY.")
@click.option("--llm", required=True, metavar="NAME", help="The language model, as the server names it.")
@click.option("--as", "name", metavar="NAME", help="The judge's name in the audit. Default: the model's.")
@click.option("--workers", type=_COUNT, default=4, metavar="N", help="How many calls at a time. Default: 4")
@click.option("--limit", type=_COUNT, metavar="N", help="Answer at most N rows in this run.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, max=86400, min_open=True),
    default=120,
    metavar="SECONDS",
    help="For each call. Default: 120",
)
@click.option("--temperature", type=float, default=0, metavar="T", help="Some models accept only 1. Default: 0")
@click.option("--max-tokens", type=_COUNT, metavar="N", help="Cut each reply off there. Default: the server's limit.")
@click.option("--dry-run", is_flag=True, help="Show the prompt and the number of calls, and send nothing.")
def judge(
    audit: Path, url: str, llm: str, name: str | None, workers: int, limit: int | None, dry_run: bool, **settings: Any
) -> None:
    """Have a language model answer rows, for people to check."""
    from labeler.audit import Audit
    from labeler.cli.output import progress_bar, say
    from labeler.display.units import counted
    from labeler.errors import JudgeFailed
    from labeler.exchange.endpoint import Endpoint
    from labeler.exchange.prompt import Prompt
    from labeler.printable import listing

    endpoint, name, saved = Endpoint(url), name or llm, None
    with Audit.open(audit) as opened, progress_bar("Judging") as report:
        prompt = Prompt.of(opened.plan, opened.guidelines, opened.classes)

        def announce(calls: int) -> None:
            shown = listing(opened.plan.show)
            say(f"About {counted(calls, 'call')} to {llm} at {endpoint.name}, each with one row's {shown}.")

        def on_progress(done: int, expected: int) -> None:
            nonlocal saved
            if saved is None:
                announce(expected)
            saved = done
            report(done / expected)

        if dry_run:
            say(str(prompt), "")
            cost = opened.judge_cost()
            announce(min(cost, limit or cost))
            say("Nothing was sent.")
            return
        from labeler.exchange.chat import ChatJudge

        try:
            with closing(ChatJudge(endpoint, llm, prompt, **settings)) as ask:
                answered = opened.judge(
                    ask, name, llm=llm, prompt=str(prompt), workers=workers, limit=limit, on_progress=on_progress
                )
        except JudgeFailed as error:
            kept = f"\nSaved: {counted(saved, 'answer')}. The same command goes on from there." if saved else ""
            raise JudgeFailed(f"{error}{kept}") from None
        outcome = _outcome(opened, name, answered, limit)
    say(*outcome)


def _outcome(opened: "Audit", name: str, answered: int, limit: int | None) -> list[str]:
    from labeler.cli.output import command
    from labeler.display.units import counted

    progress, latest = opened.progress(), opened.answers(name, answered)
    untold = sum(each.label is None for each in latest)
    lines = [f"{name} answered {counted(answered, 'row')}." if answered else "The audit has no more rows for a judge."]
    if untold:
        lines.append(f"For {untold:,} of them it gave no plain answer, which counts as cannot tell.")
    if progress.stop_reason is not None:
        return [*lines, f"The audit has stopped. See the result: {command('status', opened.path)}"]
    if answered == limit:
        lines.append("It reached --limit. The same command goes on from there.")
    return [*lines, f"Next, people check its answers, blind, until the audit stops: {command('label', opened.path)}"]
