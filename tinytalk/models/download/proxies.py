"""The way out to the hub, by this machine's proxy settings.

httpx reads them all when a client is made, and fails on `socks://` and on an IPv6 range, even if neither applies.
"""

from urllib.request import getproxies, proxy_bypass

import httpx
from socksio import SOCKSError

from tinytalk.models.backend import ModelError


class ProxyRouting(httpx.BaseTransport):
    """Chooses for each request, since the hub sends a download on to another host."""

    def __init__(self) -> None:
        self._by_proxy: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        proxies = getproxies()
        kind = request.url.scheme if request.url.scheme in proxies else "all"
        proxy = None if kind not in proxies or proxy_bypass(request.url.netloc.decode()) else proxies[kind]
        # The address is never shown, because it can hold a password.
        setting = f"{kind.upper()}_PROXY"
        if proxy not in self._by_proxy:
            try:
                self._by_proxy[proxy] = httpx.HTTPTransport(proxy=proxy and _spelt_for_httpx(proxy))
            except (ValueError, httpx.InvalidURL):
                raise ModelError(
                    f"{setting} is no proxy that TinyTalk can use. Write it as http://HOST:PORT or socks5://HOST:PORT."
                ) from None
        try:
            return self._by_proxy[proxy].handle_request(request)
        except (httpx.ConnectError, httpx.ProxyError, SOCKSError) as error:
            if proxy is None:
                raise
            raise httpx.ConnectError(f"the proxy in {setting} failed ({error})") from None

    def close(self) -> None:
        for transport in self._by_proxy.values():
            transport.close()


def _spelt_for_httpx(proxy: str) -> str:
    """GNOME writes socks:// for SOCKS 5."""
    scheme, _, rest = proxy.strip().rpartition("://")
    return f"{'socks5' if scheme.lower() == 'socks' else scheme or 'http'}://{rest}"
