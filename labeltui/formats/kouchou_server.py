"""A kouchou-ai server's admin API."""

import json
import os
import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx

from labeltui.formats import kouchou
from labeltui.formats.decoding import check_file_size
from labeltui.formats.json_data import Id, JsonModel, Text, items_of, parse
from labeltui.judges import network
from labeltui.model.errors import FailedError, UserError
from labeltui.model.source import Output
from labeltui.model.tree import Label, WriteBack, arm_id
from labeltui.text.catalogue import t

KEY_VARIABLE = "KOUCHOU_ADMIN_API_KEY"
_ADDRESS = re.compile(r"(.*?)(?:/admin)?/reports/([^/]+)(?:/json|/cluster-labels?)?/?")
_TIMEOUT = httpx.Timeout(60, connect=10)


class _NotFoundError(UserError):
    pass


class _Cluster(JsonModel):
    id: Id
    label: Text
    description: Text = ""


class KouchouServer:
    def __init__(self, address: str) -> None:
        origin, prefix, slug = _split(address)
        self.name = unquote(slug)
        self.url = f"{origin}{prefix}/admin/reports/{slug}"
        self._tls = network.tls_context()
        # Outside HTTPS, a proxy would see the key.
        self._may_use_proxy = origin.startswith("https:")
        if self._may_use_proxy:
            network.require_usable_proxies()
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        # The HTTP library's error would quote a key that is invalid in a header.
        if not (self._key and self._key.isascii() and self._key.isprintable()):
            raise UserError(
                t("Reading {url} needs the server's admin key.", url=self.url),
                t("Put it in the environment variable {name}.", name=KEY_VARIABLE),
            )

    def labels(self) -> dict[str, Label]:
        """The CSV file's labels, by cluster id. The next report is built from them."""
        rows = items_of(_Cluster, self._ask("GET", "cluster-labels"), "clusters", self.url)
        return {row.id: Label(row.label, row.description) for _, row in rows}

    def published_labels(self) -> dict[str, Label]:
        """The labels as of the last aggregation."""
        rows = items_of(kouchou.ClusterRow, self._ask("GET", "json"), "clusters", self.url)
        return {row.id: row.as_label() for _, row in rows}

    def send(self, cluster_id: str, label: Label) -> None:
        body = {"id": cluster_id, "label": label.text, "description": label.description}
        self._ask("PATCH", "cluster-label", body)

    def read(self) -> Output:
        output = kouchou.read(self._ask("GET", "json"), self.url, self.name, WriteBack.SERVER)
        try:
            current = self.labels()
        except _NotFoundError:
            return output
        (arm,) = output.arms
        labels = {key: current.get(arm.cluster_ids[key], old) for key, old in arm.labels.items()}
        return replace(output, arms=(replace(arm, id=arm_id(arm.tree, labels), labels=labels),))

    def _ask(self, method: str, endpoint: str, body: object = None) -> Any:
        url = f"{self.url}/{endpoint}"
        content = bytearray()
        try:
            # A redirect could carry the key elsewhere.
            with httpx.stream(
                method,
                url,
                json=body,
                headers={"x-api-key": self._key},
                timeout=_TIMEOUT,
                verify=self._tls,
                follow_redirects=False,
                trust_env=self._may_use_proxy,
            ) as response:
                _check_status(response.status_code, self.url)
                declared = response.headers.get("content-length", "")
                check_file_size(int(declared) if declared.isdecimal() else 0, url)
                for chunk in response.iter_bytes():
                    content += chunk
                    check_file_size(len(content), url)
        except (*network.NETWORK_ERRORS, httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            proxy = network.proxy_variable(url) if self._may_use_proxy else ""
            if found := network.diagnose(error, urlsplit(url).netloc, proxy, httpx):
                raise found from None
            cause = str(error).replace(self._key, "…") or type(error).__name__
            raise FailedError(
                t("No answer from {url}: {cause}", url=self.url, cause=f"{cause.rstrip('.')}."),
                t("Check the address, and that the server is running."),
            ) from None
        return parse(content.decode(json.detect_encoding(content), "replace"), url)


def _split(address: str) -> tuple[str, str, str]:
    """Origin, path prefix and slug. The error omits the address, which may hold a password."""
    try:
        parts = urlsplit(address)
        found = _ADDRESS.fullmatch(parts.path)
        if found and parts.hostname and parts.port != 0 and "@" not in parts.netloc:
            return f"{parts.scheme}://{parts.netloc}", found[1], found[2]
    except ValueError:
        pass
    raise UserError(
        t("That is not the address of a report on a kouchou-ai server."),
        t("Give it as https://HOST/admin/reports/SLUG, with no user name or password."),
    )


def _check_status(status: int, url: str) -> None:
    """Raise on an error status, without the body, which may repeat the key."""
    if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise UserError(
            t("{url} refused the admin key.", url=url),
            t("Check the environment variable {name}.", name=KEY_VARIABLE),
        )
    if status == httpx.codes.NOT_FOUND:
        raise _NotFoundError(
            t("There is no report at {url}.", url=url),
            t("Check the slug, and that this is the address of the API, not of the viewer."),
        )
    if httpx.codes.is_redirect(status):
        raise UserError(
            t("{url} redirects elsewhere, and the admin key is not sent on.", url=url),
            t("Give the final address, which may begin with https."),
        )
    if not httpx.codes.is_success(status):
        raise FailedError(
            t("{url} answered with error {status}.", url=url, status=status),
            t("Try again, or look at the server's log."),
        )
