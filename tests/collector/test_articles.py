"""Full text, and the guard on links found in content. Nothing here opens a connection."""

import functools

import httpx
import pytest

from signalforge_collector import service
from signalforge_collector.web.client import Web
from signalforge_collector.web.guard import PrivateAddressError
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.config.collector import CollectorSettings
from tests.support.watching import Watch

PUBLIC = "93.184.216.34"
ARTICLE = "The ferry Skarv struck the pier at Port Ansel, and the harbour stayed shut all day. " * 8


def web_with(answer, **addresses):
    async def resolver(host):
        return addresses.get(host.partition(".")[0], [PUBLIC])

    def respond(request):
        given = answer(request)
        return httpx.Response(
            given.status_code, headers=given.headers, stream=httpx.ByteStream(given.content)
        )

    return Web(CollectorSettings(), transport=httpx.MockTransport(respond), resolver=resolver)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.7.7",
        "100.64.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
    ],
)
@pytest.mark.parametrize("way", ["literal", "dns", "redirect"])
async def test_a_found_link_never_reaches_a_private_address(address, way):
    asked = []

    def answer(request):
        asked.append(request.url.host)
        return httpx.Response(302, headers={"location": "http://inner.example/"})

    literal = f"[{address}]" if ":" in address else address
    host = {"literal": literal, "dns": "inner.example", "redirect": "paper.example"}[way]
    with pytest.raises(PrivateAddressError):
        await web_with(answer, inner=[PUBLIC, address]).request(
            f"http://{host}/", found_in_content=True
        )
    assert asked == [PUBLIC] * (way == "redirect")


async def test_an_address_that_the_user_gave_may_be_local():
    web = web_with(lambda request: httpx.Response(200, text="Here"), inner=["10.0.0.1"])
    assert (await web.request("http://inner.example/")).body == b"Here"


@pytest.mark.parametrize(
    ("page", "kept"),
    [
        (ARTICLE, True),
        ("Just a moment. We are checking your browser, so please enable JavaScript. " * 5, False),
        ("This website uses cookies. Accept all cookies or open the cookie settings. " * 5, False),
    ],
    ids=["article", "bot wall", "cookie notice"],
)
async def test_a_teaser_gets_its_article_beside_the_summary(pipeline, server, page, kept):
    def answer(request):
        if request.url.path == "/feed":
            entry = {"title": "Ferry strikes pier", "link": "/ferry", "description": "A bad day…"}
            return httpx.Response(200, text=rss([entry]))
        return httpx.Response(
            200, html=f"<html><body><article><p>{page}</p></article></body></html>"
        )

    watch = Watch(pipeline, server)
    watch.sources({"url": "https://paper.example/feed"}, full_text=True)
    wire = functools.partial(service.wire, web=web_with(answer))
    async with pipeline.running("collector", collector=wire):
        await watch.round()
    (item,) = await watch.items()
    assert item["text"] == "A bad day…"
    assert (item["body"] or "") == (page.strip() if kept else "")
