"""Two methods' scores, added up."""

from whichsense.methods.base import Candidates, Evidence, Method, Scores
from whichsense.methods.neural import explain_by_hiding


class Blend:
    """The `second` method's scores count `weight` times. The calibration is the first's."""

    by_score_alone = False

    def __init__(self, first: Method, second: Method, weight: float) -> None:
        self.calibration = first.calibration
        self._first, self._second, self._weight = first, second, weight

    def score(self, candidates: Candidates) -> Scores:
        first, second = self._first.score(candidates), self._second.score(candidates)
        return Scores(first.values + self._weight * second.values)

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        return explain_by_hiding(self, candidates)
