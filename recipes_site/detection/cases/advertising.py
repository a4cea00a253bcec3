"""Why a post is taken for an advertisement, in English and Japanese."""

from food_db.promotion.signs import Part, Sign
from recipes_site.detection.flags.promotion import NO_RECIPE

_NO_RECIPE = ("it names no food or dish", "食材も料理名も書かれていない")
_FOUND = ("{place} has {signs}", "{place}に{signs}がある")
_PLACES = {
    Part.TITLE: ("in or near its title, it", "タイトルやその周辺"),
    Part.DESCRIPTION: ("in or near its description, it", "紹介文やその周辺"),
    Part.INGREDIENT: ("in or near ingredient {line}, it", "材料{line}行目やその周辺"),
    Part.STEP: ("in or near step {line}, it", "手順{line}やその周辺"),
    Part.LINK: ("behind its linked words, it", "本文のリンク先"),
}
_SIGNS = {
    Sign.LINK: ("a link", "リンク"),
    Sign.SHORT_LINK: ("a shortened link", "短縮リンク"),
    Sign.REFERRAL_LINK: ("a referral link", "紹介・アフィリエイトのリンク"),
    Sign.EMAIL: ("an e-mail address", "メールアドレス"),
    Sign.PHONE: ("a phone number", "電話番号"),
    Sign.ACCOUNT: ("an account name", "アカウント名"),
    Sign.MESSENGER_ID: ("a messenger contact", "メッセンジャーの連絡先"),
    Sign.COUPON_CODE: ("a coupon or referral code", "クーポン・招待コード"),
    Sign.POINTER: ("a pointer to a profile, shop or inbox", "プロフィール・店・DMなどへの誘導"),
    Sign.WATCHED: ("a word or domain that this site watches", "監視リストの語句かドメイン"),
    Sign.DISGUISE: ("disguised spelling", "表記の偽装"),
    Sign.PRICE: ("a sum of money", "金額"),
    Sign.OFF_TOPIC: ("words that name no food or source", "食材や出典に触れない文"),
    Sign.WORDING: ("wording common in advertisements", "広告によくある言い回し"),
    Sign.MESSENGER: ("a messenger's name", "メッセンジャーの名前"),
    Sign.COUPON: ("talk of a coupon or code", "クーポンやコードの話"),
    Sign.BUY: ("talk of buying or selling", "購入・販売の案内"),
    Sign.JOIN: ("a call to sign up or take part", "登録・参加の誘い"),
    Sign.CONTACT: ("a call to get in touch", "連絡の誘い"),
    Sign.FOLLOW: ("a call to follow or share", "フォロー・拡散の誘い"),
    Sign.CLICK: ("a call to visit", "アクセスの誘い"),
    Sign.DISCOUNT: ("a bargain", "値引きの話"),
    Sign.FREE: ("something for free", "無料・特典の話"),
    Sign.HURRY: ("pressure to act", "急がせる言葉"),
    Sign.PRIZE: ("a prize", "懸賞の話"),
    Sign.WARES: ("goods or services on offer", "商品・サービスの案内"),
    Sign.MONEY: ("talk of making money", "もうけ話"),
    Sign.LOANS: ("talk of loans or insurance", "融資・買取の話"),
    Sign.GAMBLING: ("talk of gambling", "ギャンブルの話"),
    Sign.CURES: ("talk of pills, slimming or cures", "薬・減量・美容の話"),
    Sign.DATING: ("talk of dating or fortune-telling", "出会い・占いの話"),
    Sign.FAKES: ("talk of fakes or dubious services", "偽物・不審なサービスの話"),
}


def describe_promotion(reason: str, language: str = "en") -> str:
    words, is_japanese = reason.split(), language == "ja"
    clauses = [_NO_RECIPE[is_japanese]] if NO_RECIPE in words else []
    if pitch := words[len(clauses) :]:
        part, line, *names = pitch
        *others, last = (_SIGNS[Sign[name]][is_japanese] for name in names)
        comma, conjunction = ("、", "、") if is_japanese else (", ", " and ")
        signs = comma.join(others) + conjunction + last if others else last
        place = _PLACES[Part[part]][is_japanese].format(line=line)
        clauses.append(_FOUND[is_japanese].format(place=place, signs=signs))
    return ("。" if is_japanese else "; ").join(clauses)
