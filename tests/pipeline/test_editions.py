"""What reaches the brief, and what stays out of it."""

from signalforge import demo
from signalforge_shared.domain.ledger import ChangeType
from tests.support.pipeline import codes, filler_stories, line, titles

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
    assert [claim.facts[0].fact.value for claim in story.claims if claim.kind == "changed"] == [47]
    assert not [claim for claim in first.stories[0].claims if claim.kind == "changed"]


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


async def test_an_untold_change_is_carried_only_if_its_coverage_grows(services):
    popular = [
        copy
        | {
            "id": copy["id"] + "b",
            "url": copy["url"].replace("paper", "rival"),
            "title": " ".join(reversed(copy["title"].split())),
        }
        for copy in filler_stories(1, 16)
    ]
    small = [line(1, "harbour", QUAKE, QUAKE_TEXT), line(1, "orbit", OTHERS[0])]
    later = [quake(2)[1], line(2, "copy", OTHERS[0])]
    first, second = await services.replay([*filler_stories(1, 16), *popular, *small, *later])
    assert len(first.stories) == 15
    assert QUAKE not in titles(first)
    assert [(story.change_type, "Veldmark" in story.title.raw) for story in second.stories] == [
        ("NEW", True)
    ]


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


async def test_a_second_curator_is_a_safe_standby(services):
    async with services.running("curator"):
        briefs = await services.replay([*filler_stories(1, 20), *quake(2)])
    assert (len(briefs), len(await services.export("ledger"))) == (2, 22)
