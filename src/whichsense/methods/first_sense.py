"""The baseline: the commonest sense, whatever the context."""

import numpy as np

from whichsense.methods.base import Calibration, Candidates, Evidence, Scores


class FirstSense:
    by_score_alone = True

    def __init__(self, calibration: Calibration) -> None:
        self.calibration = calibration

    def score(self, candidates: Candidates) -> Scores:
        return Scores(np.zeros(len(candidates.rows)))

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        return [], [Evidence() for _ in candidates.rows]
