"""Where a language model is served, and the secrets that must stay out of every message and file."""

import os
import re
from base64 import b64encode
from urllib.parse import parse_qsl, unquote, urlsplit

from labeler.errors import InputError

KEY_VARIABLE = "OPENAI_API_KEY"
_BAD_URL = "--url needs the server's address, such as http://localhost:8080/v1."


class Endpoint:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url.strip())
            _ = parts.port
        except ValueError:  # its message may quote a password
            raise InputError(_BAD_URL) from None
        # With a bare `/`, `?` or `#` in a password, the user's name would pass for the host.
        misread = "@" in parts.path + parts.query + parts.fragment
        if parts.scheme not in ("http", "https") or not parts.hostname or misread or not url.strip().isprintable():
            raise InputError(_BAD_URL)
        self.key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        self.name = parts.netloc.rpartition("@")[2]
        self.is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        self.base = f"{parts.scheme}://{self.name}{path}"
        self.query = dict(parse_qsl(parts.query))
        login = [unquote(parts.username or ""), unquote(parts.password or "")]
        basic = b64encode(":".join(login).encode()).decode() if any(login) else ""
        self.headers = {"Authorization": f"Basic {basic}"} if basic else {}
        secrets = filter(None, (self.key, basic, *login, *self.query.values()))
        self._secrets = sorted(secrets, key=len, reverse=True)

    def without_secrets(self, text: str) -> str:
        """A server may repeat what it was sent."""
        return re.sub("|".join(map(re.escape, self._secrets)), "***", text) if self._secrets else text
