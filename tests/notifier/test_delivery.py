"""Briefs and notices, to a real SMTP server and to stand-ins."""

import base64
import datetime
import email
import email.policy
import hmac
import json
import re
import socket

import pytest
from aiosmtpd.controller import Controller

from signalforge import correcting
from signalforge_curator import service as curator
from signalforge_lab.stand_ins.loopback import Answer, in_turn
from signalforge_lab.stand_ins.news import rss
from signalforge_notifier import deliveries, service
from signalforge_shared.config import loading
from signalforge_shared.feedback_links import Signer
from tests.support.backend import eventually
from tests.support.pipeline import filler_stories

HOSTILE = "Ferry <b>sold</b> @everyone <!channel> [here](x) Bcc: nobody"


class Mailbox:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.received, self.refusals = [], []
        self.toml = (
            f'[[notify]]\nkind = "email"\nhost = "127.0.0.1"\nport = {self.port}\n'
            'security = "none"\nsender = "brief@home.example"\nto = ["me@home.example"]\n'
        )

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            return self.refusals.pop()
        self.received.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        return "250 OK"


@pytest.fixture
def mailbox():
    box = Mailbox()
    controller = Controller(box, hostname="127.0.0.1", port=box.port)
    controller.start()
    yield box
    controller.stop()


@pytest.fixture
def publish(services, server, monkeypatch):
    """Publishes today's brief, with these targets."""
    monkeypatch.setattr(deliveries, "GAP_SECONDS", 0)
    for name in ("SLACK_WEBHOOK_URL", "DISCORD_WEBHOOK_URL"):
        monkeypatch.setenv(name, f"{server.url}/hook")
    for name in ("TELEGRAM_BOT_TOKEN", "NTFY_TOPIC", "WEBHOOK_SECRET"):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("APPRISE_URL", f"json://127.0.0.1:{server.port}/hook")

    async def publish(targets, title=HOSTILE):
        stories = [
            {"title": f"{each['title']} {'wharf' * n}", "url": f"{each['url']}/{'path' * 60}"}
            for n, each in enumerate(filler_stories(1, 10))
        ]
        items = [each | {"id": each["url"]} for each in stories]
        items.append({"id": "h", "title": title.replace("<", "&lt;"), "url": "https://h.example/"})
        server.routes["/feed"] = {"version": "https://jsonfeed.org/version/1.1", "items": items}
        services.configure(f'full_text = false\n[[sources]]\nurl = "{server.url}/feed"\n{targets}')
        await services.collect()
        return await services.close()

    return publish


def notifier(services):
    return services.backend.running("notifier", service.wire)


async def settled(services, condition="bool_and(state <> 'pending')"):
    await eventually(lambda: services.admin.fetchval(f"SELECT {condition} FROM deliveries"))


def posts(server):
    return [request for request in server.requests if request.method == "POST"]


async def test_email_comes_once_after_a_refusal_and_a_restart(services, publish, mailbox):
    mailbox.refusals = ["451 Try later"]
    brief = await publish(mailbox.toml)
    async with notifier(services):
        await settled(services, "bool_or(attempts = 1)")
    for _ in range(2):
        async with notifier(services):
            await settled(services)
    (mail,) = mailbox.received
    html, text = (mail.get_body([kind]).get_content() for kind in ("html", "plain"))
    assert all(
        story.title.raw[:8] in html and story.title.raw[:8] in text for story in brief.stories
    )
    assert "<b>sold" not in html and "Bcc" not in mail


@pytest.mark.parametrize(
    ("kind", "field", "limit", "live"),
    [
        ("slack", "text", 4000, "<!channel>"),
        ("discord", "content", 2000, "[here](x)"),
        ("telegram", "text", 8000, "<b>sold"),
        ("ntfy", "message", 4096, "<a "),
    ],
)
async def test_chat_parts_come_once_and_in_order_through_throttling_and_an_outage(
    services, server, publish, kind, field, limit, live
):
    throttled = Answer({"retry_after": 0.1}, 429)
    server.routes["*"] = in_turn(throttled, Answer(status=503, headers={"retry-after": "0.1"}), {})
    address = f'base_url = "{server.url}"\n' * (kind in ("telegram", "ntfy"))
    brief = await publish(
        f'[[notify]]\nkind = "{kind}"\n{address}' + "chat_id = 1" * (kind == "telegram")
    )
    async with notifier(services):
        await settled(services)
    parts = [request.json[field] for request in posts(server)[2:]]
    whole = "\n".join(parts)
    places = [whole.rindex(story.title.raw[:5]) for story in brief.stories]
    assert places == sorted(places) and len(set(parts)) == len(parts)
    assert max(map(len, parts)) <= limit and live not in whole
    assert kind != "discord" or len(parts) > 1


async def test_the_webhook_is_signed_and_apprise_delivers(services, server, publish):
    server.routes["*"] = {}
    await publish(
        f'[[notify]]\nkind = "webhook"\nurl = "{server.url}/in"\n[[notify]]\nkind = "apprise"'
    )
    async with notifier(services):
        await settled(services, "count(DISTINCT target) = 2 AND bool_and(state = 'sent')")
    (sent,) = server.asked("/in")
    signed = "{webhook-id}.{webhook-timestamp}.".format_map(sent.headers).encode() + sent.body
    signature = base64.b64encode(hmac.digest(b"dummy", signed, "sha256")).decode()
    assert sent.headers["webhook-signature"] == f"v1,{signature}"
    assert "Zorv" in server.asked("/hook")[0].json["message"]


async def test_a_source_that_stays_down_and_a_failed_edition_send_one_notice_each(
    services, publish, mailbox
):
    await publish(mailbox.toml)
    await services.admin.execute(
        """
        UPDATE sources SET failures = 9, error = 'It is down.', last_success_at = now() - interval '30 hours';
        UPDATE editions SET state = 'failed', failure = 'No judge could write it.' WHERE state = 'published'
        """
    )
    async with notifier(services):
        await settled(services, "count(*) FILTER (WHERE state = 'sent') = 3")
    texts = "".join(mail.get_body(["plain"]).get_content() for mail in mailbox.received)
    assert (texts.count("It is down."), texts.count("No judge could write it.")) == (1, 1)


def test_notify_test_explains_a_failure_without_the_secret(home, server, mailbox):
    home.variables["SLACK_WEBHOOK_URL"] = f"{server.url}/secret-path"
    home.configure(f'{mailbox.toml}[[notify]]\nkind = "slack"')
    done = home.call("notify", "test")
    said = done.stdout + done.stderr
    assert (done.returncode, len(mailbox.received)) == (1, 1)
    assert "404" in said and "secret-path" not in said


async def test_an_email_leads_with_the_top_headline_and_has_links_to_rate_it(
    services, publish, mailbox
):
    services.backend.told = {"link_key": "key"}
    hidden = "Ferry =?utf-8?q?sold=0D=0ABcc=3A_x=40y=2Eexample?= again"
    targets = f'{mailbox.toml}[brief]\nalways = ["ferry"]\nmax_stories = 1\nnever = ["here"]'
    (story,) = (await publish(targets, hidden)).stories
    async with notifier(services):
        await settled(services)
    (mail,) = mailbox.received
    assert mail["Subject"].replace("\u2060", "").startswith(f"{hidden} | SignalForge brief")
    assert "Bcc" not in mail
    links = re.findall(r"#/feedback/(\w+)/(\w+)/([\w-]+)", mail.get_body(["html"]).get_content())
    assert [link[:2] for link in links] == [
        ("useful", story.story_id),
        ("not_useful", story.story_id),
    ]
    assert all(
        Signer("key").accepts(*link, datetime.datetime.now(datetime.UTC).date()) for link in links
    )


def webhook(server, name, **settings):
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    return f'[[notify]]\nkind = "webhook"\nname = "{name}"\nurl = "{server.url}/{name}"\n{"".join(lines)}'


async def test_a_target_takes_its_own_sections_or_only_the_week(services, server, publish):
    server.routes["*"] = {}
    today = datetime.datetime.now(datetime.UTC)
    days = [f"{today + datetime.timedelta(days=ahead):%A}" for ahead in (0, 1)]
    brief = await publish(
        '[[brief.sections]]\nname = "Ferry"\n[[brief.sections]]\nname = "Opera"\n'
        + webhook(server, "ferry", sections=["ferry"])
        + webhook(server, "opera", sections=["Opera"])
        + webhook(server, "today", daily=False, weekly=days[0])
        + webhook(server, "tomorrow", daily=False, weekly=days[1]),
        "Ferry strikes the pier at Port Ansel",
    )
    async with notifier(services):
        await settled(services, "count(*) FILTER (WHERE state = 'sent') = 2")
    sent = {request.path: request.json for request in posts(server)}
    assert sent.keys() == {"/ferry", "/today"}
    assert [story["section"] for story in sent["/ferry"]["brief"]["stories"]] == ["Ferry"]
    assert sent["/today"]["type"] == "week.published"
    assert len(sent["/today"]["brief"]["stories"]) == len(brief.stories)


async def test_an_alert_comes_once_and_after_the_quiet_hours(services, server, monkeypatch):
    monkeypatch.setenv("WEBHOOK_SECRET", "dummy")
    server.routes["*"] = {}
    now = datetime.datetime.now(datetime.UTC)
    hours = [f"{now + datetime.timedelta(hours=ahead):%H:%M}" for ahead in (-1, 1)]
    watchlist = (
        f'full_text = false\n[[sources]]\nurl = "{server.url}/feed"\n{webhook(server, "hook")}'
    )
    services.configure(f"{watchlist}[alerts]\nquiet_hours = {json.dumps(hours)}")
    async with correcting.pen(services.admin, "default") as pen:
        await pen.follow("curl", alert=True)
    news = "Curl patches critical flaw that attackers exploit to run code"
    titles = ["Ten tips for getting the most out of curl", "Wget patches critical flaw", news]
    entries = [
        {"title": title, "link": f"https://p{n}.example/a"} for n, title in enumerate(titles)
    ]

    async def alerts_after(entries):
        server.routes["/feed"] = rss(entries)
        await services.collect()
        async with services.backend.running("curator", curator.wire) as running:
            await curator.Curator(running).raise_alerts()
        return await services.admin.fetchval("SELECT count(*) FROM alerts")

    assert await alerts_after(entries) == 1
    assert await alerts_after([{"title": news, "link": "https://late.example/a"}]) == 1
    settings, pool = loading.load(services.backend.config), await services.backend.pool("notifier")
    await deliveries.attend(pool, settings.notify[0], settings)
    assert not posts(server)
    services.configure(watchlist)
    settings = loading.load(services.backend.config)
    for _ in range(2):
        await deliveries.attend(pool, settings.notify[0], settings)
    assert [request.json["report"]["title"] for request in posts(server)] == [news]
