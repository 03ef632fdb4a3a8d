"""The type of the package's numpy arrays."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]  # float64, unless a comment says otherwise
