"""Names for the array shapes that pass between modules."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

# One row for each customer and one column for each dimension, all finite.
Points: TypeAlias = NDArray[np.float64]

NOISE = -1
