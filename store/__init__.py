"""The audit file: one SQLite database. All SQL is here, and `docs/audit-file.md` describes the format."""

from store.errors import StoreError, Unreadable, Unwritable
from store.events import Event, Kind, timestamp
from store.file import AuditFile
from store.leases import Lease

__all__ = ["AuditFile", "Event", "Kind", "Lease", "StoreError", "Unreadable", "Unwritable", "timestamp"]
