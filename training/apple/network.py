"""One network that segments an apple leaf, names each lesion's disease and diagnoses the leaf."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.apple.photos import DIAGNOSES, DISEASES
from training.networks import ENCODER_WIDTHS, Segmenter, conv_block, doubled

# Lesions of fewer pixels than this have less than half their say in a diagnosis.
SPECK = 16.0


def enlarged(maps: Tensor, factor: float) -> Tensor:
    return functional.interpolate(maps.float(), scale_factor=factor, mode="bilinear")


class Reading(NamedTuple):
    tissue: Tensor
    # Logits of each disease, given that the place is lesion, at stride 4.
    diseases: Tensor
    # Logits of each diagnosis from the leaf's wider look, at stride 16.
    look: Tensor
    features: list[Tensor]


class AppleNetwork(Segmenter):
    def __init__(self, pretrained: bool = True) -> None:
        super().__init__(3, pretrained)
        self.context = conv_block(sum(ENCODER_WIDTHS[-2:]), 192, 1)
        self.weigh = nn.Conv2d(192, len(DIAGNOSES), 1)
        self.from_context = nn.Conv2d(192, 64, 1)
        self.from_eighth = nn.Conv2d(ENCODER_WIDTHS[2] + self.WIDTHS[2], 64, 1)
        self.name_eighth = nn.Sequential(conv_block(64, 64, 3), nn.Conv2d(64, 32, 1))
        self.from_quarter = nn.Conv2d(ENCODER_WIDTHS[1] + self.WIDTHS[1], 32, 1)
        self.name_quarter = conv_block(32, 32, 3)
        self.name = nn.Conv2d(32, len(DISEASES), 1)

    def read(self, pixels: Tensor) -> Reading:
        encoded = self.encoder(pixels)
        merged = self.merge(encoded)
        context = self.context(torch.cat([encoded[3], doubled(encoded[4])], 1))
        eighth = self.from_eighth(torch.cat([encoded[2], merged[2]], 1))
        eighth = self.name_eighth(eighth + doubled(self.from_context(context)))
        quarter = self.from_quarter(torch.cat([encoded[1], merged[1]], 1))
        quarter = self.name_quarter(quarter + doubled(eighth))
        features = [*self.features(encoded, merged), quarter]
        return Reading(self.logits(merged), self.name(quarter), self.weigh(context), features)


def evidence(reading: Reading, on_leaf: Tensor, lesion: Tensor) -> Tensor:
    """A map for each diagnosis, at stride 4, whose sum is that diagnosis's logit.

    The whole leaf has one share of the say and its lesions have another, or a 5 mm spot would be
    lost in the mean. As in `Classifier`, the map is Grad-CAM before its ReLU.
    """
    on_leaf, lesion = (functional.avg_pool2d(share, 4) for share in (on_leaf, lesion * on_leaf))
    of_leaf = on_leaf / (on_leaf.sum((2, 3), keepdim=True) + 1e-3)
    of_lesions = lesion / (lesion.sum((2, 3), keepdim=True) + SPECK / 16)
    look, diseases = enlarged(reading.look, 4), reading.diseases.float()
    named = torch.cat([diseases.amin(1, keepdim=True), diseases], 1)
    return look * (of_leaf + of_lesions) + 0.5 * named * of_lesions
