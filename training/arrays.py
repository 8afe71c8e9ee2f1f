"""Names for the array types that the training code passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs do not carry element types through, so neither does this alias.
Array = NDArray[Any]
Rng = np.random.Generator
