"""The sentences in which a site turns from the news to its reader, and asks for something.

News speaks of prices and subscribers too, but in the third person, or within quotation marks.
"""

import re

from signalforge_shared.text import sentences

SIGN = re.compile(
    r"cookie|javascript|captcha|ad ?block"
    r"|\bab+on[naei]|\bsu[bs]?scri[bp]|\bassinant|\bprenumer|подпис[кч]|訂[閱戶]|订[阅户]|会員|구독"
    r"|\d[.,]\d\d ?(?:[€$£]|eur|chf|zł|kr)|[€$£] ?\d+[.,]\d\d\b(?! ?[mbt]r?illion)",
    re.IGNORECASE,
)
"""What walls write alike across languages: the web's own words, and a subscription with its price."""

# These are too common in news to make a page suspect, and count only beside a word to the reader.
_MEMBERSHIP = re.compile(
    r"\b(?:member|supporter|premium|pay(?:ing|wall)|paid|regist|sign[ -](?:in|up)|log[ -]?in"
    r"|free (?:account|trial|articles?|stories)|mitglied|anmeld|inlog|connectez|zaloguj)"
    r"|會員|会员|登[入录]|付[費费]|ログイン|로그인",
    re.IGNORECASE,
)
# A sentence that opens with one of these orders is an appeal, whatever else it says.
_ORDER = re.compile(
    r"(?:to [^,]{1,40}, )?(?:please )?"
    r"(?:subscribe|join (?:us )?(?:now|today)|become an? (?:\w+ )?(?:member|subscriber|supporter)"
    r"|already (?:a (?:member|subscriber)|have an account|registered)\?"
    r"|(?:get|unlock|enjoy) (?:unlimited|full) (?:\w+ )?access|start your (?:free )?trial"
    r"|(?:sign (?:in|up)|log ?in|register|create an? (?:free )?account)\b.{0,30}"
    r" to (?:read|continue)|(?:accept|enable) (?:all )?(?:cookies|javascript)"
    r"|abonnez|abonnieren sie|jetzt abonnieren|abonneer|suscríb[ae]\w+|assine|prenumerera"
    r"|подпишитесь)(?!\w)|(?:立即|馬上|马上|請|请)(?:訂閱|订阅)",
    re.IGNORECASE,
)
# The page speaks of itself, or to whoever reads it. In English, "you" alone may mean anyone.
_TO_THE_READER = re.compile(
    r"\b(?:this (?:\w+ )?(?:story|article|post|content|website) (?:is|requires|uses)"
    r"|(?:read|reading|unlock|access|rest of) this (?:story|article|post)"
    r"|(?:keep|continue) reading"
    r"|^read on|read the (?:rest|full)|you(?:['’]ve| have) (?:reached|read|used)"
    r"|we use cookies|we and our partners|our (?:journalism|reporting)"
    r"|(?-i:(?<=\w )(?:Sie|Ihre?[mnr]?)|uw|tus?)|dein\w{0,2}|diese[nr] artikel|weiterlesen"
    r"|vous|votre|cet article|jouw|dit artikel|verder (?:te )?lezen|lees verder"
    r"|usted|este artículo|seguir leyendo|você|continuar lendo|tuo|questo articolo"
    r"|tw[oó]j\w{0,3}|ten artykuł|czytaj dalej|ditt|läs vidare|вы|ваш\w{0,3}|этот материал)\b"
    r"|您|本文|閱讀全文|阅读全文|繼續閱讀|继续阅读|この記事|続きを|ください|이 기사|하세요",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'“[^“”]*”|"[^"]*"|«[^«»]*»|„[^„“”]*[“”]|「[^「」]*」')


def before_one(line: str) -> str:
    """The line as far as its first appeal, or all of it."""
    own_words = _QUOTED.sub(lambda quoted: re.sub(r"\w", "x", quoted.group()), line)
    has_terms = SIGN.search(own_words) or _MEMBERSHIP.search(own_words)
    for sentence in sentences.split(own_words):
        if _ORDER.match(sentence.text) or (has_terms and _TO_THE_READER.search(sentence.text)):
            return line[: sentence.start].rstrip()
    return line
