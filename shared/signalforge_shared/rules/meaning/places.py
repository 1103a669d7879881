"""A sentence must not put one country in another's place.

The rule on names sees to that within English. This is for Chinese, which marks no names, and for
translations.
"""

from collections.abc import Iterator

from signalforge_shared.rules import countries
from signalforge_shared.rules.meaning.comparison import Comparison, Problem, has_chinese

# News in each language leaves its home unsaid, and a translation has to say it.
_OFTEN_UNSAID = ("US", "Taiwan")


def problems(compared: Comparison) -> Iterator[Problem]:
    if not has_chinese(compared.sentence) and not compared.is_translated:
        return
    said, known = countries.named_in(compared.sentence), countries.named_in(compared.source)
    if all(each in said or countries.is_abbreviated_in(each, compared.sentence) for each in known):
        return  # a country may be added, as in "France's president" for Macron
    for country, name in said.items():
        is_known = country in known or countries.is_abbreviated_in(country, compared.source)
        if not is_known and country[0] not in _OFTEN_UNSAID:
            yield "unknown_name", f'The source names other countries, and not "{name}".'
