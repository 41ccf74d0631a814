"""What annotators see in place of an id such as `neg_346`, which gives the answer away."""

import hashlib
from typing import TYPE_CHECKING

from labeler.pool.source import Source

if TYPE_CHECKING:
    import pandas as pd

# It opens with a letter, so no spreadsheet takes it for a number or a date.
NEUTRAL_NAME = "k[0-9a-f]{10}"
_MODULUS = 16**10
_STEP = 0x9E3779B97F  # odd, so it can be undone; the golden ratio of the modulus, so neighbors land far apart


def ids_may_tell(ids: "pd.Series[str]") -> bool:
    """Whether they differ in more than their digits."""
    return ids.str.replace("[0-9]+", "0", regex=True).nunique() > 1


def neutral_name(source: Source, row: int) -> str:
    """It shows neither the id nor the row's place in the pool, and differs from one audit to the next."""
    return f"k{(row * _STEP + _offset(source)) % _MODULUS:010x}"


def row_named(source: Source, name: str) -> int:
    """The inverse of `neutral_name`. Another audit's name gives a number far past the last row."""
    return (int(name[1:], 16) - _offset(source)) * pow(_STEP, -1, _MODULUS) % _MODULUS


def _offset(source: Source) -> int:
    return int.from_bytes(hashlib.blake2b(f"{source.created_at} {source.pool_sha256}".encode(), digest_size=5).digest())
