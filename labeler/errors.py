"""What can go wrong for a user. Each message is one or two lines that name the cause and the remedy."""

import re


class FairlabelError(Exception):
    """The base of every error that is not a bug."""


class InputError(FairlabelError, ValueError):
    """A plan, pool, answer or path that cannot be used as given."""

    @property
    def remedies(self) -> list[str]:
        """The options that the second line offers, such as `--threshold`. Users' own text, in quotes, offers none."""
        remedy = str(self).partition("\n")[2]
        return re.findall(r"--[a-z-]+", re.sub(r"(?<!\w)'.*?'(?!\w)", "", remedy))


class AuditFileError(FairlabelError):
    """A file that is missing, is no audit, is damaged or comes from a newer release."""


class NotSaved(FairlabelError):
    """A write failed and changed nothing. It can be tried again once the cause is fixed."""


class RowsLeased(FairlabelError):
    """The audit goes on, but every row that it still needs is with someone else."""


class JudgeFailed(FairlabelError):
    """A judge cannot go on. The answers that it has given are saved."""
