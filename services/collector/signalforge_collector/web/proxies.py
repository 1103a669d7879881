"""Which requests go through a proxy.

httpx decides that from HTTPS_PROXY, NO_PROXY and the like, and has no public way to ask. A second
reading of those variables could differ from its own, and let an unchecked request go out directly.
"""

import httpx


def applies(client: httpx.AsyncClient, url: httpx.URL) -> bool:
    return client._transport_for_url(url) is not direct_transport(client)


def direct_transport(client: httpx.AsyncClient) -> httpx.AsyncBaseTransport:
    return client._transport
