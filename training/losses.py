"""Losses for labels that allow a set of classes at each pixel."""

import torch
from torch import Tensor

from training.photos import BACKGROUND, HEALTHY, LESION


def dice_loss(predicted: Tensor, wanted: Tensor) -> Tensor:
    return 1 - (2 * (predicted * wanted).sum() + 100) / (predicted.sum() + wanted.sum() + 100)


def tissue_loss(logits: Tensor, label: Tensor) -> Tensor:
    """Cross-entropy of the allowed set, plus Dice on lesions wherever the label decides them."""
    chance = logits.float().contiguous().softmax(1)
    allowed = torch.stack([label & bit != 0 for bit in (BACKGROUND, HEALTHY, LESION)], 1)
    cross_entropy = -((chance * allowed).sum(1) + 1e-7).log().mean()
    is_lesion = label == LESION
    decided = is_lesion | ~allowed[:, 2]
    return cross_entropy + 0.5 * dice_loss(chance[:, 2] * decided, is_lesion.float())
