"""What the local editor tells under a headline."""

import pytest

from signalforge_editor.local import drafting, sentences
from signalforge_shared.text import sentences as bounds
from tests.support.items import make_item
from tests.support.materials import evidence_of

HEADLINE = "Hackers demand a ransom from Halcyon for stolen contracts"
OPENING = (
    "Halcyon said on Monday that hackers had copied internal documents during a phishing attack."
)


def told(text, before=()):
    item = make_item(HEADLINE, text)
    return [each.span.text for each in sentences.best([item], [item], HEADLINE, before)]


@pytest.mark.parametrize(
    "leaning",
    [
        "None of the stolen Halcyon contracts appears to have been published by the hackers so far.",
        "Meanwhile, Halcyon has asked the police to trace the hackers and their ransom demand.",
        "The weather in the region is expected to improve markedly before the end of the week.",
    ],
)
def test_a_sentence_that_needs_another_is_told_only_after_it(leaning):
    assert told(f"{OPENING} {leaning}") == [OPENING, leaning]
    assert told(f"{OPENING} {leaning}", before=[OPENING]) == []


def test_nothing_follows_across_a_gap():
    assert told(f"{OPENING} Subscribe to our newsletter. They want it paid within days.") == [
        OPENING
    ]


def test_an_abbreviation_with_a_stray_space_ends_no_sentence():
    text = "Parts of the U. S Southwest saw an eclipse. It is legal in the U.S. A court disagreed."
    assert [each.text[:8] for each in bounds.split(text)] == ["Parts of", "It is le", "A court "]


def test_a_space_that_a_feed_left_before_a_comma_is_not_told():
    said = "Halcyon told the Gazette , a local paper , that hackers had copied its contracts ."
    draft, _ = drafting.write(evidence_of([make_item(HEADLINE, said)]))
    (claim,) = draft.stories[0].claims
    assert claim.text.raw.startswith("Halcyon told the Gazette, a local paper, that")
    assert claim.quote.raw == said
