import os

import cv2
import numpy as np
import onnxruntime
import pytest
import torch

from training import finder, tissue
from training.compose.layouts import Layouts
from training.compose.paint import flat
from training.compose.scene import Scene
from training.compose.specimen import Specimen
from training.compose.stock import Stock
from training.compose.symptoms import spreading_front
from training.export import export_diagnosis, export_finder, export_tissue
from training.loop import Run, as_batch, train
from training.losses import tissue_loss
from training.networks import Classifier, Segmenter
from training.photos import BACKGROUND, CORRECTIONS, DATA, HEALTHY, LEAF, LESION, train_split

needs_data = pytest.mark.skipif(
    not DATA.exists() and not os.environ.get("CI"), reason=f"needs the photos in {DATA}"
)


def round_leaf():
    rows, columns = np.indices((64, 64))
    label = np.where(np.hypot(rows - 32, columns - 32) < 28, HEALTHY, BACKGROUND)
    return Specimen(flat((64, 64), (60, 130, 50)), label.astype(np.uint8))


def test_an_open_label_accepts_either_tissue_but_not_background():
    def loss(winner):
        logits = torch.zeros(1, 3, 8, 8)
        logits[:, winner] = 20
        return tissue_loss(logits, torch.full((1, 8, 8), LEAF, dtype=torch.uint8)).item()

    assert loss(1) < 0.01 and loss(2) < 0.01 and loss(0) > 5


@pytest.mark.parametrize("coverage", [0.1, 0.5, 1.0])
def test_a_drawn_lesion_covers_what_was_asked(coverage):
    leaf = round_leaf()
    inside = spreading_front(np.random.default_rng(1), leaf, coverage) > 0
    assert inside[leaf.outline > 0].mean() == pytest.approx(coverage, abs=0.04)


@pytest.mark.parametrize(("gap", "touching"), [(45, True), (70, False)])
def test_only_touching_leaves_have_a_seam(gap, touching):
    scene, leaf = Scene(np.random.default_rng(1), flat((160, 160), (230, 230, 230))), round_leaf()
    for x in (40, 40 + gap):
        assert scene.lay(leaf, leaf.placement(x, 80, 56, 0))
    assert finder.targets(scene)[..., 2].any() == touching


def test_training_learns_and_resumes_from_its_checkpoint(tmp_path):
    leaf = round_leaf()
    leaf.pixels[24:40, 24:40], leaf.label[24:40, 24:40] = (90, 60, 40), LESION
    leaf.pixels[leaf.outline == 0] = 230
    pixels, labels = as_batch([leaf.pixels] * 2), torch.from_numpy(np.stack([leaf.label] * 2))
    losses = []

    def train_to(steps):
        network = Segmenter(3, pretrained=False)

        def batch_loss(_):
            losses.append(tissue_loss(network(pixels), labels))
            return losses[-1]

        train(Run(tmp_path, steps, 1, 1e-2), network, batch_loss, dict)

    torch.manual_seed(1)
    train_to(40)
    train_to(41)
    assert len(losses) == 41
    assert losses[-1] < losses[0] / 2


def run_both(network, export, path):
    export(network.eval())
    picture = np.random.default_rng(1).integers(1, 255, (96, 160, 3), np.uint8)
    with torch.no_grad():
        logits = network(as_batch([picture]))
    return onnxruntime.InferenceSession(path).run(None, {"pixels": picture[None]})[0], logits


def test_onnx_agrees_with_pytorch_at_another_size(tmp_path):
    torch.manual_seed(1)
    network = Segmenter(3, pretrained=False)
    ours, logits = run_both(network, lambda n: export_tissue(n, tmp_path), tmp_path / "tissue.onnx")
    assert np.abs(ours - 255 * logits.softmax(1).numpy()).max() < 1.5
    ours, logits = run_both(network, lambda n: export_finder(n, tmp_path), tmp_path / "finder.onnx")
    assert np.abs(ours - 255 * logits.sigmoid().numpy()).max() < 1.5
    ours, logits = run_both(
        Classifier(3, pretrained=False),
        lambda n: export_diagnosis(n, 2, tmp_path),
        tmp_path / "diagnosis.onnx",
    )
    assert np.abs(ours - (logits / 2).softmax(1).numpy()).max() < 1e-3


def test_a_labs_corrections_join_the_stock(tmp_path):
    leaf = round_leaf()
    mask = leaf.outline.copy()
    mask[30:34, 30:34] = 5
    cv2.imwrite(str(tmp_path / "a.jpg"), leaf.pixels)
    cv2.imwrite(str(tmp_path / "a.png"), mask)
    rows = "image,mask,mask_kind,disease,group,split\na.jpg,a.png,full,rust,1,train\n"
    (tmp_path / "index.csv").write_text(rows)
    stock = Stock(train_split((CORRECTIONS,), tmp_path), tissue.SHARES)
    assert [(one.label == LESION).sum() for one in stock.specimens.values()] == [16]


@needs_data
def test_the_data_keeps_to_its_terms():
    assert not any(photo.source == "apple-atldsd" for photo in train_split())
    assert not any(source == "coffee-bracol" for source, _ in tissue.SHARES)


@needs_data
def test_composed_pictures_depend_only_on_the_seed():
    photos = [p for p in train_split() if p.mask_kind == "full" and p.disease == "late-blight"]

    def pictures():
        layouts, rng = Layouts(Stock(photos[:60], finder.SHARES)), np.random.default_rng(5)
        made = [
            (finder.example(rng, layouts), tissue.example(rng, layouts, 256)) for _ in range(10)
        ]
        return np.stack([pixels for pair in made for pixels, _ in pair])

    assert np.array_equal(pictures(), pictures())
