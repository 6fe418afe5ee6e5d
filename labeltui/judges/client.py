"""Talking to one OpenAI-compatible endpoint. Importing this loads the openai package."""

import asyncio
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import httpx2
import openai
from pydantic import BaseModel

from labeltui.judges import network
from labeltui.judges.endpoints import find_key, is_local, key_variable, provider, without_key
from labeltui.judges.failures import CallError, Remedy, from_response
from labeltui.judges.reply import Reply
from labeltui.model.judge import ModelConfig
from labeltui.text.catalogue import t

_CONNECT_SECONDS = 10
_LONGEST_REPLY = 2_000_000
_ANTHROPIC_VERSION = "2023-06-01"


class ListedModel(NamedTuple):
    id: str
    window: int | None


class _Meta(BaseModel):
    n_ctx: int | None = None


class _Model(BaseModel):
    id: str
    meta: _Meta | None = None
    max_model_len: int | None = None


class _Models(BaseModel):
    data: list[_Model] | None


class Client:
    """Makes each call once. The caller retries, since it knows the other running calls."""

    def __init__(self, llm: ModelConfig, timeout: float) -> None:
        self.llm = llm
        self._timeout = timeout
        self._key = find_key(llm.base_url)
        remote = not is_local(llm.base_url)
        self._proxy = network.proxy_variable(llm.base_url) if remote else ""
        if remote:
            network.require_usable_proxies()
        self._openai = openai.AsyncOpenAI(
            base_url=llm.base_url,
            api_key=self._key or "none",
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            # The text goes to the host that the user was shown, and to no other.
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False, trust_env=remote, verify=network.tls_context()
            ),
        )
        self._headers: dict[str, str | openai.Omit] = {}
        if key_variable(llm.base_url) != "OPENAI_API_KEY":
            # The package adds headers from OPENAI_* variables, which were not set for this host.
            plain = ("accept", "content-type", "user-agent")
            names = [name for name in self._openai.default_headers if name.lower() not in plain]
            self._headers = dict.fromkeys(names, openai.omit)
        self._headers["Authorization"] = f"Bearer {self._key}" if self._key else openai.omit

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._openai.close()

    async def models(self) -> list[ListedModel]:
        # Anthropic lists its models only on its own API, which a gateway may stand in front of.
        headers = self._headers | {"anthropic-version": _ANTHROPIC_VERSION}
        path = "/models"
        if provider(self.llm.base_url) == "anthropic":
            headers |= {"x-api-key": self._key, "Authorization": openai.omit}
            path += "?limit=1000"
        with self._as_call_errors():
            options: openai.RequestOptions = {"headers": headers, "timeout": 10}
            data = await self._openai.get(path, cast_to=object, options=options)
            listed = _Models.model_validate(data).data or []
        return [
            ListedModel(m.id.removeprefix("models/"), m.meta.n_ctx if m.meta else m.max_model_len)
            for m in listed
        ]

    async def complete(self, body: Mapping[str, Any], reply: Reply) -> None:
        """Fill `reply`, which keeps what arrived even when this raises CallError."""
        try:
            with self._as_call_errors():
                async with asyncio.timeout(self._timeout) as silence:
                    await self._receive(body, reply, silence)
        finally:
            reply.text = without_key(reply.text, self._key)
            reply.refusal = without_key(reply.refusal, self._key)

    async def _receive(
        self, body: Mapping[str, Any], reply: Reply, silence: asyncio.Timeout
    ) -> None:
        # Chunks are taken as plain data: the package's own types accept anything, and slowly.
        stream = await self._openai.post(
            "/chat/completions",
            body=body,
            cast_to=object,
            options={"headers": self._headers},
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )
        async with stream:
            if re.search("json|html", stream.response.headers.get("content-type", "")):
                data = json.loads(await stream.response.aread())
                if isinstance(data, list) or (isinstance(data, dict) and data.get("error")):
                    raise self._refusal(200, json.dumps(data, ensure_ascii=False))
                reply.take(data)
                return
            async for chunk in stream:
                # Only a chunk resets the timeout: a stuck proxy can send keep-alives for ever.
                silence.reschedule(asyncio.get_running_loop().time() + self._timeout)
                reply.take(chunk)
                if len(reply.text) > _LONGEST_REPLY:
                    reply.finish = "length"
                    return

    @contextmanager
    def _as_call_errors(self) -> Iterator[None]:
        """Turn errors into CallErrors, unchained, because openai's hold the API key."""
        host = self.llm.host
        try:
            yield
        except openai.APIStatusError as error:
            response = error.response
            raise self._refusal(response.status_code, response.text, response.headers) from None
        except (openai.APIConnectionError, *network.NETWORK_ERRORS, TimeoutError) as error:
            if found := network.diagnose(error, host, self._proxy):
                raise CallError(Remedy.RECONNECT, found.message, found.hint) from None
            cause = error.__cause__ if isinstance(error, openai.APIError) else error
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                url = self.llm.base_url
                message = t("Cannot reach {host}.", host=host)
                hint = t("Check that the server is running and that {url} is its address.", url=url)
                raise CallError(Remedy.RECONNECT, message, hint) from None
            if isinstance(cause, httpx2.TimeoutException | TimeoutError):
                message = t("{host} did not answer in time.", host=host)
            else:
                message = t("The connection to {host} was lost.", host=host)
            raise CallError(Remedy.RETRY, message, may_be_billed=True) from None
        except openai.APIError as error:
            raise self._refusal(200, json.dumps(error.body, ensure_ascii=False)) from None
        except (ValueError, RecursionError):
            message = t("{host} did not answer like an OpenAI-compatible API.", host=host)
            hint = t(
                "Check the address (most end in /v1), and any proxy or sign-in page before it."
            )
            raise CallError(Remedy.RETRY, message, hint) from None

    def _refusal(
        self, status: int, body: str, headers: Mapping[str, str] | None = None
    ) -> CallError:
        if status == httpx2.codes.PROXY_AUTHENTICATION_REQUIRED:
            found = network.proxy_wants_a_password(self._proxy)
            return CallError(Remedy.STOP, found.message, found.hint)
        return from_response(self.llm, status, without_key(body, self._key), headers)
