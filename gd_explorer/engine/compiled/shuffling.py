"""The very permutations that `numpy.random.RandomState` draws, in a third of its time.

`bits` is the Mersenne Twister's state: its 624 words, and then how many of them have been used.
"""

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.compiling import njit
from gd_explorer.engine.dataset import seeded

Bits = NDArray[np.uint32]

_WORDS = 624
_REACH = 397  # from a word to the one that it is mixed with


def bits_of(seed: int) -> Bits:
    state = seeded(seed).get_state(legacy=False)["state"]
    return np.append(state["key"], np.uint32(state["pos"]))


@njit(cache=True, nogil=True)
def shuffle_each(orders: NDArray[np.int32], bits: Bits) -> None:
    """Shuffle each line of (epochs, rows) in place, as Fisher and Yates do, and move the bits on."""
    used = np.intp(bits[_WORDS])
    for order in orders:
        place = len(order) - 1
        mask = 2**31 - 1
        while place:
            while mask // 2 >= place:
                mask //= 2
            if used == _WORDS:
                _twist(bits)
                used = np.intp(0)
            drawn = int(_tempered(np.int64(bits[np.uintp(used)])) & mask)
            used += 1
            # A draw beyond the place is rejected. It swaps the place with itself, as a branch would be mispredicted.
            here = np.uintp(place)  # unsigned, so that numba need not look for negative indices
            other = np.uintp(min(drawn, place))
            order[here], order[other] = order[other], order[here]
            place -= drawn <= place
    bits[_WORDS] = used


@njit(inline="always")
def _twist(bits: Bits) -> None:
    """Make the next 624 words. The parts differ only in where they wrap round, which lets them be vectorised."""
    for k in range(_WORDS - _REACH):
        bits[k] = _mixed(bits[k], bits[k + 1], bits[k + _REACH])
    for k in range(_REACH - 1):
        bits[k + _WORDS - _REACH] = _mixed(bits[k + _WORDS - _REACH], bits[k + _WORDS - _REACH + 1], bits[k])
    bits[_WORDS - 1] = _mixed(bits[_WORDS - 1], bits[0], bits[_REACH - 1])


@njit(inline="always")
def _mixed(word: int, following: int, far: int) -> int:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return far ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)


@njit(inline="always")
def _tempered(word: np.int64) -> np.int64:
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)
