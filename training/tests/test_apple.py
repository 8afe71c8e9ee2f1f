import numpy as np
import onnxruntime
import pytest
import torch

from training.apple.export import LEANING, export_apple
from training.apple.lesions import Lesions
from training.apple.network import AppleNetwork
from training.apple.photos import DISEASES, name_bits
from training.apple.tissue import diagnosis_logits
from training.compose.paint import flat
from training.compose.specimen import Specimen
from training.loop import as_batch, inherit
from training.networks import Segmenter
from training.photos import BACKGROUND, HEALTHY, LESION, Photo


def leaf_with_spot(radius):
    distance = np.hypot(*(np.indices((128, 128)) - 64))
    label = np.select([distance < radius, distance < 60], [LESION, HEALTHY], BACKGROUND)
    return Specimen(flat((128, 128), (60, 130, 50)), label.astype(np.uint8))


def test_a_composed_leaf_has_each_disease_at_about_its_share():
    wanted = {"rust": 0.3, "scab": 0.1}
    lesions = Lesions({Photo(name, "", "full", name, ""): leaf_with_spot(5) for name in wanted})
    host = leaf = leaf_with_spot(0)
    for disease, share in wanted.items():
        leaf = lesions.infected(np.random.default_rng(3), leaf, disease, share)
    for disease, share in wanted.items():
        pixels = (leaf.label == LESION | name_bits(disease)).sum()
        assert pixels / host.outline.sum() == pytest.approx(share, abs=0.05)
    assert np.array_equal(leaf.outline, host.outline)
    assert not (host.label & LESION).any()


def test_a_wider_network_inherits_the_outputs_that_the_first_had(tmp_path):
    first, wider = Segmenter(3, pretrained=False).eval(), Segmenter(4, pretrained=False).eval()
    torch.save(first.state_dict(), tmp_path / "weights.pt")
    inherit(wider, tmp_path / "weights.pt")
    pixels = 255 * torch.rand(1, 3, 64, 64)
    assert torch.allclose(wider(pixels)[:, :3], first(pixels), atol=1e-5)


def test_the_apple_graphs_agree_with_pytorch(tmp_path):
    torch.manual_seed(1)
    network = AppleNetwork(pretrained=False).eval()
    export_apple(network, 2, tmp_path)
    picture = np.random.default_rng(1).integers(1, 255, (96, 160, 3), np.uint8)
    with torch.no_grad():
        reading = network.read(as_batch([picture]))
        logits = diagnosis_logits(reading, torch.full((1, 96, 160), HEALTHY))

    def run(graph):
        return onnxruntime.InferenceSession(tmp_path / graph).run(None, {"pixels": picture[None]})

    chances, diseases, *features = run("tissue.onnx")
    leaning = reading.tissue + torch.tensor(LEANING)[:, None, None]
    assert np.abs(chances - 255 * leaning.softmax(1).numpy()).max() < 1.5
    assert diseases.shape == (1, len(DISEASES), 96, 160)
    assert [f.shape for f in features] == [f.shape for f in reading.features]
    # Untrained, its logits reach 30, so weights stored in 16 bits show in the third decimal.
    assert np.abs(run("diagnosis.onnx")[0] - (logits / 2).softmax(1).numpy()).max() < 1e-2
