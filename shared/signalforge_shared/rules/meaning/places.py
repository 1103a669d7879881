"""A sentence must not put one country, city or party in another's place.

The rule on names sees to that within English. This is for Chinese, which marks no names, and for
translations.
"""

import re
from collections.abc import Iterator

from signalforge_shared.rules import countries
from signalforge_shared.rules.meaning.comparison import Comparison, Problem, has_chinese

# News in each language leaves its home unsaid, and a translation has to say it.
_OFTEN_UNSAID = ("US", "Taiwan")
# Taiwan's cities and counties, and its main parties.
_CLOSED_SETS = (
    re.compile(
        "台北|新北|桃園|台中|台南|高雄|基隆|新竹|苗栗|彰化|南投|雲林|嘉義|屏東|宜蘭|花蓮|台東|澎湖|金門"
        "|連江|馬祖"
    ),
    re.compile("民進黨|國民黨|民眾黨"),
)
_DATELINE = re.compile("^（[^）]*）")


def problems(compared: Comparison) -> Iterator[Problem]:
    if has_chinese(compared.sentence) or compared.is_translated:
        yield from _other_countries(compared)
    if has_chinese(compared.sentence) and not compared.is_translated:
        yield from _other_members(compared)


def _other_members(compared: Comparison) -> Iterator[Problem]:
    for members in _CLOSED_SETS:
        said, quoted, known = (
            set(members.findall(text.replace("臺", "台")))
            for text in (compared.sentence, _DATELINE.sub("", compared.passage), compared.source)
        )
        if quoted - said and (unknown := said - known):
            yield (
                "unknown_name",
                f'The source names "{min(quoted - said)}", and not "{min(unknown)}".',
            )


def _other_countries(compared: Comparison) -> Iterator[Problem]:
    said, known = countries.named_in(compared.sentence), countries.named_in(compared.source)
    if all(each in said or countries.is_abbreviated_in(each, compared.sentence) for each in known):
        return  # a country may be added, as in "France's president" for Macron
    for country, name in said.items():
        is_known = country in known or countries.is_abbreviated_in(country, compared.source)
        if not is_known and country[0] not in _OFTEN_UNSAID:
            yield "unknown_name", f'The source names other countries, and not "{name}".'
