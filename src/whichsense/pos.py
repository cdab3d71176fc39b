"""WordNet's four parts of speech, and the other tag sets that name them."""

from whichsense.errors import InputError

NOUN, VERB, ADJECTIVE, ADVERB, OTHER = range(5)
LETTERS = "nvar"
NAMES = ("noun", "verb", "adjective", "adverb")

_TAGS = {
    NOUN: "n noun propn nn nns nnp nnps",
    VERB: "v verb vb vbd vbg vbn vbp vbz",
    ADJECTIVE: "a s j adj adjective jj jjr jjs",
    ADVERB: "r adv adverb rb rbr rbs",
}
_BY_TAG = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}


def from_tag(tag: str) -> int:
    """Read a WordNet, Penn or Universal tag; any tag without WordNet senses is OTHER."""
    return _BY_TAG.get(tag.strip().lower(), OTHER)


def parse(tag: str | None) -> int | None:
    """Read a part of speech that the user asked for."""
    if tag is None:
        return None
    pos = from_tag(tag)
    if pos == OTHER:
        raise InputError(
            f"{tag!r} is not a part of speech with senses. Use n, v, a or r, "
            "or a Penn or Universal tag such as NNS or VERB."
        )
    return pos
