"""Packs the three networks into the one file that leafgrade loads: `python -m training.bundle`."""

import argparse
import json
import zipfile
from pathlib import Path

from training.apple.photos import DIAGNOSES, DISEASES
from training.diagnosis import CLASSES
from training.photos import ROOT, RUNS

NETWORKS = ("finder", "tissue", "diagnosis")
CLASSES_BY_CROP = {
    "potato": {
        "tissueClasses": ["background", "healthy", "lesion"],
        "diagnoses": CLASSES,
    },
    "apple": {
        "tissueClasses": ["background", "healthy", *DISEASES],
        "diagnoses": DIAGNOSES,
        "terms": "For non-commercial use only: it learnt from photos under CC BY-NC-SA 4.0.",
    },
}
# One run makes the apple model's tissue and diagnosis graphs.
APPLE_RUNS = {"finder": "apple-finder", "tissue": "apple-tissue", "diagnosis": "apple-tissue"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crop", choices=list(CLASSES_BY_CROP), default="potato")
    parser.add_argument("--name", help="by default, the crop")
    parser.add_argument("--out", type=Path, help="by default, the crop's shipped file")
    for network in NETWORKS:
        parser.add_argument(f"--{network}", help="its folder under training/runs")
    options = parser.parse_args()
    crop = options.crop
    out = options.out or ROOT / f"packages/inference/models/{crop}.lgm"
    manifest = {
        "format": 1,
        "name": options.name or crop,
        "parent": None,
        "finderSide": 416,
        "cropSide": 256,
        "crop": crop,
        **CLASSES_BY_CROP[crop],
    }
    out.parent.mkdir(parents=True, exist_ok=True)
    # Entries carry no date, so the same networks always give the same SHA-256.
    with zipfile.ZipFile(out, "w") as bundle:
        bundle.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest, indent=2))
        for network in NETWORKS:
            usual = APPLE_RUNS[network] if crop == "apple" else network
            graph = RUNS / (getattr(options, network) or usual) / f"{network}.onnx"
            bundle.writestr(zipfile.ZipInfo(graph.name), graph.read_bytes())


if __name__ == "__main__":
    main()
