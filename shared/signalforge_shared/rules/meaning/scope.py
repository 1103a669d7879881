"""A sentence must not say of all what its source says of some."""

import re
from collections.abc import Iterator

from signalforge_shared.rules.meaning.comparison import (
    Comparison,
    Problem,
    governed,
    only_under,
    word_class,
)
from signalforge_shared.text import words

_REACH = 2  # content words

_WHOLE = (
    r"(?<!at )(?<!after )all(?!-| but|(?<=in all)(?:[,.;]|$))"
    r"|every(?:one|body|thing)?|entire(?:ly)?|whole|always"
    r"|universal(?:ly)?|completely|permanently|unanimous(?:ly)?|across the board"
)
_WHOLE_IN_CHINESE = "所有|全[部面數體員]|每[個位名家一]|一律|完全|永久"
_EVERYWHERE = (
    r"(?:world|nation|country|state|industry|company)-?wide|globally|everywhere"
    r"|(?:across|around|throughout) the (?:world|globe|country|nation)"
)
# Each is what widens a sentence, and what its source must have for that to be fair.
_WIDENINGS = (
    (
        word_class(_WHOLE, _WHOLE_IN_CHINESE),
        word_class(
            rf"{_WHOLE}|all(?! but)|each|any\w*|both|full\w*|complete|permanent|total\w*|none|forever"
            r"|100(?:%| ?per ?cent)|for good|generally available",
            "所有|[全每各均皆都]|一律|永久|任何",
        ),
    ),
    (
        word_class(_EVERYWHERE, "全[球國台臺世]|各國"),
        word_class(
            rf"{_EVERYWHERE}|\w*wide|global|world\w*|international\w*|nation(?:al|ally)?|across"
            r"|countries|country|federal",
            "全[球國台臺世]|各[國地]|世界|國際",
        ),
    ),
    (
        word_class(r"most(?= of| [a-z]+[^su]s\b| people)|mostly|majority", "多數|大部分"),
        word_class(
            r"most\w*|main\w*|large\w*|majority|half|all|\d+(?:%| ?per ?cent)",
            "多數|大部分|大多|半|成|%",
        ),
    ),
)
_EXCEPT = word_class("except|apart from|other than", "除了")
# After "not" or "if", "any" widens nothing, so it counts only where the source says "some".
_ANY = word_class("any(?:one|body)?", "任何")
_PART = word_class(
    r"some(?! \d)|(?<!is )(?<!are )certain(?! to| that)|select(?:ed)?|a (?:few|handful|subset|small number)",
    "部[分份]|一些|少數",
)
# After a verb that says little by itself, "some" is a mere article: "raises some doubts".
_LIGHT_VERB = re.compile(r"\b(?:(?:mak|rais|creat|caus|tak)(?:es?|ed|ing)|made|took|having) $")
_KEEPS_A_PART = word_class(
    r"some|certain|select\w*|few|handful|subset|parts?|partial\w*|partly|several|limited|only|small"
    r"|number of|various|many|among|including|group|portion|\d+|two|three|four|five|six|seven|eight|nine|ten",
    "部[分份]|[些少某僅只]|特定|有的",
)


def problems(compared: Comparison) -> Iterator[Problem]:
    for widens, supports in () if _EXCEPT.search(compared.sentence) else _WIDENINGS:
        if (wide := widens.search(compared.sentence)) and not supports.search(compared.source):
            yield "widened_scope", f'The source does not say "{wide.group()}". Keep to its scope.'
    if not _KEEPS_A_PART.search(compared.sentence):
        wide, part = _ANY.search(compared.sentence), _PART.search(compared.passage)
        if wide and part and not _ANY.search(compared.source):
            yield "widened_scope", f'The quote says "{part.group()}", and not "{wide.group()}".'
        for part in _PART.finditer(compared.passage):
            if _LIGHT_VERB.search(compared.passage, 0, part.start()):
                continue
            limited = only_under(part, _REACH)
            if limited and limited | words.terms(governed(part, 1)) <= compared.terms:
                yield "widened_scope", f'The quote says this only of "{part.group()}". Keep that.'
