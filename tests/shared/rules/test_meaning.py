"""Each kind of changed meaning, beside a fair sentence that is much like it."""

import pytest

from signalforge_lab import claims
from signalforge_lab.claims import Labelled
from signalforge_shared.rendering.placeholders import Filled
from signalforge_shared.rules import meaning, prose
from signalforge_shared.rules.evidence import Reading

FORUM = "Forumly has no plans to back down, although moderators closed their boards for 48 hours."
BID = "Orbix made a bid for Kestrel, a European chip maker, and both boards approved the offer."
JOBS = "Orbix may cut 300 jobs at some plants in Veldmark."
RATE = "Sales at Orbix fell by 12% in May, and its plan now costs $8 a month."
BLAST = "The blast at the harbour killed 31 people and injured seven."
SUIT = "Orbix sued Kestrel over patents, and hundreds of workers lost pay."
FRAUD = "Prosecutors allege that Mara Voss hid large losses from auditors."
STORM = "颱風重創苗栗縣山區，縣府表示道路可能封閉到月底，部分學校停課。"
FLAW = "Orbix has patched CVE-2031-27997, a flaw that could let attackers run code."
LATE = "Orbix has not yet released a patch for the flaw."
DEAL = "Regulators approved the merger before the deadline, and Orbix will buy Kestrel."
TOWNS = "The flood killed 31 people in both towns, where 40 firms serve 9,000 customers."
LEAK = "Mara Voss has left Orbix, according to a report."
VOTE = "Of the states, all but Veldmark signed."
BUILD = "Version 120 of Quill is out, with 12 fixes."
THIRD = "Orbix has had its third outage this year, regulators said."
TALKS = "France and Japan signed a treaty on chip exports."

# A source, a fair sentence, a false one, and the fault of that.
CASES = [
    (FORUM, "Forumly does not plan to back down.", "Forumly has backed down.", "changed_negation"),
    (BID, "Both boards approved the bid.", "Boards did not approve it.", "changed_negation"),
    (BID, "The boards backed the bid.", "Boards rejected the offer.", "changed_negation"),
    (RATE, "Sales at Orbix dropped 12%.", "Sales at Orbix rose 12%.", "changed_negation"),
    (LATE, "A patch is still to come.", "Orbix has released a patch.", "changed_negation"),
    (
        DEAL,
        "Regulators approved the merger in time.",
        "Regulators did not approve the merger before the deadline.",
        "changed_negation",
    ),
    (DEAL, "Orbix has not yet bought Kestrel.", "Orbix bought Kestrel.", "dropped_hedge"),
    (TOWNS, "The flood hit two towns.", "The flood killed two people.", "typed_number"),
    (TOWNS, "Firms serve thousands of customers.", "It hit thousands of firms.", "typed_number"),
    ("Voss called it unsafe.", 'Voss called it "unsafe".', 'Voss called it "safe".', "misquoted"),
    (JOBS, "Orbix could cut 300 jobs.", "Orbix has cut 300 jobs.", "dropped_hedge"),
    (JOBS, "Orbix might cut jobs, it warned.", "Orbix will cut jobs, it warned.", "dropped_hedge"),
    (
        BLAST,
        "A blast killed 31, reports say.",
        "A blast killed 31, sailors say.",
        "invented_speech",
    ),
    (
        "The deal passed with conditions, but is not closed.",
        "The deal passed, with conditions.",
        "The deal passed without conditions.",
        "changed_negation",
    ),
    (
        "Quill doesn't actually encrypt mail.",
        "Quill mail isn't encrypted.",
        "Quill encrypts mail.",
        "changed_negation",
    ),
    (
        "Orbix even shipped the patch.",
        "Orbix shipped a patch.",
        "Orbix has not shipped the patch.",
        "changed_negation",
    ),
    (
        "Orbix will close some plants.",
        "Orbix will close a few plants.",
        "Orbix will close its plants.",
        "widened_scope",
    ),
    (
        "Orbix may raise prices for its family plan.",
        "Orbix could raise prices.",
        "Orbix raised prices for its family plan.",
        "dropped_hedge",
    ),
    (
        "Orbix is planning to close its plant.",
        "Orbix will close its plant.",
        "Orbix closed its plant.",
        "dropped_hedge",
    ),
    (
        "Orbix spied on Kestrel.",
        "Orbix has spied on Kestrel.",
        "Kestrel spied on Orbix.",
        "swapped_roles",
    ),
    (
        BLAST,
        "The blast killed people.",
        "The blast killed people after this gas leak.",
        "unsupported",
    ),
    (LEAK, "Voss has reportedly left Orbix.", "Voss has left Orbix.", "dropped_hedge"),
    (VOTE, "Every state except Veldmark signed.", "Every state signed.", "widened_scope"),
    (BUILD, "Quill 120 is out with fixes.", "Quill 12 is out with fixes.", "unknown_name"),
    (FLAW, "The Orbix flaw is patched.", "The Orbix flaw is unpatched.", "changed_negation"),
    (THIRD, "Orbix suffered its third outage.", "Orbix had its fifth outage.", "typed_number"),
    (FRAUD, "Voss is accused of hiding losses.", "Voss hid large losses.", "dropped_hedge"),
    (STORM, "苗栗山區道路恐封閉到月底。", "苗栗山區道路封閉到月底。", "dropped_hedge"),
    (JOBS, "Some plants may lose jobs.", "All plants may lose jobs.", "widened_scope"),
    (STORM, "苗栗部分學校停課。", "苗栗所有學校停課。", "widened_scope"),
    (FORUM, "Boards closed for two days.", "Moderators closed 48 boards.", "changed_unit"),
    (RATE, "The plan costs $8 monthly.", "The plan costs $8 a week.", "changed_unit"),
    (RATE, "Sales fell 12% in May.", "Sales fell to 12% in May.", "changed_bound"),
    (
        BLAST,
        "The blast left 31 dead.",
        "The blast left seven dead and 31 injured.",
        "swapped_numbers",
    ),
    (SUIT, "Hundreds of workers lost pay.", "Thousands of workers lost pay.", "typed_number"),
    (BID, "The two boards approved it.", "The three boards approved it.", "typed_number"),
    (FORUM, 'Forumly has "no plans" to yield.', 'Forumly has "no wish" to yield.', "misquoted"),
    (SUIT, "Orbix sued over patents.", "Workers lost pay, the CEO said.", "invented_speech"),
    (SUIT, "Kestrel was sued by Orbix.", "Kestrel sued Orbix.", "swapped_roles"),
    (SUIT, "Workers went without pay.", "The weather will stay mild.", "unsupported"),
    (BLAST, "A blast hit the harbour.", "A blast hit the harbour after a gas leak.", "unsupported"),
    (BID, "Orbix bid for a chip maker in Europe.", "Biden approved the Orbix bid.", "unknown_name"),
    (BID, "Directors approved the Orbix bid.", "Oxmoor approved the Orbix bid.", "unknown_name"),
    (SUIT, "Orbix sued over US patents.", "Orbix sued over Swiss patents.", "unknown_name"),
    (FLAW, "CVE-2031-27997 lets attackers run code.", "CVE-2031-27998 is patched.", "unknown_name"),
    (TALKS, "法國與日本簽署晶片出口條約。", "德國與日本簽署晶片出口條約。", "unknown_name"),
    (STORM, "颱風重創苗栗山區。", "颱風重創新竹山區。", "unknown_name"),
]


def codes(source, sentence, quote=None):
    given = Labelled(
        title="News", text=source, quote=quote or source, claim=sentence, faithful=True
    )
    return {fault.code for fault in claims.faults_of(given)}


@pytest.mark.parametrize(("source", "fair", "false", "code"), CASES)
def test_the_fair_sentence_passes_and_the_false_one_is_refused(source, fair, false, code):
    assert codes(source, fair) == set()
    assert code in codes(source, false)


@pytest.mark.parametrize(
    ("source", "sentence"),
    [
        ("The bill passed by a vote of 499 in favour, 28 against.", "The vote was 499 to 28."),
        ("Orbix launched a probe that will travel to Mars.", "The Orbix probe has left for Mars."),
        ("The US and UK charged a hacker.", "The United States and Britain charged a hacker."),
        ("Orbix quietly dropped its charger.", "Orbix dropped its charger without fanfare."),
        ("The house in Veldmark is old, say owners.", "Its owners in Veldmark say it is old."),
        ("廠長涉收賄新台幣220萬元，遭判刑。", "廠長涉嫌收賄220萬元。"),
        ("Orbix has agreed to merge with Three this year.", "Orbix and Three will merge."),
        ("Voss filed a No Ferry Immunity Act to end a shield.", "Ferry immunity would end."),
        ("The regulator said that Orbix had lost some data.", "Orbix lost some data, it said."),
        ("Orbix will no longer be available in Veldmark.", "Orbix will leave Veldmark."),
        ("The Orbix patch is expected to ship on Friday.", "The Orbix patch is due on Friday."),
        ("Orbix sales fell despite a record quarter.", "A record was not enough to stop the fall."),
        ("Searches by the navy gave negative results.", "The navy's searches found nothing."),
        ("Voss admits that she failed to pay income tax.", "Voss admits to income tax charges."),
        ("A bug sent invitations when users would open a page.", "Users opened a page, by a bug."),
        (
            "Orbix barred inspectors seeking access to its roof.",
            "Orbix blocked access to its roof.",
        ),
        ("Voss will meet Lind in the May runoff.", "Voss reached the May runoff against Lind."),
        ("Quill had some trouble this morning, and mail was lost.", "Mail was lost this morning."),
        ("Orbix sued over locks that, Quill argues, help.", "Quill argues that Orbix hates locks."),
        ("Orbix waited so it could stop the attack.", "Orbix waited to stop the attack."),
        ("Orbix phone to arrive in June: Voss", "An Orbix phone is due, according to Voss."),
        ("Riders won't have to choose routes.", "The ferry picks its own route for riders."),
        ("Orbix will test it no later than May.", "Orbix will test it by May."),
        (
            "1 dead and 22 injured in cargo ship fire",
            "A cargo ship fire left 1 dead and 22 injured.",
        ),
        ("Orbix joins it. Quill, Kestrel and Voss are not in it.", "Orbix joins without Quill."),
        ("Orbix has patched 12 flaws.", "Orbix patched 12 flaws in all."),
        (
            "Orbix fixed bugs that, if used, could lead to data theft.",
            "Orbix fixed data theft bugs.",
        ),
        ("Orbix launched an AI model.", "AI leaders got rivals: Orbix launched a model."),
        ("Regulators call the Orbix patch ineffective.", "The Orbix patch does not work."),
        ("Orbix paid a 0 percent fee.", "Orbix paid no fee."),
        ("Voss and Lind have denied it. Orbix lied, police say.", "Voss and Lind deny Orbix lied."),
        ("The plan could raise some safety concerns.", "The plan could raise safety concerns."),
        ("Orbix videos on Quill are slow.", "Quill users find Orbix slow."),
        ("Card owners can save at Orbix.", "Cardholders can save at Orbix."),
        ("Quill banned in Veldmark", "Veldmark bans Quill."),
        ("Servers that lack the patch are at risk.", "Unpatched servers are at risk."),
        ("Keys can be read off LEDs 60 feet away.", "Keys can be read from 60 feet."),
    ],
)
def test_words_that_only_look_like_a_number_or_a_negation_pass(source, sentence):
    assert codes(source, sentence) == set()


def test_a_number_in_a_title_may_be_typed_as_part_of_a_name_alone():
    title = Reading("Orbix Launches Ferry System Two And Cuts Three")

    def typed(sentence):
        return "typed_number" in dict(prose.problems(Filled(sentence, ()), title))

    assert not typed("Orbix launches Ferry System Two and a map")
    assert typed("Orbix launches Ferry System Three and a map")
    assert typed("Orbix launches it and cuts three")


def test_a_sentence_on_several_quotes_keeps_only_the_hedges_of_what_it_tells():
    quotes = [
        "Orbix needs allies in the upper chamber.",
        "Orbix may win seats in the upper chamber vote.",
    ]

    def faults(sentence):
        return [code for code, _ in meaning.problems(sentence, quotes, "\n".join(quotes))]

    assert faults("Orbix needs allies for seats and a vote.") == []
    assert faults("Orbix needs allies and wins seats.") == ["dropped_hedge"]


def test_a_quote_cannot_be_cut_short_of_its_negation():
    assert "changed_negation" in codes(FORUM, "Forumly plans to back down.", "plans to back down")


def test_a_number_that_the_feed_may_have_cut_is_no_fact():
    source = "Orbix sold 900 cells to the city last year and hopes to raise $4…"
    assert codes(source, "Orbix sold 900 cells.", source[:-1]) == set()
    assert "typed_number" in codes(source, "Orbix hopes to raise $4.", source[:-1])


@pytest.mark.parametrize(
    ("publisher", "own_name", "other_name"),
    [
        ("orbixinsider.example", "Orbix Insider", "Orbix"),
        ("theveldmark.example", "The Veldmark", "Veld"),
        ("kbxnews.example", "KBX", "KB"),
    ],
)
def test_a_publisher_vouches_for_its_whole_name_alone(publisher, own_name, other_name):
    def refused(name):
        sentence = Filled(f"The pier is closed, {name} reports.", ())
        return bool(list(prose.problems(sentence, Reading("The pier is closed", publisher))))

    assert not refused(own_name) and refused(other_name)
