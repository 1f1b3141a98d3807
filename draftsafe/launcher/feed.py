"""Downloads over HTTPS alone, bounded in size and in time. No error quotes an address."""

import base64
import os
import ssl
import urllib.request
from concurrent.futures import Future
from contextlib import suppress
from http.client import HTTPException
from threading import Thread
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlsplit

import truststore

from draftsafe.launcher.channel import is_https
from draftsafe.launcher.errors import UpdateError

LATER = "Nothing was installed. Try again later."


def download(url: str, what: str, most_bytes: int, seconds: float) -> bytes:
    """`what` names the file in errors."""
    result: Future[bytes] = Future()

    def work() -> None:
        try:
            result.set_result(_download(url, what, most_bytes, seconds))
        except Exception as error:
            result.set_exception(error)

    # In a thread, because a socket's timeout starts again with each byte, in the headers too.
    Thread(target=work, daemon=True).start()
    try:
        return result.result(seconds)
    except HTTPError as error:
        message = f"The feed answered HTTP {error.code} for the {what}. {LATER}"
        raise UpdateError("http_error", message) from None
    except (OSError, HTTPException, ValueError) as error:
        raise _explain(error.reason if isinstance(error, URLError) else error, what) from None


def _explain(cause: object, what: str) -> UpdateError:
    if isinstance(cause, TimeoutError):
        return UpdateError("too_slow", f"The {what} took too long to arrive. {LATER}")
    if isinstance(cause, ssl.SSLCertVerificationError):
        return UpdateError(
            "bad_certificate",
            "The feed's certificate is not trusted. Behind a company proxy, set SSL_CERT_FILE.",
        )
    if isinstance(cause, ValueError):
        return UpdateError("bad_address", f"The {what}'s address is not a valid URL. Correct it.")
    return UpdateError("unreachable", f"The feed could not be reached for the {what}. {LATER}")


def _download(url: str, what: str, most_bytes: int, seconds: float) -> bytes:
    opener = urllib.request.build_opener(
        urllib.request.HTTPSHandler(context=_roots()), _HttpsRedirects()
    )
    with opener.open(_request(url), timeout=seconds) as response:
        data: bytes = response.read(most_bytes + 1)
        if len(data) > most_bytes:
            message = f"The {what} is larger than the {most_bytes:,} bytes it may have. {LATER}"
            raise UpdateError("too_large", message)
        if response.length:
            raise UpdateError("unreachable", f"The download of the {what} broke off. {LATER}")
    return data


def _request(url: str) -> urllib.request.Request:
    _require_https(url)
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    path, query = (quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in (parts.path, parts.query))
    address = parts._replace(netloc=host, path=path, query=query).geturl()
    request = urllib.request.Request(address, headers={"User-Agent": "draftsafe"})
    if login:
        secret = base64.b64encode(unquote(login).encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {secret}")
    return request


def _require_https(url: str) -> None:
    if not is_https(url):
        raise UpdateError("not_https", f"The feed pointed to an address without HTTPS. {LATER}")


class _HttpsRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> urllib.request.Request | None:
        _, response, *_, url = arguments
        response.close()  # Or urllib would read a redirect's body, however long.
        _require_https(url)
        return super().redirect_request(*arguments)


def _roots() -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if extra := os.environ.get("SSL_CERT_FILE"):
        # OpenSSL would take the variable in place of the system's file, not beside it.
        for path in (extra, ssl.get_default_verify_paths().openssl_cafile):
            with suppress(OSError):
                context.load_verify_locations(path)
    return context
