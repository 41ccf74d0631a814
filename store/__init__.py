"""The audit file: one SQLite database. All SQL is here, and `docs/audit-file.md` describes the format."""

from store.errors import StoreError, Unreadable, Unwritable
from store.events import Event, Kind, timestamp
from store.file import AuditFile
from store.leases import Lease
from store.picks import Draw, Handout
from store.results import Signed, SignedGap

__all__ = [
    "AuditFile",
    "Draw",
    "Event",
    "Handout",
    "Kind",
    "Lease",
    "Signed",
    "SignedGap",
    "StoreError",
    "Unreadable",
    "Unwritable",
    "timestamp",
]
