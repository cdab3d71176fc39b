"""What counts as one token, in a text and in a lemma alike."""

import re

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad\u200c\u2060](?<!\s.))"
_CLITIC = r"['’ʼ](?i:s|re|ve|ll|d|m)(?![^\W_])"
_NOT = r"(?i:n['’ʼ]t)(?![^\W_])"
TOKEN = re.compile(
    rf"""(?=\S)(
      [A-Za-z]++(?=[\s,;!?")]|\.\s) | [,;"!?]                   # most tokens, quickly
    | (?i:[a-z]{{3,5}}://|www\.) [^\s<>"]{{0,2000}} [^\s<>".,;:!?)\]'’”]
    | [^\W_][\w.+-]{{0,63}}+ @ [\w-]{{1,63}} (?:\.[\w-]{{1,63}})+
    | [^\W_][\w.-]{{0,63}} \.(?:com|org|net|edu|gov|io) \b (?:/[^\s<>"]{{0,2000}}[\w/])?
    | (?:[A-Za-z]\.){{2,6}}(?![^\W_])
    | \d++ (?:[.,:]\d++)+
    | [A-Za-z]{{1,6}}(?={_NOT}) | {_NOT} | (?<=[^\W_]){_CLITIC}
    | [^\W_]{_LETTER}*+ (?:(?!{_CLITIC})['’][^\W\d_]{_LETTER}*+)*+
    | -{{2,}}+ | \.{{2,}}+ | `` | '' | [^\s\ufeff\u200b]
    )""",
    re.VERBOSE,
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    """The text with each lone surrogate replaced, which keeps every offset."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def words_in(text: str) -> list[str]:
    return TOKEN.findall(encodable(text))
