"""A worklist's ticket names a row of one audit in a way that no spreadsheet changes, as it does the id 007."""

import re
import zlib

from labeler.labeling.names import NEUTRAL_NAME, neutral_name, row_named
from labeler.labeling.state import State

# Worklists of format 1 audits may still be out, with tickets that hold the row's number and a checksum.
_NUMBERED = r"row(\d{1,9})-"
TICKET = f"{NEUTRAL_NAME}|{_NUMBERED}.*"


def ticket(state: State, row: int) -> str:
    return neutral_name(state.source, row)


def redeem(state: State, text: str) -> int:
    """The ticket's row, or −1."""
    text, source = text.strip().lower(), state.source
    if re.fullmatch(NEUTRAL_NAME, text):
        row = row_named(source, text)
        return row if row < state.desk.rows else -1
    if number := re.match(_NUMBERED, text):
        checksum = zlib.crc32(f"{source.created_at} {source.pool_sha256} {number[1]}".encode())
        return int(number[1]) if text == f"{number[0]}{checksum:08x}" else -1
    return -1
