"""The one training loop: seeded, resumable, and judged on validation data."""

import argparse
import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from training.arrays import Array, Rng
from training.photos import RUNS

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Scores = dict[str, float]


@dataclass(frozen=True)
class Run:
    folder: Path
    steps: int
    seed: int
    rate: float
    start_from: Path | None = None


def parse_run(name: str, steps: int, rate: float, parser: argparse.ArgumentParser) -> Run:
    parser.add_argument("--name", default=name, help="folder under training/runs")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--rate", type=float, default=rate, help="peak learning rate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--start-from", type=Path, help="weights.pt of an earlier run")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(0)
    torch.manual_seed(options.seed)
    return Run(RUNS / options.name, options.steps, options.seed, options.rate, options.start_from)


def as_batch(images: list[Array]) -> Tensor:
    """Stacks height × width × channel images, keeping channels last in memory."""
    return torch.from_numpy(np.stack(images)).to(DEVICE).permute(0, 3, 1, 2).float()


def as_labels(labels: list[Array]) -> Tensor:
    return torch.from_numpy(np.stack(labels)).to(DEVICE)


def half_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16)


def warm_cosine(step: int, steps: int) -> float:
    warm_up = min(200, steps // 10 + 1)
    return min(1, (step + 1) / warm_up) * (0.01 + 0.495 * (1 + math.cos(math.pi * step / steps)))


def inherit(network: nn.Module, weights: Path) -> None:
    """Loads an earlier network's weights. Layers and outputs that it lacked stay as they are."""
    own = network.state_dict()
    for name, values in torch.load(weights, map_location="cpu").items():
        if name not in own:
            raise ValueError(f"{weights} is from another kind of network: it has a layer {name}")
        (own[name][: len(values)] if values.ndim else own[name]).copy_(values)


def train(
    run: Run,
    network: nn.Module,
    batch_loss: Callable[[Rng], Tensor],
    validate: Callable[[], Scores],
    encoder_share: float = 0.5,
) -> None:
    """Trains to `run.steps`, carrying on from the run's checkpoint if it has one.

    The pretrained encoder learns at `encoder_share` of the rate, so that it keeps what it knows.
    """
    run.folder.mkdir(parents=True, exist_ok=True)
    if run.start_from:
        inherit(network, run.start_from)
    network.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    named = list(network.named_parameters())
    groups = [
        {"params": [p for name, p in named if name.startswith("encoder")], "share": encoder_share},
        {"params": [p for name, p in named if not name.startswith("encoder")], "share": 1.0},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    checkpoint = run.folder / "checkpoint.pt"
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=DEVICE)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]

    started, losses = time.monotonic(), []
    for step in range(done + 1, run.steps + 1):
        network.train()
        for group in optimiser.param_groups:
            group["lr"] = run.rate * group["share"] * warm_cosine(step - 1, run.steps)
        loss = batch_loss(np.random.default_rng([run.seed, step]))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        losses.append(loss.item())
        if step % 1000 == 0 or step in (100, run.steps):
            network.eval()
            with torch.no_grad():
                scores = {"step": step, "loss": float(np.mean(losses)), **validate()}
            scores["minutes"] = (time.monotonic() - started) / 60
            print(json.dumps({key: round(value, 4) for key, value in scores.items()}), flush=True)
            losses.clear()
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            torch.save(network.state_dict(), run.folder / "weights.pt")
    network.eval()
