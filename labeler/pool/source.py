"""Where a pool came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """What it takes to repeat the audit, beside the plan's seed."""

    pool_name: str
    pool_sha256: str
    version: str
    created_at: str | None  # ISO 8601, UTC; None without an audit file
    notes: tuple[str, ...]  # what reading the pool decided, such as merged spellings of a group
    left_out: int = 0  # rows of the file that `--leave-out` kept out of the pool
