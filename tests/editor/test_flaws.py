"""What the local editor tells of a security flaw."""

import pytest

from signalforge_editor.local import drafting
from signalforge_shared.rules import drafts
from tests.support.items import make_item
from tests.support.materials import evidence_of

TITLE = "Halcyon warns of a critical flaw in its gateway"
FILLER = "".join(f"Analysts at {firm} studied the appliance for years. " for firm in "PQRSTU")
NAME = "The flaw, tracked as CVE-2031-4410, lets a stranger run code."
FIX = "Halcyon fixed the flaw in Gateway 7.4.3."
ATTACKS = "The company said that the flaw is exploited in the wild."


def told(*items):
    evidence = evidence_of(items)
    draft, _ = drafting.write(evidence)
    assert not drafts.check(draft, evidence)
    return [claim.quote.raw for claim in draft.stories[0].claims]


def test_the_cve_the_fix_and_the_attacks_are_found_deep_in_an_article():
    possible = "Attackers say the flaw could be exploited from afar."
    article = make_item(TITLE, f"{FILLER}{NAME} {possible} {ATTACKS} {FIX}")
    assert told(article) == [FIX, ATTACKS, NAME]


def test_a_story_without_a_cve_gains_nothing():
    assert told(make_item(TITLE, f"{FILLER}{ATTACKS} {FIX}")) == []


@pytest.mark.parametrize("title", [TITLE, f"{TITLE} (CVE-2031-4410)"])
def test_another_flaws_fix_is_not_told(title):
    other = "A second flaw, CVE-2031-5000, is fixed in Gateway 6.1.2."
    assert not {FIX, other} & {*told(make_item(title, f"{FILLER}{NAME} {other} {FIX}"))}


def test_a_report_of_attacks_beats_a_list_that_lacks_them():
    unlisted = "CISA does not list CVE-2031-4410 as exploited."
    advisory = make_item(
        f"{TITLE} (CVE-2031-4410)", unlisted, publisher="a.example", firsthand=True
    )
    assert told(advisory) == [unlisted]
    both = told(advisory, make_item(TITLE, f"{FILLER}{NAME} {ATTACKS}"))
    assert ATTACKS in both and unlisted not in both
