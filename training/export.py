"""Writes networks as ONNX graphs that take RGB bytes, so the pipeline needs no preprocessing."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from training.networks import Classifier, Segmenter


def as_planes(pixels: Tensor) -> Tensor:
    return pixels.permute(0, 3, 1, 2).float()


def as_bytes(chance: Tensor) -> Tensor:
    return (chance * 255 + 0.5).to(torch.uint8)


def chances_of(logits: Tensor) -> Tensor:
    # onnxruntime's Softmax transposes to the last axis and back, which is slower than this.
    weights = (logits - logits.amax(1, keepdim=True)).exp()
    return weights / weights.sum(1, keepdim=True)


def feature_names(further: int = 0) -> list[str]:
    return [f"features{index}" for index in range(4 + further)]


class SegmenterGraph(nn.Module):
    def __init__(self, network: Segmenter) -> None:
        super().__init__()
        self.network = network


class FinderGraph(SegmenterGraph):
    def forward(self, pixels: Tensor) -> Tensor:
        return as_bytes(self.network(as_planes(pixels)).sigmoid())


class TissueGraph(SegmenterGraph):
    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        encoded = self.network.encoder(as_planes(pixels))
        merged = self.network.merge(encoded)
        chances = as_bytes(chances_of(self.network.logits(merged)))
        return chances, *self.network.features(encoded, merged)


class DiagnosisGraph(nn.Module):
    def __init__(self, network: Classifier, temperature: float) -> None:
        super().__init__()
        self.network, self.temperature = network, temperature

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        evidence = self.network.evidence(as_planes(pixels))
        # Adding one map to every class changes no probability, so it is no evidence.
        contrast = evidence - evidence.mean(1, keepdim=True)
        return (evidence.mean((2, 3)) / self.temperature).softmax(1), contrast.relu()


def halve_weights(model: onnx.ModelProto) -> None:
    """Stores weights as float16. The runtime widens them once, when it loads the graph."""
    casts = []
    for weight in model.graph.initializer:
        values, name = numpy_helper.to_array(weight), weight.name
        if values.dtype == np.float32 and values.size > 1000:
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            casts.append(helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    nodes = [*casts, *model.graph.node]
    del model.graph.node[:]
    model.graph.node.extend(nodes)


def export(graph: nn.Module, outputs: list[str], path: Path) -> None:
    free = torch.export.Dim.DYNAMIC
    program = torch.onnx.export(
        graph.cpu().eval().to(memory_format=torch.contiguous_format),
        (torch.zeros(2, 256, 320, 3, dtype=torch.uint8),),
        input_names=["pixels"],
        output_names=outputs,
        dynamic_shapes=({0: free, 1: free, 2: free},),
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    halve_weights(model)
    # The exporter notes source paths on every node.
    for part in (
        model.graph,
        *model.graph.node,
        *model.graph.input,
        *model.graph.output,
        *model.graph.initializer,
    ):
        part.ClearField("metadata_props")
    model.graph.ClearField("value_info")
    onnx.save(model, path)


def export_finder(network: Segmenter, folder: Path) -> None:
    export(FinderGraph(network), ["chances"], folder / "finder.onnx")


def export_tissue(network: Segmenter, folder: Path) -> None:
    export(TissueGraph(network), ["chances", *feature_names()], folder / "tissue.onnx")


def export_diagnosis(network: Classifier, temperature: float, folder: Path) -> None:
    export(DiagnosisGraph(network, temperature), ["chances", "heat"], folder / "diagnosis.onnx")
