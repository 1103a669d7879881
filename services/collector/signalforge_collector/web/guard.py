"""Keeps links that were found in content away from private and local addresses."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import Awaitable, Callable

import httpx

from signalforge_collector.failures import SourceError

Resolver = Callable[[str], Awaitable[list[str]]]

# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, compatible and NAT64.
_EMBEDDING = [ipaddress.IPv6Network(net) for net in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]
# A name without a dot, or with an ending that the public DNS does not have.
_LOCAL_NAME = re.compile(r"(?:^[^.]*|\.(?:localhost|local|internal|lan|corp|home|home\.arpa))\.?$")


class PrivateAddressError(SourceError):
    def __init__(self) -> None:
        super().__init__("The link leads to a private or local address, so it was not followed.")


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


async def public_addresses(host: str, resolver: Resolver) -> list[str]:
    """The host's addresses, if every one of them is public."""
    try:
        found = [str(ipaddress.ip_address(host))]
    except ValueError:
        found = await resolver(host)
    if not found or not all(map(_is_public, found)):
        raise PrivateAddressError
    return found


async def is_local(host: str, resolver: Resolver) -> bool:
    try:
        await public_addresses(host, resolver)
    except PrivateAddressError:
        return True
    except OSError:  # only a proxy can resolve it, so its name is all there is to judge by
        return bool(_LOCAL_NAME.search(host))
    return False


async def pin(request: httpx.Request, resolver: Resolver) -> None:
    """Aim the request at the address that was checked, so that a second lookup cannot differ."""
    host = request.url.raw_host.decode()
    found = await public_addresses(host, resolver)
    request.extensions["sni_hostname"] = host
    request.url = request.url.copy_with(host=min(found, key=lambda address: ":" in address))


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _EMBEDDING):
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address.is_site_local:
            return False
        else:
            address = address.sixtofour or address
    return address.is_global and not address.is_multicast
