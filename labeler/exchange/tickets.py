"""A ticket names a row in a way that no spreadsheet changes, as it does the id 007, and the worklist that it was on.

The worklist tells a row that was asked again from a file that is imported again. All its tickets end alike, so none
gives a check away.
"""

import re
import zlib
from typing import NamedTuple

from labeler.labeling.names import NEUTRAL_NAME, neutral_name, row_named
from labeler.labeling.state import State
from store import Lease

# Worklists of format 1 audits may still be out, with the row's name alone, or with its number and a checksum.
_NAMED = rf"({NEUTRAL_NAME})(?:-([0-9]{{1,12}})-([0-9a-f]{{8}}))?"
_NUMBERED = r"row(\d{1,9})-"
TICKET = f"{_NAMED}|{_NUMBERED}.*"


class Ticket(NamedTuple):
    row: int  # −1 if it names none
    since: int = 0  # the number of the last event before the worklist was written
    worklist: str = ""  # its mark, where that is known


def mark_of(lease: Lease) -> str:
    """The same for all the leases of one worklist, until they are released."""
    return f"{zlib.crc32(f'{lease.expires!r} {lease.who}'.encode()):08x}"


def ticket(state: State, lease: Lease) -> str:
    return f"{neutral_name(state.source, lease.row)}-{state.ledger.last_number}-{mark_of(lease)}"


def redeem(state: State, text: str) -> Ticket:
    text, source = text.strip().lower(), state.source
    if named := re.fullmatch(_NAMED, text):
        row = row_named(source, named[1])
        # An audit that was put back from a backup has fewer events than the ticket counts.
        since = int(named[2] or 0) if int(named[2] or 0) <= state.ledger.last_number else 0
        return Ticket(row if row < state.desk.rows else -1, since, named[3] or "")
    if number := re.match(_NUMBERED, text):
        checksum = zlib.crc32(f"{source.created_at} {source.pool_sha256} {number[1]}".encode())
        return Ticket(int(number[1]) if text == f"{number[0]}{checksum:08x}" else -1)
    return Ticket(-1)
