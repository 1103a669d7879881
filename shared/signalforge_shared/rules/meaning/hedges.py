"""A sentence must say a thing no more firmly than its source does."""

import re
from collections.abc import Iterable, Iterator

from signalforge_shared.rules.meaning import speech
from signalforge_shared.rules.meaning.comparison import (
    Comparison,
    Problem,
    clause_around,
    clauses,
    governed,
    only_under,
    word_class,
)
from signalforge_shared.text import words

_REACH = 6  # content words
_RESTATED = 2  # of those words, or all if there are fewer

# A capital makes "May" a month, except in a title, where a verb follows it.
_POSSIBLE = word_class(
    r"(?-i:may|(?<=\w )(?<!\b[IiOo][nf] )May(?= [A-Z][a-z]+ [A-Za-z]))"
    r"|might|could(?!n| not)|possibly|potentially"
    r"|perhaps|probably|(?<!un)likely|expected to|(?:appears?|seems?) to|mull(?:s|ing)"
    r"|considering|considers(?= \w+ing)|weighing|in talks|(?:believed|thought) to|almost certainly",
    "可能|恐(?![怖慌懼嚇])|或將|有望|考慮|研議|評估|預[估料期]",
)
_ALLEGED = word_class(
    r"alleg(?:e[sd]?|edly|ing|ations?)|reportedly|suspected|accus(?:ed|es|ing)|rumou?r(?:s|ed)?"
    r"|purported(?:ly)?|apparently|supposedly|said to|claim(?:s|ed|ing)? (?:that|to)|unconfirmed"
    r"|charge[sd] (?:that|with|of|s?he|they)",
    "據傳|傳出|據稱|疑似|涉嫌|指控|聲稱|被控",
)
_INTENDED = word_class(
    r"will|would|should|soon|(?:plan(?:s|ned|ning)?|aim(?:s|ing)?|intends?|hop(?:es?|ing)|wants?"
    r"|set|about|prepar(?:es|ing)|threaten(?:s|ed|ing)?|scheduled|slated|poised|looking|tr(?:y|ies"
    r"|ying)|attempt(?:s|ing)|(?:vow|promis|pledg|agre)(?:e?s|ed)) to"
    r"|propos(?:es?|ed|ing|al)|planned|draft|set for"
    r"|seek(?:s|ing)?|sought|urg(?:es?|ed|ing)|call(?:s|ed|ing)? (?:for|on)|demand(?:s|ed|ing)"
    r"|at risk of|upcoming|forthcoming",
    "將(?![軍領近])|擬|計[畫劃]|打算|預[計定]|提議|建議|草案|要求|呼籲|敦促",
)
# These put all of their sentence in doubt, wherever they stand.
_HEARSAY = word_class(
    r"according to (?:an? |the )?(?:\w+ )?(?:reports?|sources?|leak(?:er|s)?|people familiar)"
    r"|(?:reports?|sources?) sa(?:ys?|id)|(?<=[:–—-] )(?:reports?|sources?)$"
    r"|it(?:['’]s| is| was) (?:claimed|reported|said|rumou?red)"
)
_FORETOLD = word_class(r"will|\w+['’]ll", "將(?![軍領近])")
_CONDITIONAL = word_class(
    "if|unless|would|can|expect\\w*|according", "若|如果|恐|可能|預[計估期料]"
)
# In a title, "Orbix to cut jobs" is the future.
_HEADLINE_FUTURE = re.compile(r"^(?:[A-Z][\w.'’&-]* ){1,3}(?=[Tt]o [A-Za-z])[Tt]o")
_DONE = word_class(
    r"ha(?:s|ve)(?: \w+ly| been| now| already)* (?:\w+(?:ed|en)|\w*(?:ght|[^s]t|wn|de|ld|on|un))"
    r"|now|already",
    "已|了",
)
# Those of speech are left out, since "said" leaves open when the thing itself happens.
_IRREGULAR_PASTS = dict(
    re.findall(
        r"(\w+):(\w+)",
        "became:become began:begin bought:buy broke:break brought:bring built:build came:come "
        "chose:choose fell:fall flew:fly gave:give got:get grew:grow held:hold kept:keep laid:lay "
        "led:lead left:leave lost:lose made:make met:meet paid:pay ran:run rose:rise sent:send "
        "sold:sell spent:spend stole:steal struck:strike took:take went:go withdrew:withdraw won:win",
    )
)
_PAST = re.compile(
    r"\b(?:was|were|(?<!be )(?<!being )(?<!a )(?<!an )(?<!the )(?<!-)"
    rf"(?:[a-z]{{3,}}ed|{'|'.join(_IRREGULAR_PASTS)}))\b(?!['’]t)"
)

# What a sentence may have in place of each. These are generous, as any of them shows some care.
_LEAVES_OPEN = word_class(
    r"may|might|could|can|would|should|if|whether|unless|possib\w+|potential\w*|perhaps|probabl\w+"
    r"|(?:un)?likel\w+|expect\w*|appear\w*|apparent\w*|seem\w*|consider\w*|mull\w*|weigh\w*|talks"
    r"|believ\w+|thought|think\w*|risk\w*|threat\w*|fear\w*|chance|suggest\w*|hint\w*|signal\w*"
    r"|predict\w*|forecast\w*|estimat\w+|project(?:s|ed)|explor\w+|eye(?:s|ing)|look(?:s|ing)"
    r"|poised|set to|(?:is|are) due(?! to)|plans? (?:\w+ ){0,3}to|on track|allow(?:s|ing)?|let(?:s|ting)?"
    r"|enabl\w+|able|warn\w*|negotiat\w+",
    "[可恐或若疑似能]|有望|考[慮量]|研[議擬]|評估|預[估料期計測]|如果|是否|風險|傳|估|料",
)
_LIES_AHEAD = word_class(
    r"will|\w+['’]ll|won['’]t|shall|must|(?-i:to (?!the\b|an?\b|its\b)[a-z]+)|(?:is|are) \w+ing"
    r"|plan(?:s|ned|ning)?|aim\w*|intend\w*|hop\w+|want\w*|seek\w*|sought|prepar\w+|propos\w+|promis\w+|vow\w*"
    r"|pledg\w+|due|schedul\w+|slated|soon|upcoming|coming|next|later|future|draft|bill|ahead"
    r"|announc\w+|(?:arrive|start|begin|launche|come|open|goe|take|end|get)s|from|yet",
    "[將擬要欲盼起]|(?<![準員國議大協工社峰者管])會|計[畫劃]|打算|預[計定]|提[議案]|建議|草案|未來|明[年天日]|下[週月]",
)


# "Has announced" and "has agreed to" report a step, and leave the thing itself ahead.
_STILL_AHEAD = word_class(
    r"may|might|could|(?:announc|unveil|reveal|confirm|warn|ask|urg|propos|promis|pledg|vow|agre"
    r"|fil|show|teas|outlin|approv|launch|introduc)\w*|said|told|to [a-z]+|plans?|next|starting|yet",
    "[將擬可恐]|宣布|表示|提[出議]|同意|批准",
)
# Whoever is named as saying a thing answers for it.
_ATTRIBUTES = word_class(
    r"suspect\w*|suspicion|charge[sd]|claim\w*|may|might|leak\w*", "[傳疑涉控稱]"
)
_DENIAL = word_class(r"den(?:y|ies|ied)|(?:dismiss|reject)(?:es|s|ed)", "否認|駁斥")

_WHEN = word_class("when(?:ever)?")
_RELATIVE = re.compile(r"\b(?:that|which)(?:, [^,]{1,60},)? $")
_PURPOSE = re.compile(r"\bso (?:that )?\w+ $")
_A_GROUP = re.compile(r"\b[a-z]{3,}s $")

_DOUBTS = (_POSSIBLE, _ALLEGED, _LEAVES_OPEN)


def problems(compared: Comparison) -> Iterator[Problem]:
    for mark in _dropped(compared):
        yield "dropped_hedge", f'The source has "{mark.group()}". Say it no more firmly.'


def is_open(text: str) -> bool:
    """Whether it puts anything in doubt or in the future."""
    return _has_any(text, *_DOUBTS, _INTENDED, _LIES_AHEAD)


def _dropped(compared: Comparison) -> Iterator[re.Match[str]]:
    sentence = compared.sentence
    if not _has_any(sentence, _POSSIBLE, _ALLEGED, _ATTRIBUTES, speech.REPORTING, _DENIAL):
        yield from _restated(_ALLEGED.finditer(compared.passage), compared, _RESTATED)
        yield from _HEARSAY.finditer(compared.passage)
    doubts = [mark for mark in _POSSIBLE.finditer(compared.passage) if not _describes(mark)]
    if not _has_any(sentence, *_DOUBTS):
        yield from _restated(doubts, compared, _RESTATED)
    # A "will" that the source nowhere has can only have been made of its "may".
    is_foretold = _FORETOLD.search(sentence) and not _has_any(compared.source, _FORETOLD)
    if is_foretold and not _has_any(sentence, _POSSIBLE, _ALLEGED, _CONDITIONAL):
        yield from _restated(doubts, compared, 1)
    if not is_open(sentence) and _is_past(sentence):
        plans = (mark for mark in _INTENDED.finditer(compared.passage) if not _describes(mark))
        yield from _restated((p for p in plans if _is_told_of(p, compared)), compared, _RESTATED)
    # To say outright that a thing is done is the boldest step, so less is needed to show it.
    for clause in clauses(sentence):
        if _is_done(clause):
            yield from _undone(Comparison(clause, compared.passage, compared.source))


def _undone(compared: Comparison) -> Iterator[re.Match[str]]:
    """The hedges over what a clause calls done, unless the source too says that it is."""
    title = compared.title
    done = (clause for clause in clauses(compared.source) if _is_done(clause))
    if compared.is_translated or any(len(words.terms(each) & compared.terms) > 1 for each in done):
        return
    # A title may well look ahead from a thing that the quote says is done.
    for text in (
        (compared.passage,) if _DONE.search(compared.passage) else (compared.passage, title)
    ):
        marks = (mark for kind in (_POSSIBLE, _INTENDED) for mark in kind.finditer(text))
        yield from _restated((mark for mark in marks if not _describes(mark)), compared, 1)
    yield from _restated(_HEADLINE_FUTURE.finditer(title), compared, 1)


def _restated(
    marks: Iterable[re.Match[str]], compared: Comparison, fewest: int
) -> Iterator[re.Match[str]]:
    """A sentence may leave a hedge out together with what it hedges."""
    said = _said(compared)
    for mark in marks:
        hedged = only_under(mark, _REACH)
        is_restated = hedged and len(hedged & said) >= min(len(hedged), fewest)
        if compared.has_several_quotes and not only_under(mark, 1) & said:
            is_restated = False
        if is_restated or compared.is_translated:
            yield mark


def _is_told_of(plan: re.Match[str], compared: Comparison) -> bool:
    """Whether the sentence has the plan's verb, or calls what it is about done.

    A sentence about the past may well name the things that a plan is about.
    """
    has_its_verb = words.terms(governed(plan, 1)) & _said(compared)
    done = " ".join(clause for clause in clauses(compared.sentence) if _DONE.search(clause))
    return compared.is_translated or bool(
        has_its_verb or words.terms(done) & only_under(plan, _REACH)
    )


def _said(compared: Comparison) -> frozenset[str]:
    verbs = (_IRREGULAR_PASTS.get(word, "") for word in compared.sentence.split())
    return compared.terms | words.terms(" ".join(verbs))


def _describes(mark: re.Match[str]) -> bool:
    """ "A flaw that could let attackers in" says what the flaw is like, and doubts nothing."""
    is_relative = bool(_RELATIVE.search(mark.string, 0, mark.start()))
    is_unreal = mark.string.startswith(" have", mark.end())
    before = clause_around(mark.string, *mark.span())[0]
    if mark.group() in ("could", "will"):
        return (is_relative or bool(_PURPOSE.search(before))) and not is_unreal
    # "When users would visit" is a habit, and "inspectors seeking access" says who they are.
    is_a_habit = mark.group() == "would" and _WHEN.search(before)
    return bool(is_a_habit or (mark.group().split()[0].endswith("ing") and _A_GROUP.search(before)))


def _is_done(clause: str) -> bool:
    is_ahead = _has_any(clause, *_DOUBTS, _INTENDED, _STILL_AHEAD)
    return bool(_DONE.search(clause)) and not is_ahead


def _is_past(sentence: str) -> bool:
    """The present tense often stands for the future, as in "the tablet has a larger screen"."""
    return bool(_DONE.search(sentence) or _PAST.search(sentence))


def _has_any(text: str, *classes: re.Pattern[str]) -> bool:
    return any(each.search(text) for each in classes)
