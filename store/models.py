"""The models that were added after the first, which the plan itself names."""

from typing import Any

from store.connection import Connection, table

_COLUMNS = ("name", "score", "threshold", "prediction", "positive", "metric", "against", "width", "source")


class Models:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, model: dict[str, Any]) -> None:
        table(self._connection.db, "models").insert({column: model[column] for column in _COLUMNS})

    def named(self, name: str) -> dict[str, Any]:
        [found] = self._connection.read(f"SELECT {', '.join(_COLUMNS)} FROM models WHERE name = ?", [name])
        return dict(zip(_COLUMNS, found, strict=True))
