"""The apple network as the two graphs that a model file holds."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.apple.network import AppleNetwork, enlarged, evidence
from training.export import as_bytes, as_planes, chances_of, export, feature_names

# Added to the tissue logits. On validation photos the network draws lesions too small.
LEANING = (0.0, -0.7, 0.0)


class AppleTissueGraph(nn.Module):
    def __init__(self, network: AppleNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        reading = self.network.read(as_planes(pixels))
        diseases = enlarged(chances_of(reading.diseases), 4)
        tissue = chances_of(reading.tissue + torch.tensor(LEANING)[:, None, None])
        return as_bytes(tissue), as_bytes(diseases), *reading.features


class AppleDiagnosisGraph(nn.Module):
    def __init__(self, network: AppleNetwork, temperature: float) -> None:
        super().__init__()
        self.network, self.temperature = network, temperature

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        planes = as_planes(pixels)
        reading = self.network.read(planes)
        maps = evidence(reading, planes[:, 1:2].clamp(max=1), chances_of(reading.tissue)[:, 2:])
        contrast = (maps - maps.mean(1, keepdim=True)).relu()
        # Smoothed, the map peaks in the middle of a lesion and not on its rim.
        heat = contrast + functional.avg_pool2d(contrast, 3, 1, 1)
        return (maps.sum((2, 3)) / self.temperature).softmax(1), heat


def export_apple(network: AppleNetwork, temperature: float, folder: Path) -> None:
    outputs = ["chances", "diseases", *feature_names(1)]
    export(AppleTissueGraph(network), outputs, folder / "tissue.onnx")
    export(
        AppleDiagnosisGraph(network, temperature), ["chances", "heat"], folder / "diagnosis.onnx"
    )
