"""Packs the three networks into the one file that leafgrade loads: `python -m training.bundle`."""

import argparse
import json
import zipfile
from pathlib import Path

from training.diagnosis import CLASSES
from training.photos import ROOT, RUNS

NETWORKS = ("finder", "tissue", "diagnosis")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", default="potato")
    parser.add_argument("--out", type=Path, default=ROOT / "packages/inference/models/potato.lgm")
    for network in NETWORKS:
        parser.add_argument(f"--{network}", default=network, help="its folder under training/runs")
    options = parser.parse_args()
    manifest = {
        "format": 1,
        "name": options.name,
        "parent": None,
        "finderSide": 416,
        "cropSide": 256,
        "tissueClasses": ["background", "healthy", "lesion"],
        "crop": "potato",
        "diagnoses": CLASSES,
    }
    options.out.parent.mkdir(parents=True, exist_ok=True)
    # Entries carry no date, so the same networks always give the same SHA-256.
    with zipfile.ZipFile(options.out, "w") as bundle:
        bundle.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest, indent=2))
        for network in NETWORKS:
            graph = RUNS / getattr(options, network) / f"{network}.onnx"
            bundle.writestr(zipfile.ZipInfo(graph.name), graph.read_bytes())


if __name__ == "__main__":
    main()
