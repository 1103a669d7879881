"""What reaches the brief, and what stays out of it."""

import json

import pytest

from signalforge import demo, replaying
from signalforge_collector import replay_file
from signalforge_curator import storage
from signalforge_curator.understanding.appraisers import TunedAppraiser
from signalforge_editor.local import drafting
from signalforge_lab.stand_ins import news
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.store import editions
from signalforge_shared.untrusted import Untrusted
from tests.support.backend import eventually
from tests.support.items import make_item, store_items
from tests.support.pipeline import WORDS_ONLY, codes, filler_stories, line, titles

QUAKE = "Earthquake strikes Veldmark coast, killing 12 people"
QUAKE_TEXT = (
    "An earthquake struck the coast of Veldmark near Tornby "
    "on Monday, killing 12 people and wrecking the harbour."
)
OTHERS = [
    "Kestrel telescope returns its first images",
    "Quillbase moves its database to a closed licence",
    "Halcyon Systems names Ines Marlow as finance chief",
    "Skarv Line orders electric ferries",
    "Fennel Institute publishes a language model",
]
A_FULL_BRIEF = [
    "Hackers exploit critical flaw in Norvik gateways",
    "EU fines Talmer $2 billion over adverts",
    "Brightloom lays off 9,000 workers",
    "Ransomware shuts hospitals in Oxmoor",
    "Supreme Court strikes down encryption ban",
    "Corvid recalls all phones after fires",
    "FTC sues to block Lumen merger",
    "Breach at Veltrix exposes 40 million passwords",
    "Zenara releases open AI model that beats rivals",
    "US bans chip exports to Caldoria",
    "Cloud outage takes down banks worldwide",
    "Pixmere files for bankruptcy",
    "Orbex chief executive is ousted by board",
    "Senate passes sweeping privacy law",
    "Backdoor found in popular Linux library",
    "Judge orders break-up of Sarnet",
    "Spyware hits ministers' phones, researchers say",
    "Russia blocks Whispr messenger",
]


def quake(day=1):
    return [
        line(day, "harbour", QUAKE, QUAKE_TEXT),
        line(
            day,
            "wire",
            "Veldmark coast earthquake kills 12 people",
            "Twelve people died near Tornby when an earthquake hit the Veldmark coast.",
        ),
    ]


async def test_the_demo_shows_every_change_type_and_a_trend(services):
    briefs = []
    await demo.publish(services.stack, briefs.append)
    decisions = await services.export("decisions", "demo")
    assert {each["change_type"] for each in decisions} == set(ChangeType)
    assert [trend.label.raw for trend in briefs[-1].trends] == ["Sodium batteries"]
    assert all(brief.invented and not brief.degraded for brief in briefs)
    assert not [
        title
        for brief in briefs
        for title in titles(brief)
        if "Save 40%" in title or "roundup" in title
    ]


async def test_the_same_news_next_day_updates_the_ledger_and_stays_out(services):
    again = [
        line(2, "late", QUAKE, QUAKE_TEXT),
        line(
            2,
            "later",
            "12 people killed as earthquake strikes coast of Veldmark",
            "The harbour at Tornby was wrecked by Monday's earthquake in Veldmark.",
        ),
    ]
    first, second = await services.replay([*quake(), *again])
    ledger = await services.export("ledger")
    assert len(first.stories) == 1
    assert (second.stories, second.quiet, second.counts.repeats) == ((), True, 2)
    assert {entry["story_id"] for entry in ledger} == {first.stories[0].story_id}
    assert [entry["change_type"] for entry in ledger[2:]] == ["NO_MATERIAL_CHANGE"] * 2


async def test_a_rising_toll_is_an_escalation_with_what_was_known_before(services):
    worse = line(
        2,
        "wire",
        "Veldmark earthquake death toll rises to 47",
        "Rescuers on the Veldmark coast near Tornby have now found 47 people dead after the earthquake.",
    )
    first, second = await services.replay([*quake(), worse])
    (story,) = second.stories
    assert (story.story_id, story.change_type) == (first.stories[0].story_id, "ESCALATION")
    assert story.last_reported.title == first.stories[0].title
    assert [place.fact.value for place in story.headline.facts] == [47]
    assert not [claim for claim in story.claims if claim.kind == "changed"]
    assert not story.why_here


async def test_developments_are_stored_with_their_items_and_whether_they_were_told(services):
    worse = line(2, "wire", "Veldmark earthquake death toll rises to 47", QUAKE_TEXT[:46])
    sale = line(2, "shop", "Save $270 on this graphics card")
    await services.replay([*quake(), worse, sale, line(2, "late", QUAKE, QUAKE_TEXT)])
    stored = await services.export("developments")
    assert [
        (d["change_type"], len(d["reports"]), d["told_on"], d["grade"] > 0) for d in stored
    ] == [
        ("NEW", 3, "2031-03-01", True),
        ("ESCALATION", 1, "2031-03-02", True),
        ("NEW", 1, None, False),
    ]


async def test_a_second_development_of_one_day_is_told_beside_the_headline(services):
    worse = line(
        1, "gazette", "Veldmark earthquake death toll rises to 47 as aftershock hits Tornby"
    )
    (brief,) = await services.replay([*quake(), worse | {"published": "2031-03-01T20:00:00Z"}])
    (story,) = brief.stories
    (changed,) = [claim for claim in story.claims if claim.kind == "changed"]
    assert (story.change_type, story.title.raw) == ("NEW", worse["title"])
    assert "12 people" in changed.text.raw


async def test_a_development_is_told_whichever_of_its_reports_is_cited(services, monkeypatch):
    write = drafting.write

    def citing_another_report(evidence, barred=()):
        draft, left_out = write(evidence, barred)
        (story,) = draft.stories
        (changed,) = [claim for claim in story.claims if claim.kind == "changed"]
        cited = (story.headline.item_id, changed.item_id)
        other = next(item for item in evidence.items.values() if item.id not in cited)
        text = Untrusted("An earthquake struck Veldmark.")
        moved = changed.model_copy(update={"item_id": other.id, "quote": other.title, "text": text})
        claims = tuple(moved if each is changed else each for each in story.claims)
        stories = (story.model_copy(update={"claims": claims}),)
        return draft.model_copy(update={"stories": stories}), left_out

    monkeypatch.setattr(drafting, "write", citing_another_report)
    worse = line(
        1, "gazette", "Veldmark earthquake death toll rises to 47 as aftershock hits Tornby"
    )
    (brief,) = await services.replay(
        [
            *quake(),
            worse | {"published": "2031-03-01T20:00:00Z"},
        ]
    )
    assert "left_out" not in codes(brief)
    assert [each["told_on"] for each in await services.export("developments")] == ["2031-03-01"] * 2


async def test_a_lone_report_of_an_exploited_flaw_leads_widely_covered_trivia(services):
    flaw = "Hackers exploit critical zero-day in Norvik VPN gateways, patch now"
    trailer = [
        line(1, "screen", "Moonhollow season two gets its first trailer"),
        line(1, "reel", "Watch the first trailer for Moonhollow season two"),
        line(1, "couch", "The Moonhollow season two trailer is here"),
        line(1, "pixel", "First Moonhollow trailer shows off season two"),
    ]
    (brief,) = await services.replay([*trailer, line(1, "packet", flaw)])
    assert (titles(brief)[0], brief.stories[0].must_know) == (flaw, True)


async def test_a_publisher_that_is_named_in_a_headline_is_not_the_source_itself(services):
    (brief,) = await services.replay([line(1, "halcyon", "Halcyon buys Brightloom for $2 billion")])
    assert "source itself" not in brief.stories[0].analysis.raw


async def test_the_next_launch_is_a_new_story_and_a_late_report_of_the_last_is_not(services):
    def launch(day, publisher, flight):
        title = f"Orbex rocket carries relay satellites to orbit on flight {flight}"
        return line(day, publisher, title, "The Orbex rocket left its pad at Tornby.")

    first, late, following = await services.replay(
        [launch(1, "wire", 11), launch(5, "late", 11), launch(10, "wire", 12)]
    )
    assert not late.stories
    (story,) = following.stories
    assert story.change_type == "NEW" and story.story_id != first.stories[0].story_id


async def test_repeating_a_rumour_does_not_confirm_it_and_a_denial_reverses_it(services):
    talks = (
        "Halcyon Systems is in talks to buy the chip startup "
        "Brightloom, according to people familiar with the matter."
    )
    briefs = await services.replay(
        [
            line(1, "ledger", "Halcyon Systems reportedly in talks to buy Brightloom", talks),
            line(
                2,
                "echo",
                "Halcyon Systems is said to be in talks to buy Brightloom",
                "Halcyon Systems may buy the chip startup Brightloom, sources say.",
            ),
            line(
                3,
                "wire",
                "Halcyon Systems denies talks to buy Brightloom",
                "Halcyon Systems denied that it is in talks to buy the chip startup Brightloom.",
            ),
        ]
    )
    assert [[story.change_type for story in brief.stories] for brief in briefs] == [
        ["RUMOR"],
        [],
        ["REVERSAL"],
    ]
    assert all(
        claim.text.raw.startswith("ledger.example reports: ")
        for claim in briefs[0].stories[0].claims
    )


async def test_copies_and_aggregators_are_not_independent_sources(services):
    copies = [line(1, name, QUAKE, QUAKE_TEXT) for name in ("copy", "mirror")]
    shared = line(
        1,
        "x",
        "Earthquake on the Veldmark coast, 12 people killed",
        url="https://www.reddit.com/r/news/1",
    )
    (brief,) = await services.replay([*quake(), *copies, shared])
    assert [(story.publishers, len(story.sources)) for story in brief.stories] == [(2, 5)]


async def test_an_untold_development_is_carried_only_if_its_coverage_grows(services):
    bigger = [line(1, f"paper{n}", title) for n, title in enumerate(A_FULL_BRIEF)]
    small = [line(1, "harbour", OTHERS[3]), line(1, "orbit", OTHERS[0])]
    later = [
        line(2, "wire", "Electric ferries are ordered by Skarv Line"),
        line(2, "copy", OTHERS[0]),
    ]
    first, second = await services.replay([*bigger, *small, *later])
    assert len(first.stories) == 15 and OTHERS[3] not in titles(first)
    (story,) = second.stories
    assert (story.change_type, "Skarv" in story.title.raw) == ("NEW", True)
    assert "missed an earlier brief" in story.why_here.raw


async def test_interests_raise_and_lower_but_never_filter(services):
    services.configure(
        '[[interests]]\ntopic = "Ferries"\nweight = 1\n[[interests]]\n'
        'topic = "x"\nweight = -1\nkeywords = ["Kestrel"]'
    )
    (brief,) = await services.replay(
        [line(1, f"paper{n}", title) for n, title in enumerate(OTHERS)]
    )
    assert (titles(brief)[0], titles(brief)[-1], len(brief.stories)) == (OTHERS[3], OTHERS[0], 5)
    assert "interest in Ferries" in brief.stories[0].analysis.raw


async def test_an_edit_is_a_new_version_and_old_quotes_still_resolve(services):
    original = line(1, "harbour", QUAKE, QUAKE_TEXT)
    edited = original | {
        "published": "2031-03-02T08:00:00Z",
        "title": "Veldmark earthquake death toll rises to 47",
    }
    first, second = await services.replay([original, edited])
    versions = await services.admin.fetch("SELECT title FROM item_versions ORDER BY version")
    assert [row["title"] for row in versions] == [QUAKE, edited["title"]]
    assert (first.stories[0].headline.version, second.stories[0].headline.version) == (1, 2)
    assert len(await services.export("decisions")) == 1
    assert await services.replay([original, edited]) == []


async def test_lineages_never_meet(services):
    (one,), (other,) = (
        await services.replay(quake(), "one"),
        await services.replay(quake(2), "other"),
    )
    assert [story.change_type for story in (*one.stories, *other.stories)] == ["NEW", "NEW"]


async def test_without_its_embedding_model_it_works_from_words_and_says_so(services, tmp_path):
    services.backend.configure(f'[curator]\nembedding_model = "{tmp_path}"\n')
    (brief,) = await services.replay(quake())
    assert (len(brief.stories), codes(brief)) == (1, ["no_embeddings"])


async def test_embeddings_are_stored_by_model_and_join_reworded_news(services):
    services.backend.configure('timezone = "UTC"\n')
    reworded = line(
        1,
        "gazette",
        "Deadly tremor hits Veldmark",
        "A strong quake has left a dozen dead in the seaside town of Tornby.",
    )
    (brief,) = await services.replay([*quake(), reworded, line(1, "orbit", OTHERS[0])])
    assert (len(brief.stories), codes(brief)) == (2, [])
    stored = await services.admin.fetch(
        "SELECT DISTINCT model, vector_dims(embedding) FROM embeddings"
    )
    assert [tuple(row) for row in stored] == [("Xenova/all-MiniLM-L6-v2", 384)]


async def test_chinese_news_is_grouped_and_its_numbers_are_facts(services):
    services.configure('language = "zh-Hant"')
    (brief,) = await services.replay(
        [
            line(
                1,
                "a",
                "青嵐電子宣布投資320億元興建新廠",
                "青嵐電子今天宣布，將投資320億元在南港興建晶圓新廠，預計增加2萬個工作機會。",
            ),
            line(
                1,
                "b",
                "青嵐電子砸320億元 南港興建晶圓新廠",
                "青嵐電子將在南港興建晶圓新廠，投資金額達320億元。",
            ),
            line(1, "c", "海鷗颱風逼近 東部鐵路明天停駛"),
        ]
    )
    assert [story.publishers for story in brief.stories] == [2, 1]
    assert 32_000_000_000 in [place.fact.value for place in brief.stories[0].headline.facts]
    assert "3 則報導" in brief.summary


async def test_one_event_in_three_languages_is_one_story_under_an_english_headline(services):
    services.backend.configure('timezone = "UTC"\n')
    polish = line(
        1,
        "kurier",
        "Trzęsienie ziemi u wybrzeży Veldmarku. Zginęło 12 osób",
        "W poniedziałek trzęsienie ziemi nawiedziło wybrzeże w pobliżu Tornby i zniszczyło port.",
    )
    chinese = line(
        1,
        "lian",
        "Veldmark沿海發生地震 12人喪生",
        "週一的強震襲擊沿海地區，造成12人死亡，港口全毀。",
    )
    (brief,) = await services.replay([polish, chinese, *quake(), line(1, "orbit", OTHERS[0])])
    assert (len(brief.stories), codes(brief)) == (2, [])
    (story,) = [each for each in brief.stories if each.title.raw != OTHERS[0]]
    assert "arthquake" in story.title.raw
    assert len({each["story_id"] for each in await services.export("decisions")}) == 2


async def test_without_the_multilingual_model_foreign_news_still_comes(services, tmp_path):
    services.backend.configure(f'[curator]\nmultilingual_model = "{tmp_path}"\n')
    (brief,) = await services.replay([line(1, "lian", "海鷗颱風逼近 東部鐵路明天停駛")])
    assert (len(brief.stories), codes(brief)) == (1, ["no_embeddings"])


async def test_after_a_change_of_model_earlier_items_are_embedded_in_the_background(pipeline):
    await store_items(pipeline.admin, [make_item(title) for title in OTHERS])
    async with pipeline.running("curator", "editor", "validator"):
        await pipeline.close()
    count = "SELECT count(*) FROM embeddings"
    assert await pipeline.admin.fetchval(count) == 0
    pipeline.backend.configure('timezone = "UTC"\n')
    pipeline.backend.scheduled = True
    async with pipeline.running("curator"):
        await eventually(lambda: pipeline.admin.fetchval(f"SELECT ({count}) = {len(OTHERS)}"))


async def test_a_flood_of_near_identical_reports_is_one_story(services):
    (brief,) = await services.replay(news.flood(300))
    assert len(brief.stories) == 1
    assert len({each["story_id"] for each in await services.export("decisions")}) == 1


async def test_a_brief_comes_although_the_users_weights_cannot_be_read(services):
    services.configure(curator='weights = "/nowhere/weights.json"')
    (brief,) = await services.replay(quake())
    assert "Cannot read curator.weights" in brief.degraded[0].message


@pytest.mark.parametrize("embeddings", ["", WORDS_ONLY])
async def test_a_handful_of_unrelated_headlines_stay_apart(services, embeddings):
    services.backend.configure(embeddings)
    await services.replay([line(1, f"paper{n}", title) for n, title in enumerate(A_FULL_BRIEF)])
    stories = {each["story_id"] for each in await services.export("decisions")}
    assert len(stories) == len(A_FULL_BRIEF)


async def test_a_second_curator_is_a_safe_standby(services):
    async with services.running("curator"):
        briefs = await services.replay([*filler_stories(1, 20), *quake(2)])
    assert (len(briefs), len(await services.export("ledger"))) == (2, 22)


async def test_on_a_short_watchlist_a_lone_next_step_is_told_and_a_retelling_is_not(services):
    fire = "A wildfire near Tornby forced 2,000 people from their homes."
    spread = "The wildfire near Tornby doubled overnight and 9,000 people have left."
    round_led = "Quillbase raised $40 million in a round led by Fennel."
    retold = "Fennel led a $40 million round in Quillbase, the database startup."
    _, later = await services.replay(
        [
            line(1, "wire", "Wildfire near Tornby forces 2,000 to evacuate", fire),
            line(1, "bytes", "Quillbase raises $40 million for its database", round_led),
            line(3, "daily", "Tornby wildfire spreads, 9,000 evacuated", spread),
            line(3, "deals", "Database startup Quillbase lands $40 million", retold),
        ]
    )
    assert titles(later) == ["Tornby wildfire spreads, 9,000 evacuated"]


async def test_a_replay_that_stops_with_the_next_date_stored_resumes_with_it(services):
    lines = [*quake(1), *filler_stories(2, 3), *filler_stories(3, 5)[3:]]
    file = services.backend.folder / "replay.jsonl"
    file.write_text("".join(json.dumps(each) + "\n" for each in lines))

    def stop(brief):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        await replaying.replay(services.stack, replay_file.read(file), "test", published=stop)
    ahead = await services.admin.fetch("SELECT state, close_requested_at FROM editions ORDER BY id")
    assert [row["state"] for row in ahead] == ["published", "open"]
    assert ahead[1]["close_requested_at"] is None

    rest = await services.replay(lines)
    assert [(brief.date.day, brief.counts.items) for brief in rest] == [(2, 3), (3, 2)]


async def test_each_brief_of_a_replay_is_published_on_its_own_date(services):
    briefs = await services.replay([*quake(1), *filler_stories(2, 3), *filler_stories(9, 5)[3:]])
    assert [brief.published_at.day for brief in briefs] == [1, 2, 9]


async def test_a_trend_counts_the_publishers_that_report_a_story_and_no_aggregator(services):
    shared = line(1, "x", QUAKE, QUAKE_TEXT, url="https://www.reddit.com/r/news/1")
    reports = [line(1, name, QUAKE, QUAKE_TEXT) for name in ("first", "second")]
    (brief,) = await services.replay([*reports, shared])
    edition = await editions.load(
        services.admin, await services.admin.fetchval("SELECT max(id) FROM editions")
    )
    recent = await storage.trends.recent_stories(services.admin, edition, edition.sealed_at)
    assert recent[brief.stories[0].story_id].publishers == {"first.example", "second.example"}


async def test_an_item_is_appraised_once_although_it_is_studied_beside_a_close(
    services, monkeypatch
):
    appraised, logits = [], TunedAppraiser.logits
    monkeypatch.setattr(
        TunedAppraiser, "logits", lambda self, texts: appraised.extend(texts) or logits(self, texts)
    )
    await services.replay([line(day, "wire", title) for day, title in enumerate(OTHERS[:3], 1)])
    assert len(appraised) == len(set(appraised)) == 3
