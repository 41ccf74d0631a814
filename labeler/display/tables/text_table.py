from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class TextTable:
    title: str
    header: Sequence[str]  # empty for a list of names and values
    rows: Sequence[Sequence[str]]


def of_records(title: str, records: Sequence[Mapping[str, str]]) -> TextTable:
    """Each record has every column. One that is blank in all of them is left out."""
    header = [name for name in next(iter(records), ()) if any(record[name] for record in records)]
    return TextTable(title, header, [[record[name] for name in header] for record in records])
