"""A sentence must say a thing no more firmly than its source does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from signalforge_shared.rules.meaning import speech
from signalforge_shared.rules.meaning.comparison import Comparison, Problem, only_under, word_class

_REACH = 6  # content words
_RESTATED = 2  # of those words, or all if there are fewer

# A capital makes "May" a month, except in a title, where a verb follows it.
_POSSIBLE = word_class(
    r"(?-i:may|May(?= (?:Be|Have|Not|Soon|Get)\b))|might|could(?!n| not)|possibly|potentially"
    r"|perhaps|probably|(?<!un)likely|expected to|(?:appears?|seems?) to|considering|mull(?:s|ing)"
    r"|weighing|in talks|(?:believed|thought) to",
    "可能|恐(?![怖慌懼嚇])|或將|有望|考慮|研議|評估|預[估料期]",
)
_ALLEGED = word_class(
    r"alleg(?:ed|edly|es|ing|ations?)|reportedly|suspected|accus(?:ed|es|ing)|rumou?r(?:s|ed)?"
    r"|purported(?:ly)?|apparently|supposedly|said to|claim(?:s|ed|ing)? (?:that|to)|unconfirmed",
    "據傳|傳出|據稱|疑似|涉嫌|指控|聲稱|被控",
)
_INTENDED = word_class(
    r"will|would|(?:plan(?:s|ned|ning)?|aim(?:s|ing)?|intends?|hopes?|wants?|seek(?:s|ing)?|set"
    r"|about|prepar(?:es|ing)|threaten(?:s|ed|ing)?|scheduled|slated|poised|looking) to"
    r"|propos(?:es?|ed|ing|al)|planned",
    "將(?![軍領近])|擬|計[畫劃]|打算|預[計定]|提議|建議|草案",
)

# What a sentence may have in place of each. These are generous, as any of them shows some care.
_LEAVES_OPEN = word_class(
    r"may|might|could|can|would|should|if|whether|unless|possib\w+|potential\w*|perhaps|probabl\w+"
    r"|(?:un)?likel\w+|expect\w*|appear\w*|apparent\w*|seem\w*|consider\w*|mull\w*|weigh\w*|talks"
    r"|believ\w+|thought|think\w*|risk\w*|threat\w*|fear\w*|chance|suggest\w*|hint\w*|signal\w*"
    r"|predict\w*|forecast\w*|estimat\w+|project(?:s|ed)|explor\w+|eye(?:s|ing)|look(?:s|ing)"
    r"|poised|set to|on track|allow(?:s|ing)?|let(?:s|ting)?|enabl\w+|able|warn\w*|negotiat\w+",
    "[可恐或若疑似能]|有望|考[慮量]|研[議擬]|評估|預[估料期計測]|如果|是否|風險|傳|估|料",
)
_LIES_AHEAD = word_class(
    r"will|\w+['’]ll|won['’]t|shall|must|(?-i:to (?!the\b|an?\b|its\b)[a-z]+)|(?:is|are) \w+ing"
    r"|plan\w*|aim\w*|intend\w*|hop\w+|want\w*|seek\w*|sought|prepar\w+|propos\w+|promis\w+|vow\w*"
    r"|pledg\w+|due|schedul\w+|slated|soon|upcoming|coming|next|later|future|draft|bill|ahead"
    r"|announc\w+|(?:arrive|start|begin|launche|come|open|goe|take|end|get)s|from",
    "[將擬要欲盼起]|(?<![準員國議大協工社峰者管])會|計[畫劃]|打算|預[計定]|提[議案]|建議|草案|未來|明[年天日]|下[週月]",
)


@dataclass(frozen=True)
class _Hedge:
    marks: re.Pattern[str]
    kept_by: tuple[re.Pattern[str], ...]


_HEDGES = (
    _Hedge(_POSSIBLE, (_POSSIBLE, _ALLEGED, _LEAVES_OPEN)),
    _Hedge(
        _ALLEGED,
        (
            _POSSIBLE,
            _ALLEGED,
            speech.REPORTING,
            word_class(r"suspect\w*|suspicion|charge[sd]|claim\w*|may|might|leak\w*", "[傳疑涉控稱]"),
        ),
    ),
    _Hedge(_INTENDED, (_POSSIBLE, _ALLEGED, _INTENDED, _LEAVES_OPEN, _LIES_AHEAD)),
)


def problems(compared: Comparison) -> Iterator[Problem]:
    for hedge in _HEDGES:
        if any(kept.search(compared.sentence) for kept in hedge.kept_by):
            continue
        for mark in hedge.marks.finditer(compared.passage):
            if compared.is_translated or _is_restated(mark, compared):
                yield "dropped_hedge", f'The quote has "{mark.group()}". Say it no more firmly.'


def _is_restated(mark: re.Match[str], compared: Comparison) -> bool:
    """A sentence may leave a hedge out together with what it hedges."""
    hedged = only_under(mark, _REACH)
    restated = hedged & compared.terms
    return bool(hedged) and len(restated) >= min(len(hedged), _RESTATED)
