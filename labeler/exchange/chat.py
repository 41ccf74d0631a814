"""A language model behind an OpenAI-compatible server, as a judge's function."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from labeler.errors import InputError, JudgeFailed
from labeler.exchange.endpoint import KEY_VARIABLE, Endpoint
from labeler.exchange.prompt import Prompt
from labeler.exchange.replies import CannotTell, plain_answer
from labeler.labeling.items import Item
from labeler.printable import one_line, quoted

try:
    import openai
except ImportError:
    raise InputError(
        "A language model needs the extra `judge`. In fairlabel's folder: pip install '.[judge]'"
    ) from None

# The client waits as long as `Retry-After` says, or else from half a second up to 8 s.
_RETRIES = 5
# How servers turn down one row: as too long, or by a content filter.
_REFUSALS = (400, 413, 422)
_REMEDIES = {
    404: "Check --llm, and --url, which usually ends in /v1.",
    429: "Wait, or give fewer --workers.",
}


class _Refused(JudgeFailed):
    """The fault may be the row's, or the request's."""


class ChatJudge:
    def __init__(
        self,
        endpoint: Endpoint,
        llm: str,
        prompt: Prompt,
        *,
        timeout: float = 120,
        temperature: float = 0,
        max_tokens: int | None = None,
    ) -> None:
        self._endpoint, self._prompt = endpoint, prompt
        self._request: dict[str, Any] = {"model": llm, "temperature": temperature}
        if max_tokens is not None:
            self._request["max_tokens"] = max_tokens
        self._client = openai.OpenAI(
            base_url=endpoint.base,
            api_key=endpoint.key or "none",  # the client insists on one
            default_headers=endpoint.headers,
            default_query=endpoint.query,
            timeout=timeout,
            max_retries=_RETRIES,
            # Rows go to this address alone: not where it redirects, nor off this machine through a proxy.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not endpoint.is_local),
        )

    def close(self) -> None:
        self._client.close()

    def __call__(self, item: Item) -> Any:
        """The reply's text if it is a plain answer, or else `CannotTell`."""
        try:
            text = self._reply(item.fields)
        except _Refused as refusal:
            self._reply(dict.fromkeys(item.fields, ""))  # if even an empty row is refused, the run ends here
            return CannotTell(str(refusal))
        if plain_answer(text, item.classes) is None:
            return CannotTell(f"replied {quoted(self._endpoint.without_secrets(text))}")
        return text

    def _reply(self, fields: Mapping[str, str]) -> str:
        server = f"The server at {self._endpoint.name}"
        messages: list[Any] = [
            {"role": "system", "content": self._prompt.before},
            {"role": "user", "content": self._prompt.about(fields)},
        ]
        # `from None`, because the client's own errors quote the request and the response.
        try:
            response = self._client.chat.completions.with_raw_response.create(messages=messages, **self._request)
        except openai.APITimeoutError:
            raise JudgeFailed(f"{server} did not answer in time. Raise --timeout, or give fewer --workers.") from None
        except openai.APIConnectionError as error:
            cause = one_line(self._endpoint.without_secrets(str(error.__cause__ or error)), 120)
            raise JudgeFailed(f"{server} cannot be reached ({cause}). Check --url, and that it is running.") from None
        except openai.APIStatusError as error:
            failure = _Refused if error.status_code in _REFUSALS else JudgeFailed
            raise failure(f"{server} {self._complaint(error)}") from None
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            choice = response.http_response.json()["choices"][0]
            text = (choice["message"].get("content") or "").strip()
            if not text and choice.get("finish_reason") == "length" and "max_tokens" in self._request:
                raise JudgeFailed("The model used up --max-tokens before it began to answer. Give it more.")
            return text
        raise JudgeFailed(f"{server} sent something other than a chat completion. Check --url: it usually ends in /v1.")

    def _complaint(self, error: openai.APIStatusError) -> str:
        code = error.status_code
        if code in (401, 403):  # these quote part of the key, which no search for the whole would find
            return f"refused access ({code}). Set {KEY_VARIABLE} to a key that it accepts."
        if 300 <= code < 400:
            return f"redirects elsewhere ({code}). Rows go only to --url, so give the final address."
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = one_line(self._endpoint.without_secrets(str(said or "no reason given")), 200).rstrip(".")
        return f"answered {code}: {said}. {_REMEDIES.get(code, '')}".strip()
