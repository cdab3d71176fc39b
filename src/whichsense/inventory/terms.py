"""Terms: words with case and inflection folded, as signatures and contexts count them."""

import re
from collections.abc import Iterable, Mapping

import Stemmer

STOP_WORDS = frozenset(
    """
    a about above across after again against all along also although am among an and another any
    are around as at be because been before being below between both but by ca can cannot could
    d did do does doing done down during e each eg either else especially etc even ever every few
    for from further g had has have having he her here hers herself him himself his how however i
    if in into is it its itself just ll m may me might mine more most much must my myself n't
    neither no nor not now of off often on once one only onto or other others ought our ours
    ourselves out over own per rather re s same shall she should since so some somebody someone
    something such t than that the their theirs them themselves then there these they this those
    though through thus to too toward towards under until up upon us usually ve very via was we
    were what when where whether which while who whom whose why will with within without wo would
    yet you your yours yourself yourselves
    """.split()  # noqa: SIM905
)

_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    """The lower-cased runs of letters and digits."""
    return _WORD.findall(text.lower())


def fold(words: Iterable[str], irregular: Mapping[str, str]) -> list[str]:
    """Each word's term. A stop word's is marked, so that no other word's stem can equal it."""
    stem = Stemmer.Stemmer("english", 0).stemWord  # not thread-safe, and cheap to make
    return ["-" + w if w in STOP_WORDS else stem(irregular.get(w, w)) for w in words]


def is_stop(term: str) -> bool:
    return term.startswith("-")
