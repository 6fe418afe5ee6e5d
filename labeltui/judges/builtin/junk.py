"""Tells texts that say nothing: test posts, errors, and a model's refusals."""

import re
from functools import cache, lru_cache

from labeltui.evidence.word import fold
from labeltui.model.tree import FAILED_LABEL

_LONGEST = 300
_NO_LETTERS = re.compile(r"[\W\d_]+")
# Compiled on first use: the first screen needs only the patterns for errors.
_compiled = cache(re.compile)
_TEST_POST = (
    r"(?:(?:thisis|just|only)*a?(?:test(?:ing)?|dummy|sample)+(?:post|comment|message|entry|text"
    r"|submission|only)?)+(?:(?:please)?(?:ignore|delete)(?:this|me)?(?:please)?)?"
    r"|(?:(?:これは)?(?:テスト|てすと|ダミー|サンプル|動作確認)+(?:用|の)*(?:投稿|送信|入力|コメント|データ|回答)?"
    r"(?:です|中)?)+(?:(?:無視|削除)して(?:ください|下さい))?"
    r"|(?:asdf|qwer|zxcv|hoge|ほげ)\w{0,12}|loremipsum\w*|あいうえお\w{0,5}|(\w)\1{2,}"
)
_NO_ARGUMENT = (
    r"as an? (?:ai|(?:ai )?language model|ai (?:assistant|model)),|<think>"
    r"|here (?:is|are) the (?:extracted|list of) (?:argument|opinion)"
    r"|(?:(?:i['’]m|i am) sorry|i apologi[sz]e|sorry|unfortunately)\W+(?:but )?i (?:can|am un)"
    r"\S* (?:to )?(?:help(?: with (?:that|this)|\W*$)|assist|comply|fulfil|extract)"
    r"|以下は.{0,12}抽出(?:され|し)た"
    r"|i (?:cannot|can['’]t|am unable to) (?:assist|comply|fulfil|extract|help with (?:that|this))"
    r"|(?:there (?:is|are) )?no (?:\w+ )?(?:argument|opinion)s? (?:\w+ ){0,2}"
    r"(?:found|provided|extracted|identified|present|in (?:this|the) (?:input|text|comment))"
    r"|please provide (?:the|a|an|some) (?:input|text|comment)s?\b"
)
_NO_ARGUMENT_IN_JAPANESE = (
    r"aiとして、.{0,20}(?:意見|感情)[はを]持"
    r"|申し訳(?:ありません|ございません)が.{0,40}(?:お答え|お応え|お手伝い|抽出|処理)\w{0,6}できません"
    r"|.{0,30}(?:意見|議論|主張)[はがを].{0,6}抽出できません"
    r"|(?:.{0,8}(?:入力|テキスト|コメント|文章).{0,20}|該当する|具体的な)?(?:意見|議論|主張)[はが]"
    r"(?:見つかり|含まれてい)ません"
)
_FAILED = re.compile("エラーで.{1,12}できませんでした")
_ERROR = re.compile(
    r"\W*(?:null|nan|undefined|\[object object\])\W*$|none$"
    r"|\W*(?:error|エラー)\W*$|(?-i:\w*(?:Error|Exception))(?: code)?:|traceback \("
    r"|(?:an? )?(?:unexpected )?error (?:has )?occurred|(?:failed|unable) to generate\b"
    r"|エラーが発生しました",
    re.IGNORECASE,
)


def is_test_post(text: str) -> bool:
    # Most texts are ruled out by how they begin.
    return (
        len(text) <= 60
        and (_may_begin_a_test(first := text[:1]) or text[1:2] == first)
        and _compiled(_TEST_POST).fullmatch(_NO_LETTERS.sub("", fold(text))) is not None
    )


@lru_cache(maxsize=1 << 12)
def _may_begin_a_test(character: str) -> bool:
    first = fold(character)
    return not first.isalpha() or first in "tjoadsqzhlこテてダサ動ほあ"


def is_refusal(text: str) -> bool:
    if "ません" in text:
        pattern = _NO_ARGUMENT_IN_JAPANESE
    elif text[:1].isascii():
        pattern = _NO_ARGUMENT
    else:
        return False
    return len(text) <= _LONGEST and _compiled(pattern).match(text[:120].lower()) is not None


def is_error_text(text: str) -> bool:
    is_error = FAILED_LABEL in text or _FAILED.search(text) or _ERROR.match(text.strip())
    return bool(is_error) or is_refusal(text)
