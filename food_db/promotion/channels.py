"""Links, addresses, phone numbers, accounts and codes, also when they are written to be missed.

Every repetition in these patterns is bounded, so their time is linear in the text's length.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from food_db.promotion.cues import domains, spelled
from food_db.promotion.signs import CHANNELS, WATCHED_WEIGHT, Found, Sign

DISGUISED = Found(Sign.DISGUISE, 3)
_WEIGHTS = {
    Sign.CREDIT: -2,
    Sign.LINK: 2,
    Sign.ACCOUNT: 2,
    Sign.PHONE: 2,
    Sign.SHORT_LINK: 3,
    Sign.EMAIL: 2,
    Sign.MESSENGER_ID: 4,
    Sign.COUPON_CODE: 4,
    Sign.REFERRAL_LINK: 4,
    Sign.WATCHED: WATCHED_WEIGHT,
}
_SIGNING_OFF = re.compile(r" ?(?:まで|へ|から|にて|today|now)?(?:どうぞ)?[^\w)]{0,20}")


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII | re.IGNORECASE)


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


def _written_out(sign: str) -> str:
    """(dot), [.], ドット"""
    word = _any_of(spelled()[sign])
    japanese = _any_of(each for each in spelled()[sign] if not each.isascii())
    bracketed = rf" ?[(\[{{<【「] ?(?:{word}|{re.escape(sign)}) ?[)\]}}>】」] ?"
    return rf"{bracketed}|[ _-]?(?:{japanese}|(?<![a-z]){word}(?![a-z]))[ _-]?"


_LABEL = r"[a-z0-9][a-z0-9-]{0,62}+"
_ENDING = rf"(?:{_any_of(domains('ending') + domains('word'))}(?!\w)|コム)"
_LINK = _pattern(
    r"(?<![\w.+-])(?P<lead>h?[tx*]{1,2}ps?://|[\w.+-]{1,64}+@)?"
    rf"(?P<host>(?:{_LABEL}\.){{1,8}}(?P<ending>[a-z]{{2,24}}+|\d{{1,3}}+))(?![\w@])"
    r"(?P<path>(?:[/?#][!#-'*-~]{0,500}+)?)"
)
_JAPANESE_NAME = _pattern(rf"[ぁ-鿿]\.{_ENDING}|\w\.コム")
_REFERRAL = _pattern(
    r"[?&](?:aff\w{0,10}|refer\w{0,10}|invite\w{0,5}|partner|promo|coupon|via)="
    r"|[?&](?:ref|tag)=[\w-]{0,30}\d|/(?:aff|ref|refer|referral|inv|invite)/"
)
_HIDDEN_DOT = _pattern(rf"(?<=[\wぁ-鿿])(?:{_written_out('.')}| \. ?|[。・★☆●◆])(?={_ENDING})")
# A plain "at" comes before many an honest link.
_HIDDEN_AT = _pattern(rf"(?<=\w)(?! at )(?:{_written_out('@')}| @ |[★☆●◆])(?={_LABEL}\.[a-z]{{2}})")
_SPACED = re.compile(r"(?<![!-~])[!-~](?: [!-~](?![!-~])){5,200}")

_DATE = 8  # digits
_DASH = "[-. ‐−–ー]"
_PHONE = _pattern(
    r"(?<![\w.,/#-])(?:"
    rf"\+ ?\d(?:[()]?{_DASH}?\(?\d){{8,13}}"  # international
    rf"|(?:1{_DASH}?)?\(?[2-9]\d\d(?:\){_DASH}?|{_DASH}|/)\d{{3}}{_DASH}\d{{4}}"  # North American
    rf"|1-8\d\d-[a-z\d-]{{7,10}}"
    rf"|\(?0[1-9]\d{{0,3}}[()]?{_DASH}?\d{{2,4}}[()]?{_DASH}?\d{{3,4}}"  # national
    r")(?![\w%]|-\d)"
)
# These are numbers to call only beside a word that says so.
_SHORT_PHONE = _pattern(r"(?<![\w.,/#-])(?:[2-9]\d\d-\d{4}|(?<=to )\d{5,6}|[2-9]\d{9})(?![\w%-])")
_DIGIT_WORDS = {word: digit for digit in "0123456789" for word in spelled()[digit]}
_DIGIT = _pattern(rf"\d|{_any_of(_DIGIT_WORDS)}")
_DIGITS = _pattern(
    rf"(?<![\w.,/-])(?:{_DIGIT.pattern})"
    rf"(?:[^\w/:%〇ぁ-鿿]{{0,3}}+(?:[のー] ?)?(?:{_DIGIT.pattern})){{6,12}}(?![\w%])"
)

_ACCOUNT = _pattern(r"(?<![\w@])[@$](?=[\w.]{0,30}[a-z]{3})(?!\d{1,4}[a-z]{1,8}\b)[\w.]{3,30}\w")
_AT_NAME = _pattern(r"@\w{5,30}")
_NAME = _pattern(r"(?<![\w.@#-])[a-z][\w.#-]{2,30}\w(?![\w@])")
_LABELLED = _pattern(
    r"(?:\bid|username|handle|アカウント)(?: is|は)? ?[:→=「]? ?(@?\w[\w.-]{3,30})"
)
_UNLIKE_A_WORD = _pattern(r"[_\d]|\w\w\.\w\w|(?-i:[a-z][A-Z][a-z]{1,20}[A-Z])")
# Messengers whose names are everyday words, right before an id.
_MESSENGER = re.compile(
    r"(?:\b(?:LINE|Line:|WA|TG|[Ss]nap(?: me)?:?|Signal)|[ラら].?[イい].?[ンん]|カカオ)"
    r"[ :→⇒➡>=は]{0,4}(?:ID|id|@|\+?\d[\d -]{8}|[A-Za-z]{2,20}[_\d])"
)
_CODE = re.compile(
    r"(?<![\w-])(?:[A-Z][A-Z-]{1,15}\d[A-Z\d-]{0,10}|\d{1,3}[A-Z]{2}[A-Z\d]{2,4}|\d{1,3}[A-Z]{3,15})(?![\w-])",
    re.ASCII,
)
_NAMED_CODE = re.compile(
    r"(?i:code|coupon|コード|クーポン|合い?言葉)(?: is|は)?[ :「【\"“『]{0,3}"
    r"([A-Z]{4,20}\b|[A-Za-z]{2,15}\d\w{0,10}|(?<=[「【\"“『])[^」】\"”』]{2,20})",
    re.ASCII,
)


def undisguised(text: str) -> str:
    """With its spaced letters joined, and the dots and at signs of its addresses put back."""
    text = _SPACED.sub(lambda run: run[0].replace(" ", ""), text).replace(" _ ", "_")
    return _HIDDEN_AT.sub("@", _HIDDEN_DOT.sub(".", text))


def without_links(text: str) -> str:
    return _LINK.sub("", text)


def find_channels(
    text: str, cues: Sequence[Found], watched: Collection[str], allowed: Collection[str]
) -> tuple[list[Found], str]:
    """Those of a sentence that has these cues, and the sentence without its links."""
    links = []

    def take(link: re.Match[str]) -> str:
        if sign := _kind_of(link, watched, allowed):
            # A cook cites a page, at the end too. An advertiser more often gives a whole site.
            is_page = sign == Sign.LINK and link["path"].strip("/.?")
            links.append(_channel(sign, link["host"], "" if is_page else text, link.end()))
        return " " if sign else link[0]

    rest = _LINK.sub(take, text)
    # ドットコム is how such a name is written, and no disguise.
    links += [_channel(Sign.LINK, "")] if _JAPANESE_NAME.search(rest) else []
    phones = list(_phones(rest, any(cue.sign == Sign.CONTACT for cue in cues)))
    return [*links, *phones, *_names(rest, cues, phones)], rest


def _kind_of(
    link: re.Match[str], watched: Collection[str], allowed: Collection[str]
) -> Sign | None:
    labels, lead = link["host"].lower().split("."), link["lead"] or ""
    within = {".".join(labels[start:]) for start in range(len(labels))}
    kinds = {
        Sign.WATCHED: not within.isdisjoint(watched),
        Sign.CREDIT: not within.isdisjoint(allowed),
        Sign.EMAIL: lead.endswith("@") and link["ending"].isalpha(),
        Sign.MESSENGER_ID: not within.isdisjoint(domains("messenger")),
        Sign.REFERRAL_LINK: within & set(domains("referral")) or _REFERRAL.search(link["path"]),
        Sign.SHORT_LINK: not within.isdisjoint(domains("shortener")),
        Sign.LINK: lead.endswith("/") or labels[0] == "www" or _is_link(link),
    }
    return next((sign for sign, fits in kinds.items() if fits), None)


def _is_link(link: re.Match[str]) -> bool:
    """Whether words with a dot between them are more than a missing space."""
    name, _, ending = link["host"].rpartition(".")
    if (
        (len(name) < 2 and not link["path"][1:])
        or ending.isdigit()
        or (ending.istitle() and ending != "Com")
    ):
        return False
    if ending.lower() in domains("word"):
        return len(name) > 3 or bool(link["path"][1:])
    return ending.lower() in domains("ending") or (len(name) > 4 and link["path"][:1] == "/")


def _phones(text: str, is_called: bool) -> Iterator[Found]:
    plain = [each for each in _PHONE.finditer(text) if sum(map(str.isalnum, each[0])) > _DATE]
    plain += _SHORT_PHONE.finditer(text) if is_called else []
    yield from (_channel(Sign.PHONE, each[0], text, each.end()) for each in plain)
    for number in [] if plain else _DIGITS.findall(text):
        written = _DIGIT.findall(number)
        digits = "".join(_DIGIT_WORDS.get(each.lower(), each) for each in written)
        is_spelled = sum(not each.isdigit() for each in written) > 2 and len(set(digits)) > 1
        is_odd = len(digits) >= 10 and digits[0] == "0" and not re.fullmatch(r"[\d -]+", number)
        if (is_spelled or is_odd) and digits not in "012345678909876543210":
            yield from (_channel(Sign.PHONE, number), DISGUISED)


def _names(text: str, cues: Sequence[Found], phones: Sequence[Found]) -> Iterator[Found]:
    """Accounts and codes, which the cues beside them tell from any other word."""
    signs = {cue.sign for cue in cues}
    names = [name for name in _NAME.findall(text) if _UNLIKE_A_WORD.search(name)]
    labelled = _LABELLED.findall(text)
    accounts = _ACCOUNT.findall(text) + [name for name in labelled if name in names]
    if signs & {Sign.CONTACT, Sign.FOLLOW, Sign.POINTER}:
        accounts += [name for name in names if "_" in name[:-1]]
    yield from (
        _channel(Sign.ACCOUNT, account, text, text.rfind(account) + len(account))
        for account in accounts
    )
    if Sign.MESSENGER in signs or _MESSENGER.search(text):
        ids = [
            *accounts,
            *(phone.text for phone in phones),
            *labelled,
            *_AT_NAME.findall(text),
            *names,
        ]
        yield from (_channel(Sign.MESSENGER_ID, each) for each in ids[:1])
    if Sign.COUPON in signs or any(cue.sign == Sign.DISCOUNT and cue.weight > 1 for cue in cues):
        codes = _NAMED_CODE.findall(text) + _CODE.findall(text)
        yield from (_channel(Sign.COUPON_CODE, each) for each in codes[:1])


def _channel(sign: Sign, name: str, sentence: str = "", end: int = 0) -> Found:
    """A cook names a source in passing. An advertisement leads up to its channel, and stops."""
    is_last = sign in CHANNELS and sentence and _SIGNING_OFF.fullmatch(sentence, end)
    return Found(sign, _WEIGHTS[sign] + bool(is_last), name)
