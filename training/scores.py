"""Validation scores for tissue masks."""

import numpy as np

from training.arrays import Array
from training.photos import BACKGROUND, HEALTHY, LESION


def severity(label: Array) -> float:
    return 100 * float((label == LESION).sum()) / max(1, int((label != BACKGROUND).sum()))


def concordance(first: Array, second: Array) -> float:
    """Lin's concordance correlation coefficient."""
    covariance = np.mean((first - first.mean()) * (second - second.mean()))
    spread = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    return float(2 * covariance / spread)


def mask_scores(name: str, predicted: list[Array], wanted: list[Array]) -> dict[str, float]:
    ours, theirs = np.stack(predicted), np.stack(wanted)
    overlaps = [
        ((ours == kind) & (theirs == kind)).sum() / ((ours == kind) | (theirs == kind)).sum()
        for kind in (BACKGROUND, HEALTHY, LESION)
    ]
    severities = [np.array([severity(label) for label in side]) for side in (predicted, wanted)]
    return {f"{name}_miou": 100 * float(np.mean(overlaps)), f"{name}_ccc": concordance(*severities)}
