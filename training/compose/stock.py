"""The supply of leaves that scenes are made from."""

from collections import Counter

from training.arrays import Rng
from training.compose import shapes
from training.compose.paint import pick
from training.compose.specimen import Specimen, load_specimens
from training.compose.surfaces import other_green, with_sticker
from training.compose.symptoms import Symptoms
from training.photos import LESION, Photo


class Stock:
    """`shares` gives how often each (source, disease) is drawn; a disease of "*" is any other."""

    def __init__(self, photos: list[Photo], shares: dict[tuple[str, str], float]) -> None:
        def kind(photo: Photo) -> tuple[str, str]:
            exact = (photo.source, photo.disease)
            return exact if exact in shares else (photo.source, "*")

        self.specimens = load_specimens([photo for photo in photos if kind(photo) in shares])
        self.photos = list(self.specimens)
        counts = Counter(map(kind, self.photos))
        self.weights = [shares[kind(photo)] / counts[kind(photo)] for photo in self.photos]
        blighted = [
            photo
            for photo, leaf in self.specimens.items()
            if photo.disease == "late-blight" and (leaf.label == LESION).any()
        ]
        # Lesions that people outlined are the better donors, where the stock has any.
        donors = [photo for photo in blighted if photo.mask] or blighted
        self.symptoms = Symptoms([self.specimens[photo] for photo in donors])

    def photo(self, rng: Rng) -> Photo:
        return pick(rng, self.photos, self.weights)

    def varied(self, rng: Rng, photo: Photo) -> Specimen:
        """The photo's leaf, perhaps in another green and with more disease than it had."""
        leaf, healthy = self.specimens[photo], photo.disease == "healthy"
        if rng.random() < (0.4 if healthy else 0.08):
            leaf = other_green(rng, leaf)
        if rng.random() < (0.55 if healthy else 0.12):
            leaf = self.symptoms.infect(rng, leaf)
        return leaf

    def as_photographed(self, rng: Rng) -> Specimen:
        """A leaf on its own paper. Automatic outlines are too rough to be trusted there."""
        photo = self.photo(rng)
        while photo.mask_kind == "outline":
            photo = self.photo(rng)
        untouched = photo.disease != "healthy" or rng.random() < 0.5
        return self.specimens[photo] if untouched else self.varied(rng, photo)

    def simple_leaf(self, rng: Rng) -> Specimen:
        leaf = self.varied(rng, self.photo(rng))
        forms = (
            shapes.disc,
            shapes.narrow,
            shapes.lobed,
            shapes.holed,
            shapes.stalked,
            shapes.slimmed,
        )
        if rng.random() < 0.03:
            return with_sticker(rng, leaf)
        if rng.random() < 0.25:
            shaped = pick(rng, forms, (2, 1, 1, 1, 2, 2))(rng, leaf)
            return shaped if shaped.outline.sum() > 500 else leaf
        return leaf

    def narrow_leaf(self, rng: Rng) -> Specimen:
        leaf = self.varied(rng, self.photo(rng))
        shaped = pick(rng, (shapes.narrow, shapes.strip), (3, 2))(rng, leaf)
        return shaped if shaped.outline.sum() > 500 else leaf

    def compound_leaf(self, rng: Rng) -> Specimen:
        photo = self.photo(rng)
        first = self.varied(rng, photo)
        second = self.symptoms.infect(rng, first) if rng.random() < 0.4 else first
        return shapes.compound(rng, [shapes.slimmed(rng, leaf) for leaf in (first, second)])
