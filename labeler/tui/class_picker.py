"""The classes under the question: a digit for each of a few, and type-ahead for many."""

import unicodedata
from collections.abc import Sequence
from string import digits

from textual.content import Content
from textual.events import Key
from textual.widgets import Static

from labeler.printable import one_line

# So many matches are in view at once.
_PAGE = 6
_LONGEST_TYPED = 60


def class_keys(classes: Sequence[str]) -> dict[str, str]:
    """By digit; none if they are too many. A class that is named by a digit has that one."""
    own = {name: name for name in classes if len(name) == 1 and name in digits}
    free, others = [key for key in digits[1:] if key not in own], [name for name in classes if name not in own]
    return {} if len(others) > len(free) else dict(sorted((own | dict(zip(free, others, strict=False))).items()))


def _plain(text: str) -> str:
    """Without case and accents, and with spaces between the words."""
    letters = (each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    return " ".join("".join(" " if each in "_-/" else each for each in letters).split())


class TypeAhead:
    def __init__(self, classes: Sequence[str]) -> None:
        self._plain = {name: _plain(name) for name in classes}

    def matches(self, typed: str) -> list[str]:
        """The classes that hold every typed word: the very name, then names and words that start so, then the rest."""
        wanted = _plain(typed)

        def rank(name: str) -> tuple[bool, ...]:
            plain = self._plain[name]
            starts_words = all(f" {word}" in f" {plain}" for word in wanted.split())
            return name.casefold() != typed.casefold(), plain != wanted, not plain.startswith(wanted), not starts_words

        found = (name for name, plain in self._plain.items() if all(word in plain for word in wanted.split()))
        return sorted(found, key=rank)


class ClassPicker(Static):
    def __init__(self, classes: Sequence[str]) -> None:
        super().__init__(markup=False)
        self.keys = class_keys(classes)
        self.is_typed = bool(classes) and not self.keys
        self._type_ahead, self._has_classes = TypeAhead(classes), bool(classes)
        self._typed, self._matches = "", list(classes)
        self._at: int | None = None  # nothing is chosen until a key is pressed, so Enter alone answers nothing
        self.set_class(self.is_typed, "typed")
        self.display = False

    def picked(self, key: str) -> str | None:
        """The class that a digit or Enter stands for."""
        if key == "enter":
            return None if self._at is None else self._matches[self._at]
        return self.keys.get(key)

    def start(self, has_row: bool) -> None:
        self.display = has_row and self._has_classes
        if self.display:
            self._type("")

    def wants(self, event: Key) -> bool:
        if not (self.is_typed and self.display):
            return False
        if event.is_printable:
            return bool(self._typed) or event.key not in ("question_mark", "space")
        return event.key in ("backspace", "left", "right") or (event.key == "escape" and self._is_started)

    @property
    def _is_started(self) -> bool:
        return bool(self._typed) or self._at is not None

    def take(self, event: Key) -> None:
        if event.is_printable:
            self._type((self._typed + (event.character or ""))[:_LONGEST_TYPED])
        elif event.key in ("backspace", "escape"):
            self._type(self._typed[:-1] if event.key == "backspace" else "")
        elif self._matches:
            step = 1 if event.key == "right" else -1
            self._at = (min(step, 0) if self._at is None else self._at + step) % len(self._matches)
            self._draw()

    def _type(self, typed: str) -> None:
        self._typed, self._matches = typed, self._type_ahead.matches(typed)
        self._at = 0 if typed and self._matches else None
        self._draw()

    def _draw(self) -> None:
        content = self._matches_shown() if self.is_typed else self._keys_shown()
        if not (isinstance(self.content, Content) and self.content.is_same(content)):
            self.update(content, layout=not self.is_typed)

    def _keys_shown(self) -> Content:
        return Content("   ").join(
            Content.assemble((key, "bold $text-accent"), _unbroken(f" {one_line(name)}"))
            for key, name in self.keys.items()
        )

    def _matches_shown(self) -> Content:
        if not self._is_started:
            advice = f"Type to find one of {len(self._matches):,} classes; ? lists them"
        else:
            advice = (
                f"{len(self._matches):,} found; ← → choose, Enter answers" if self._matches else "No class has that"
            )
        first = self._at or 0  # the chosen one leads, so that it is in view however long the names are
        names = [_unbroken(one_line(name, 70)) for name in self._matches[first : first + _PAGE]]
        shown = [
            Content.styled(f"▸{name}", "bold reverse") if at == 0 and self._at is not None else Content(name)
            for at, name in enumerate(names)
        ]
        typed = Content.assemble((f"> {self._typed}▏", "bold"), ("  " + advice, "dim"))
        return Content("\n").join([typed, Content(" · ").join(shown)])


def _unbroken(text: str) -> str:
    return text.replace(" ", "\u00a0")
