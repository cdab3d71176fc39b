"""The default method's evidence, added up: the near context, the far one and the document."""

from whichsense.methods import discourse
from whichsense.methods.base import Candidates, Evidence, Method, Scores
from whichsense.methods.neural import explain_by_hiding

_FAR, _DISCOURSE = 0.5, 1.2  # weights, chosen on held-out text


class Blend:
    """The calibration is that of `near`."""

    by_score_alone = False

    def __init__(self, near: Method, far: Method) -> None:
        self.calibration = near.calibration
        self._near, self._far = near, far

    def score(self, candidates: Candidates) -> Scores:
        values = self._near.score(candidates).values + _FAR * self._far.score(candidates).values
        odds = values + self.calibration.reading * candidates.reading
        # An occurrence without evidence of its own stays a fallback.
        return Scores(values + _DISCOURSE * discourse.support(candidates, odds) * (values != 0))

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        return explain_by_hiding(self, candidates)
