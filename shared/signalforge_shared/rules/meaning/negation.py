"""A sentence must not deny what its source states, or state what it denies."""

import re
from collections.abc import Iterator

from signalforge_shared.rules.meaning import hedges
from signalforge_shared.rules.meaning.comparison import (
    Comparison,
    Problem,
    clauses,
    governed,
    only_under,
    word_class,
)
from signalforge_shared.text import names, words

_REACH = 2  # content words

_DENIES = (
    r"not(?! only| just| least| until)|\w+n['’]t(?! just| only)|no(?![.-]| (?:less|more|\w+er) than)"
    r"|never|none|neither|nor|without|cannot|unable|nothing|nobody|yet to"
    r"|(?:fail|refus|declin)(?:e|s|es|ed|ing)? to|den(?:y|ies|ied|ying)|rul(?:es?|ed|ing) out"
)
# Alone, 不 and 無 are mostly parts of idioms.
_DENIES_IN_CHINESE = "不[會再能是予受需含願得必用]|未(?![來成滿])|沒有|無法|並[不非無]|否認|拒絕"
NEGATION = word_class(_DENIES, _DENIES_IN_CHINESE)
# Any of these can carry a negation in other words, as "unhurt", "lacks" and "despite" do.
_NEGATIVE = word_class(
    rf"{_DENIES}|no|not|un(?!der|til|ion|it|iv|veil)\w{{3,}}|non-?\w+|i[mn]\w+[ai]ble"
    r"|in(?:effect|consist|accura|suffic|adequa|complet|correct|valid|secur|activ)\w+|illegal\w*"
    r"|\w+less|free|dis(?:put|miss|agree|abl|allow|continu)\w+|instead|rather than|short of|against"
    r"|(?:lack|ban|bar|block|stop|halt|prevent|avoid|reject|refus|fail|exclud|miss|scrap|cancel"
    r"|end|drop|los|remov|resist|oppos|withh[eo]ld|spar|escap|prohibit|skip|doubt|ignor|omit"
    r"|leav|quit|exit|shut|clos|ceas|retir|abandon)(?:e?s?|\w?ed|\w?ing|ure|al)"
    r"|lost|absen\w+|zero(?!.day)|(?<![\d.,])0(?![\d.,])|until"
    r"|few|little|only|limited|intact|false\w*|wrong\w*|negative"
    r"|despite|(?:al)?though",
    "[不未沒無非否拒禁免停缺難勿僅]|取消|排除|反對|駁|失",
)
_BEFORE_A_VERB = re.compile(r"(?: to|n['’]t)$")
_ADVERB = word_class(r"\w+ly|always|ever|even|yet|still")
_UNTIL = word_class("until|before|unless", "[才前]")
_YET = word_class("yet", "尚未|還[未沒]")


def problems(compared: Comparison) -> Iterator[Problem]:
    for negation in NEGATION.finditer(compared.sentence):
        if _is_added(negation, compared):
            yield "changed_negation", f'The source has no such "{negation.group()}".'
    # A word such as "against" carries no negation if it was only copied from the quote.
    copied = {word.lower() for word in _NEGATIVE.findall(NEGATION.sub("", compared.passage))}
    own = {word.lower() for word in _NEGATIVE.findall(compared.sentence)}
    if own <= copied and not NEGATION.search(compared.sentence):
        for negation in NEGATION.finditer(compared.passage):
            if _is_dropped(negation, compared):
                yield "changed_negation", f'The quote says "{negation.group()}" of this. Keep that.'


def _is_added(negation: re.Match[str], compared: Comparison) -> bool:
    is_copied = words.stem(negation.group()) in map(words.stem, NEGATION.findall(compared.passage))
    if is_copied or _only_delays(compared.sentence, compared.passage):
        return False
    is_a_manner = negation.group().lower() == "without"  # "without fanfare" is "quietly"
    if not is_a_manner and not _NEGATIVE.search(f"{compared.title}\n{compared.passage}"):
        return True
    # A name may be far from its negation, as in "Orbix, Quill and Kestrel are not in it".
    if is_a_manner and governed(negation, 1).istitle() and NEGATION.search(compared.passage):
        return False
    denied = words.terms(governed(negation, 1))
    stating = [clause for clause in clauses(compared.source) if denied & words.terms(clause)]
    is_stated = denied & words.terms(compared.passage)
    return bool(is_stated) and not any(map(_NEGATIVE.search, stating))


def _is_dropped(negation: re.Match[str], compared: Comparison) -> bool:
    """Whether the sentence has words that the source has only where it denies something."""
    is_in_a_name = names.is_capitalised_amid_prose(compared.passage, negation.start())
    if is_in_a_name or _only_delays(compared.passage, compared.sentence):
        return False
    restated = only_under(negation, _reach_of(negation, compared)) & compared.terms
    affirming = (clause for clause in clauses(compared.source) if not _NEGATIVE.search(clause))
    return bool(restated - words.terms(" ".join(affirming)))


def _reach_of(negation: re.Match[str], compared: Comparison) -> int:
    """ "Tax charges" does not restate "failed to pay tax", since it lacks the verb."""
    word = negation.group().lower()
    denies_a_verb = _BEFORE_A_VERB.search(word) or (word == "not" and compared.has_several_quotes)
    return 1 if denies_a_verb and not _ADVERB.search(governed(negation, 1)) else _REACH


def _only_delays(negated: str, affirmed: str) -> bool:
    """ "Not until June" denies nothing of "in June", nor "not out yet" of "will be out"."""
    if _YET.search(negated) and hedges.is_open(affirmed):
        return True
    limits, shared = ({word.lower() for word in _UNTIL.findall(t)} for t in (negated, affirmed))
    return bool(limits - shared)
