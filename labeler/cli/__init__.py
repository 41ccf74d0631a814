"""The command line. A command imports what it needs when it runs, so that `--help` stays quick."""

import os
import sys
from contextlib import suppress

import click

from labeler.cli import (
    add_model,
    amend,
    compare,
    demo,
    estimate,
    explain,
    export,
    import_,
    init,
    judge,
    label,
    log,
    process,
    release,
    report,
    review,
    simulate,
    status,
    watch,
    withdraw,
    worklist,
)
from labeler.errors import FairlabelError
from labeler.printable import printable

_SECTIONS: dict[str, list[click.Command]] = {
    "Run an audit": [
        demo.demo,
        init.init,
        label.label,
        watch.watch,
        status.status,
        explain.explain,
        report.report,
        export.export,
    ],
    "Compare models": [add_model.add_model, compare.compare],
    "Without an audit file": [
        estimate.estimate,
        simulate.simulate,
    ],
    "Lead a team": [
        review.review,
        worklist.worklist,
        import_.import_,
        judge.judge,
        release.release,
        amend.amend,
        withdraw.withdraw,
        withdraw.restore,
        log.log,
    ],
}


class _Sectioned(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(str(command.name), command.get_short_help_str(64)) for command in commands])


@click.group(
    cls=_Sectioned,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: fairlabel demo",
)
@click.version_option(package_name="fairlabel")
def cli() -> None:
    """Measure a model's fairness gap with as few human labels as possible."""


def main() -> None:
    # The matrices are tiny, and threads that spin on them only take cores from other annotators.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    process.prepare_streams()
    process.unwind_on_signals()
    try:
        _run()
    except click.UsageError as error:
        _fail(f"{error.format_message()}\nSee `{error.ctx.command_path if error.ctx else 'fairlabel'} --help`.", 2)
    except FairlabelError as error:
        _fail(str(error), 1)
    except MemoryError:
        _fail("There is not enough memory for this file. Remove the columns that are not needed, or use a sample.", 1)
    except (click.Abort, KeyboardInterrupt):
        _fail("Interrupted.", 130)
    except BrokenPipeError:  # as after `| head`, where the reader has all that it wants
        sys.exit(1)
    except OSError as error:
        _fail(f"Cannot use {error.filename or 'the output'}: {error.strerror or error}.", 1)
    finally:
        process.drop_unwritable_output()


def _run() -> None:
    try:
        sys.exit(cli.main(prog_name="fairlabel", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as asked:
        click.echo(asked.format_message())
    finally:
        sys.stdout.flush()  # here, where a failure can still be put into words


def _fail(message: str, code: int) -> None:
    with suppress(OSError):
        click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(code)
