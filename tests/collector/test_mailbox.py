"""Reading a mail folder, on a real IMAP server."""

import datetime
import socket

import pytest

from signalforge_collector.failures import DisabledError, SourceError, UnreachableError
from signalforge_collector.newsletters import mailbox as folders
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.config.collector import CollectorSettings
from signalforge_shared.config.sources import ImapSettings
from tests.support.mail import USER, mail

THREE_DAYS_AGO = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=3)


def essay(subject, **given):
    return mail(subject, "<p>The ferries ran on time all week.</p>", **given)


def subjects(harvest):
    return [entry.title.raw for entry in harvest.entries]


@pytest.mark.parametrize("security", ["tls", "starttls", "none"])
async def test_new_mail_of_one_folder_is_read_once_and_left_unread(mailbox, harvest, security):
    folder = f"電子報 {security}"
    port = mailbox.tls_port if security == "tls" else mailbox.plain_port
    source = mailbox.source(folder, security=security, port=port)
    mailbox.deliver("INBOX", essay("Personal"))
    mailbox.deliver(folder, essay("New"))
    mailbox.deliver(folder, essay("Old"), days_ago=30)
    assert subjects(await harvest(source, oldest=THREE_DAYS_AGO)) == ["New"]
    assert subjects(await harvest(source)) == []
    mailbox.deliver(folder, essay("Newer"))
    assert subjects(await harvest(source)) == ["Newer"]
    with mailbox.client() as client:
        client.select_folder(folder, readonly=True)
        assert len(client.search("UNSEEN")) == 3


async def test_a_long_folder_is_read_in_batches_and_a_bad_mail_costs_no_other(
    mailbox, harvest, web, monkeypatch
):
    monkeypatch.setattr(folders, "_MAILS_A_BATCH", 2)
    web.limits = CollectorSettings(max_body_mb=0.01)
    picture = b"From: news@brief.example\r\nContent-Type: image/png\r\n\r\nPNG"
    stranger = essay("Spam", sender="news@notbrief.example")
    mailbox.deliver("Long", essay("1"), mail("Big", "x " * 9000), picture, stranger, essay("2"))
    found = await harvest(mailbox.source("Long", senders=["Brief.example"]))
    assert subjects(found) == ["1", "2"]
    assert found.dropped == {"too_large": 1, "empty": 1, "other_sender": 1}


async def test_a_renumbered_folder_loses_and_repeats_nothing(mailbox, watch):
    first = [essay("One"), essay("Two")]
    mailbox.deliver("Renumbered", *first)
    watch.sources(mailbox.source("Renumbered"))
    assert await watch.titles() == ["One", "Two"]
    with mailbox.client() as client:
        client.delete_folder("Renumbered")
    mailbox.deliver("Renumbered", essay("Three"), *first)
    assert await watch.titles() == ["One", "Two", "Three"]


async def test_a_digests_link_to_a_known_article_makes_no_second_item(mailbox, watch, server):
    links = {"Ferry strikes pier": "https://paper.example/1", "Fares rise": "https://sea.example/2"}
    await watch.feed(rss([{"title": "Ferry hits pier", "link": "https://paper.example/1"}]))
    digest = "".join(f'<h2><a href="{url}?utm_source=b">{t}</a></h2>' for t, url in links.items())
    mailbox.deliver("Digests", mail("Monday", digest), mail("Tuesday", digest))
    watch.sources(mailbox.source("Digests"))
    assert await watch.titles() == ["Ferry hits pier", "Fares rise"]


@pytest.mark.parametrize(
    ("variables", "given", "cause"),
    [
        ({"IMAP_PASSWORD": "wrong"}, {}, "did not accept"),
        ({"IMAP_PASSWORD": ""}, {}, "It needs IMAP_PASSWORD"),
        ({"SSL_CERT_FILE": "/dev/null"}, {}, "certificate"),
        ({}, {"folder": "Missing"}, "no such folder"),
    ],
)
async def test_a_failure_names_its_cause_and_not_the_owner(
    mailbox, harvest, monkeypatch, variables, given, cause
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SourceError, match=cause) as failure:
        await harvest(mailbox.source("INBOX") | given)
    assert USER not in str(failure.value)
    assert isinstance(failure.value, DisabledError) == ("needs" in cause)
    assert not isinstance(failure.value, UnreachableError)


@pytest.mark.parametrize("cause", ["could not be resolved", "did not answer", "Could not connect"])
def test_a_server_out_of_reach_may_be_the_fault_of_our_own_network(monkeypatch, cause):
    def no_dns(*args, **kwargs):
        raise socket.gaierror

    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if "answer" in cause:
            port.listen()
        if "resolved" in cause:
            monkeypatch.setattr(socket, "getaddrinfo", no_dns)
        source = ImapSettings(
            host="127.0.0.1", port=port.getsockname()[1], username=USER, folder="INBOX"
        )
        limits = CollectorSettings().model_copy(update={"timeout_seconds": 0.2})
        with pytest.raises(UnreachableError, match=cause):
            folders.check(source, "password", limits)
