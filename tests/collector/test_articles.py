"""Full text, and the guard on links found in content. Nothing here opens a connection."""

import functools

import httpx
import pytest

from signalforge_collector import articles, service
from signalforge_collector.web.client import Web
from signalforge_collector.web.guard import PrivateAddressError
from signalforge_collector.web.replies import Reply
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.config.collector import CollectorSettings
from tests.support.items import make_item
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


async def test_an_edit_replaces_the_full_text(pipeline, server):
    hurt = 40

    def answer(request):
        if request.url.path == "/feed":
            entry = {"title": f"Ferry strikes pier, {hurt} hurt", "link": "/ferry"}
            return httpx.Response(200, text=rss([entry]))
        return httpx.Response(200, html=as_page(ARTICLE, f"In all, {hurt} people were hurt."))

    watch = Watch(pipeline, server)
    watch.sources({"url": "https://paper.example/feed"}, full_text=True)
    wire = functools.partial(service.wire, web=web_with(answer))
    async with pipeline.running("collector", collector=wire):
        await watch.round()
        hurt = 14
        await watch.round()
        await watch.round()
    rows = await pipeline.admin.fetch("SELECT title, body FROM item_versions ORDER BY version")
    assert [("40" in title, "40" in body, "14" in body) for title, body in rows] == [
        (True, False, False),
        (True, True, False),
        (False, False, False),
        (False, False, True),
    ]


def as_page(*paragraphs):
    article = "".join(f"<p>{each}</p>" for each in paragraphs)
    return f"<html><body><article>{article}</article></body></html>"


def extracted(title, *paragraphs, teaser=""):
    page = Reply(200, httpx.Headers(), as_page(*paragraphs).encode(), "")
    text = articles.extract(page, make_item(title, teaser))
    return text and text.raw


# A title, a paragraph of its article, and a paragraph of a wall.
LANGUAGES = {
    "fr": (
        "Un ferry heurte la jetée dans le port pour la deuxième fois",
        "Le ferry Skarv a heurté lundi la jetée, et le port est resté fermé toute la journée. ",
        "La suite est réservée aux abonnés. Abonnez-vous pour lire dans notre application. ",
    ),
    "ru": (
        "Паром врезался в причал после шторма",
        "В понедельник капитан парома не удержал судно у причала, и порт закрыли на весь день. ",
        "Этот материал доступен только после оформления подписки. Войдите в свою учётную запись. ",
    ),
    "ja": (
        "フェリーが桟橋に衝突しました",
        "月曜日の朝、フェリーが港の桟橋に衝突し、港は終日閉鎖されました。けが人はいませんでした。",
        "この記事は有料会員限定となりました。続きをお読みいただくには、会員登録をお願いします。",
    ),
    "zh": (
        "渡輪撞上碼頭 港口全日封閉",
        "一艘渡輪週一上午撞上安塞爾港的碼頭，港務局隨即宣布封閉航道，所幸沒有任何人受傷。",
        "本文為訂戶限定內容，立即訂閱即可全日暢讀所有深度報導，並且可以隨時取消您的方案。",
    ),
}


@pytest.mark.parametrize(("title", "news", "wall"), LANGUAGES.values(), ids=LANGUAGES)
def test_a_wall_is_told_from_an_article_in_any_language(title, news, wall):
    assert extracted(title, news * 6) == (news * 6).strip()
    assert extracted(title, wall * 6) is None
    assert extracted(title, title, news, wall * 6, teaser=news) is None
    assert extracted(title, f"“{title}” {wall * 6}") is None
    assert extracted(title, news * 6, wall) == (news * 6).strip()


@pytest.mark.parametrize(
    "offer",
    [
        "Read on for $2.95 a week, and cancel whenever you like.",
        "This story is for members only. Join today and get unlimited access…",
        "Already a member? Sign in to keep reading.",
        "Subscribe to keep reading about the ferry and the pier…",
        "You have reached your limit of free articles.",
        "To see the rest, please create a free account to continue.",
        "Lesen Sie weiter mit einem Abonnement.",
    ],
)
def test_an_articles_opening_is_kept_without_the_paywall_after_it(offer):
    title, perks = "Ferry strikes pier", "Members also receive the weekend edition."
    assert extracted(title, ARTICLE, offer, perks) == ARTICLE.strip()
    assert extracted(title, ARTICLE + offer) == ARTICLE.strip()
    assert extracted(title, ARTICLE * 5, offer) == (ARTICLE * 5).strip()


@pytest.mark.parametrize(
    "ending",
    [
        "The standard plan goes to $17.99 a month.",
        "The company now has 300 million subscribers.",
        "If you subscribe to the standard plan, you will pay $17.99.",
        "Subscribers can access this feature for the rest of this year.",
        "Members of the board had no time to read the plan.",
        "The banner says: “Prices are going up. Subscribe today.”",
        "Sie hat jetzt 300 Millionen Abonnenten.",
        "該公司目前共有三億訂戶。",
    ],
)
def test_news_of_prices_and_subscribers_is_no_wall(ending):
    news = "Orbix will raise its prices in March, the streaming company said on Tuesday. " * 4
    assert extracted("Orbix raises prices in March", news, ending) == f"{news.strip()}\n{ending}"


def test_what_follows_an_opening_that_trails_off_is_no_article():
    opening = f"{ARTICLE}The ferry left the pier at …"
    offer = "Lue koko juttu tilaajana. Voit perua tilauksen milloin tahansa."
    assert extracted("Ferry strikes pier", opening, offer) == opening


def test_an_article_may_be_about_cookies():
    news = "The regulator fined Orbix because its cookie banner hid the button that refuses. " * 4
    assert extracted("Orbix fined over cookie banner", news) == news.strip()


def test_an_article_loses_its_annotations():
    noted = ARTICLE.replace("day.", 'day.<sup><a href="#n">1</a></sup>')
    assert extracted("Ferry strikes pier", noted) == ARTICLE.strip()
