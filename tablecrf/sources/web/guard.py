"""Keeps a public site from steering requests to private, loopback or link-local addresses."""

import ipaddress
import socket
from collections.abc import Callable, Iterable
from typing import Any

from cachetools import LRUCache

from tablecrf.messages import Caution, Harm
from tablecrf.sources.items import PassedOver
from tablecrf.sources.web import addresses

_MAX_HOSTS = 10_000
# IPv6 addresses that stand for the IPv4 address in their last 32 bits.
_CARRYING_IPV4 = [ipaddress.ip_network(prefix) for prefix in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


def resolve(host: str) -> list[str]:
    try:
        return [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []  # Only a proxy can reach it, then.


def is_private(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return True
        if any(address in network for network in _CARRYING_IPV4):
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address.sixtofour:
            address = address.sixtofour
    return not address.is_global or address.is_multicast


class Guard:
    def __init__(
        self, resolver: Callable[[str], list[str]], named: Iterable[str] = (), *, has_proxy: bool = False
    ) -> None:
        """`named` has the URLs that the user gave."""
        self._resolver = resolver
        self._named = {addresses.host(url).removeprefix("www.") for url in named}
        self._has_proxy = has_proxy
        self._private: LRUCache[str, list[bool]] = LRUCache(_MAX_HOSTS)

    def is_public(self, url: str) -> bool:
        """True unless every address of the host is private."""
        verdicts = self._verdicts(url)
        return not verdicts or not all(verdicts)

    def check(self, url: str) -> None:
        """Refuse a request that a public site asked for, if the host has or may have a private address."""
        verdicts = self._verdicts(url)
        if any(verdicts):
            raise _refusal(url)
        # A proxy resolves the name by itself, perhaps to an address inside its own network.
        if not verdicts and self._has_proxy and addresses.host(url).removeprefix("www.") not in self._named:
            text = "refused: only the proxy can resolve this host, which you did not name and may be private"
            raise PassedOver(url, "unchecked address", Caution(Harm.LEFT_OUT, "unchecked addresses", text))

    def watch(self, url: str, from_public: bool) -> Callable[[str, dict[str, Any]], None]:
        """An httpx trace that checks the address really connected to, before anything is sent.

        A name can resolve to one address when it is checked, and to another a moment later.
        """
        host = addresses.host(url)
        is_direct = False

        def trace(event: str, details: dict[str, Any]) -> None:
            nonlocal is_direct
            if event.endswith("connect_tcp.started"):
                is_direct = details["host"] == host
            elif event.endswith("connect_tcp.complete") and is_direct:
                connection = details["return_value"]
                if not is_private(connection.get_extra_info("server_addr")[0]):
                    self._private[host] = [False]
                elif from_public:
                    connection.close()
                    raise _refusal(url)

        return trace

    def _verdicts(self, url: str) -> list[bool]:
        """For each address of the URL's host, whether it is private."""
        host = addresses.host(url)
        if host not in self._private:
            self._private[host] = [is_private(address) for address in self._resolver(host)]
        return self._private[host]


def _refusal(url: str) -> PassedOver:
    return PassedOver(
        url,
        "private address",
        Caution(Harm.LEFT_OUT, "private addresses", "refused: a public site leads to this private address"),
    )
