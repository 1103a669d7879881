import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalforge_editor.local import drafting
from signalforge_shared import rules
from signalforge_shared.domain.drafts import Draft, Submission
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import Read, Reported
from signalforge_shared.rendering import briefs, markdown, placeholders
from tests.support.items import NOON, make_item
from tests.support.materials import evidence_of

FERRY = make_item(
    "Ferry strikes the pier at Port Ansel",
    "The ferry Skarv struck the pier at Port Ansel on Monday, "
    "injuring 14 passengers. Repairs will cost $2.5 million.",
)
BANK = make_item(
    "Veldmark holds its interest rate",
    "Governor Ines Marlow kept the interest rate of Veldmark at 3.25% again.",
)
QUIET = make_item("Kestrel telescope is still in orbit")
EVIDENCE = evidence_of([FERRY], [BANK], [QUIET], types={2: ChangeType.NO_MATERIAL_CHANGE})
RATE, COST = (EVIDENCE.facts_of(item)[-1].id for item in (BANK, FERRY))


def good():
    return drafting.write(EVIDENCE)[0].model_dump(mode="json")


def claim(draft):
    return draft["stories"][0]["claims"][0]


def quiet_story(draft):
    headline = draft["stories"][0]["headline"] | {
        "item_id": QUIET.id,
        "text": QUIET.title.raw,
        "quote": QUIET.title.raw,
    }
    return {"story_id": "s2", "must_know": True, "headline": headline}


FAULTS = [
    (
        "unknown_source",
        "stories[0].claims[0].item_id",
        lambda d: claim(d).update(item_id="inowhere"),
    ),
    ("foreign_source", "stories[0].claims[0].item_id", lambda d: claim(d).update(item_id=BANK.id)),
    ("unknown_source", "stories[0].claims[0].version", lambda d: claim(d).update(version=2)),
    (
        "quote_not_found",
        "stories[0].claims[0].quote",
        lambda d: claim(d).update(quote="The ferry sank at once."),
    ),
    (
        "quote_not_found",
        "lead[0].quote",
        lambda d: d["lead"][0].update(quote="The ferry sank at once."),
    ),
    (
        "unknown_fact",
        "stories[0].claims[0].text",
        lambda d: claim(d).update(text="It hurt {{fnowhere}} people."),
    ),
    (
        "foreign_fact",
        "stories[0].claims[0].text",
        lambda d: claim(d).update(text=f"It hurt {placeholders.of(RATE)}."),
    ),
    (
        "fact_outside_quote",
        "stories[0].claims[0].text",
        lambda d: claim(d).update(text=f"It cost {placeholders.of(COST)}."),
    ),
    (
        "typed_number",
        "stories[0].claims[0].text",
        lambda d: claim(d).update(text="It hurt 14 passengers."),
    ),
    (
        "typed_number",
        "stories[0].claims[0].text",
        lambda d: claim(d).update(text="It hurt fourteen passengers."),
    ),
    (
        "typed_number",
        "stories[0].headline.text",
        lambda d: d["stories"][0]["headline"].update(text="渡輪撞碼頭，十四人受傷"),
    ),
    (
        "typed_number",
        "stories[0].analysis",
        lambda d: d["stories"][0].update(analysis="Fares may rise 10%."),
    ),
    (
        "unknown_name",
        "stories[0].claims[0].text",
        lambda d: claim(d).update(text="The ferry struck Oxmoor."),
    ),
    (
        "unknown_date",
        "stories[0].claims[0].text",
        lambda d: claim(d).update(text="The ferry struck on Friday."),
    ),
    (
        "link",
        "stories[0].watch",
        lambda d: d["stories"][0].update(watch="See https://elsewhere.example now."),
    ),
    ("unknown_story", "stories[1].story_id", lambda d: d["stories"][1].update(story_id="s9")),
    (
        "repeated_story",
        "stories[2].story_id",
        lambda d: d["stories"].append(d["stories"][0] | {"must_know": False}),
    ),
    ("no_material_change", "stories[2].story_id", lambda d: d["stories"].append(quiet_story(d))),
    ("structure", "lead", lambda d: d.update(lead=[])),
    ("structure", "stories", lambda d: [s.update(must_know=False) for s in d["stories"]]),
    ("structure", "stories[0].claims[0].kind", lambda d: claim(d).update(kind="changed")),
]


def test_the_good_draft_passes():
    assert rules.check(Draft(**good()), EVIDENCE) == []


@pytest.mark.parametrize(("code", "field", "plant"), FAULTS)
def test_a_planted_fault_is_rejected_by_field(code, field, plant):
    draft = good()
    plant(draft)
    assert (code, field) in {
        (fault.code, fault.field) for fault in rules.check(Draft(**draft), EVIDENCE)
    }


def test_facts_are_rendered_at_their_places():
    brief = briefs.render(
        Submission(judge="local", draft=Draft(**good()), language="en"), EVIDENCE.materials, 1, NOON
    )
    told = brief.stories[0].claims[0]
    (place,) = told.facts
    assert told.text.raw[place.start : place.end] == "14"
    assert (place.fact.value, place.fact.unit) == (14, "passengers")


def test_a_story_s_source_is_no_read_as_well():
    cited, other = (
        Read(item_id=item_id, url="https://blog.example/", title="An essay", publisher="Blog")
        for item_id in (EVIDENCE.materials.stories[0].item_ids[0], "another")
    )
    materials = EVIDENCE.materials.model_copy(update={"reads": (cited, other)})
    submission = Submission(judge="model", draft=Draft(**good()), language="en")
    assert briefs.render(submission, materials, 1, NOON).reads == (other,)


def test_a_number_that_opened_its_source_loses_its_capital_in_mid_sentence():
    item = make_item("Six ferries are laid up")
    evidence = evidence_of([item])
    six = placeholders.of(evidence.facts_of(item)[0].id)
    assert placeholders.fill(f"{six} of them: all {six} ships.", evidence.facts).text == (
        "Six of them: all six ships."
    )


def test_a_scale_keeps_its_capital_only_in_a_title():
    item = make_item("Orbix Buys Kestrel Ferries for $7.8 Billion")
    evidence = evidence_of([item])
    price = placeholders.of(evidence.facts_of(item)[0].id)
    assert placeholders.fill(f"It paid {price}.", evidence.facts).text == "It paid $7.8 billion."
    title = f"Orbix Buys Kestrel Ferries for {price}"
    assert placeholders.fill(title, evidence.facts).text == item.title.raw


def test_a_missing_fact_is_a_visible_gap():
    assert placeholders.fill("It cost {{fgone}}.", {}).text == "It cost [?]."


def test_markdown_keeps_outside_text_inert():
    escaped = markdown.escape("# [click](javascript:x) <img src=x> *now* at http://evil.example")
    assert "<" not in escaped
    assert "\\[click\\]" in escaped
    assert "http://" not in escaped


PIECES = st.sampled_from(
    [
        *[
            "the",
            "company",
            "said",
            "Acme",
            "Oxmoor",
            "GPT-4",
            "rose",
            "fell",
            "by",
            "12%",
            "$4.3",
            "billion",
            "two",
            "hundred",
            "one",
            "of",
            "on",
            "Monday",
        ],
        *[
            "Nov. 17",
            "2023",
            "3億元",
            "台積電",
            "宣布",
            "一起",
            "。",
            ". ",
            "! ",
            "\n",
            "“",
            "”",
            "…",
            "{{x}}",
        ],
        *[
            "https://a.example/b",
            "<b>",
            "Points: 102",
            "Read more",
            "1,000",
            "-",
            "U.S.",
            "½",
            "\u200b",
        ],
    ]
)
TEXTS = st.lists(PIECES | st.text(max_size=5), min_size=1, max_size=30).map(" ".join)
ITEMS = st.builds(
    make_item,
    TEXTS.map(lambda text: " ".join(text.split())).filter(str.isprintable).filter(bool),
    TEXTS,
)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    st.lists(ITEMS, max_size=20, unique_by=lambda item: item.id),
    st.integers(1, 3),
    st.sampled_from(ChangeType),
)
def test_the_local_editors_drafts_pass(items, size, change):
    stories = [items[at : at + size] for at in range(0, len(items), size)]
    told = Reported(date=NOON.date(), title="Earlier") if change != ChangeType.NEW else None
    change = ChangeType.UPDATE if change == ChangeType.NO_MATERIAL_CHANGE else change
    evidence = evidence_of(
        [BANK], *stories, types=dict.fromkeys(range(21), change), last_reported=told
    )
    draft, _ = drafting.write(evidence)
    assert draft.stories
    assert rules.check(draft, evidence) == []
