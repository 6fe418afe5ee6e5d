"""Certificates and proxies. Every HTTP client is set up from here, so that all behave alike."""

import os
import ssl
from types import ModuleType
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2
from socksio import SOCKSError

from labeltui.model.errors import FailedError, UserError
from labeltui.text.catalogue import t

NETWORK_ERRORS = (httpx2.HTTPError, SOCKSError, ssl.SSLError)


def tls_context() -> ssl.SSLContext:
    """The system's certificates, or those that SSL_CERT_FILE or SSL_CERT_DIR names."""
    try:
        return httpx2.create_ssl_context()
    except OSError:
        raise UserError(
            t("SSL_CERT_FILE does not name a readable file of certificates."),
            t("Point it at a PEM file, or unset it."),
        ) from None


def require_usable_proxies() -> None:
    """Refuse an invalid proxy, without quoting its address, which may hold a password."""
    proxies = getproxies()
    for scheme in () if "*" in proxies.get("no", "").split(",") else ("https", "http", "all"):
        try:
            if address := proxies.get(scheme):
                httpx2.Proxy(address if "://" in address else f"http://{address}")
        except (ValueError, httpx2.InvalidURL):
            raise UserError(
                t("{name} names a proxy that labeltui cannot use.", name=_variable(scheme)),
                t("Write it as http://HOST:PORT or socks5://HOST:PORT, or unset it."),
            ) from None


def _variable(scheme: str) -> str:
    name = f"{scheme}_proxy"
    return name if name in os.environ else name.upper()


def proxy_variable(url: str) -> str:
    """The environment variable whose proxy carries calls to this address, or an empty string."""
    parts, proxies = urlsplit(url), getproxies()
    schemes = (scheme for scheme in (parts.scheme, "all") if proxies.get(scheme))
    return "" if proxy_bypass(parts.netloc) else next(map(_variable, schemes), "")


def proxy_wants_a_password(variable: str) -> FailedError:
    return FailedError(
        t("The proxy wants a user name and password (error 407)."),
        t("Set {name} to http://USER:PASSWORD@HOST:PORT.", name=variable or "HTTPS_PROXY"),
    )


def diagnose(
    error: BaseException, host: str, proxy: str, http: ModuleType = httpx2
) -> FailedError | None:
    """The certificate or proxy error behind a failure, if any.

    `proxy` is a variable's name. `http` made the call: httpx, or httpx2 under the openai package.
    """
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    if refusal := next((c for c in causes if isinstance(c, ssl.SSLCertVerificationError)), None):
        why = str(getattr(refusal, "verify_message", refusal)).rstrip(".")
        return FailedError(
            t("The certificate of {host} is not trusted: {cause}.", host=host, cause=why),
            t(
                "If your office inspects HTTPS or signs its own certificates, set SSL_CERT_FILE to"
                " its CA certificate (a PEM file), or add that to the system's."
            ),
        )
    if any(isinstance(c, http.ProxyError) and str(c).startswith("407") for c in causes):
        return proxy_wants_a_password(proxy)
    blocked = (http.ProxyError, http.ConnectError, http.ConnectTimeout, SOCKSError)
    if proxy and any(isinstance(cause, blocked) for cause in causes):
        return FailedError(
            t("Cannot reach {host} through the proxy in {name}.", host=host, name=proxy),
            t("Check the proxy's address and password, or list the host in NO_PROXY."),
        )
    return None
