"""Quantises to llama.cpp's Q4_K, which the gguf package can only read.

A block is 8 groups of 32 weights. Each weight is `scale * level - offset`, with a 4-bit level.
A group's scale and offset are 6-bit multiples of two units that the block holds as 16-bit floats.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

# Few enough to stay in the processor's cache.
_BLOCKS_AT_ONCE = 256


def quantize(values: Floats) -> Bytes:
    blocks = values.reshape(-1, 8, 32)
    starts = range(0, len(blocks), _BLOCKS_AT_ONCE)
    packed = np.concatenate([_pack(blocks[at : at + _BLOCKS_AT_ONCE]) for at in starts])
    return packed.reshape(*values.shape[:-1], -1)


def _pack(blocks: Floats) -> Bytes:
    # With the groups on the last axes, numpy works on long rows.
    weights = np.ascontiguousarray(blocks.transpose(2, 0, 1))
    low, high = np.minimum(weights.min(axis=0), 0), weights.max(axis=0)
    # Levels a little inside the extremes serve the many better than they harm those two.
    step = (high - low) / np.float32(15.5)
    scale_unit, scales = _in_units(step)
    offset_unit, offsets = _in_units(np.maximum(-low - step / 4, 0))
    weights += offset_unit.astype(np.float32) * offsets
    weights *= _inverse(scale_unit.astype(np.float32) * scales)
    levels = np.rint(weights).clip(0, 15).astype(np.uint8)
    pairs = (levels[..., 0::2] | levels[..., 1::2] << 4).transpose(1, 2, 0).reshape(-1, 128)
    first = [each[:, :4] | each[:, 4:] >> 4 << 6 for each in (scales, offsets)]
    rest = scales[:, 4:] & 15 | offsets[:, 4:] << 4
    units = scale_unit.view(np.uint8), offset_unit.view(np.uint8)
    return np.concatenate([*units, *first, rest, pairs], axis=1)


def _in_units(sizes: Floats) -> tuple[NDArray[np.float16], Bytes]:
    unit = (sizes.max(axis=1, keepdims=True) / 63).astype(np.float16)
    return unit, np.rint(sizes * _inverse(unit.astype(np.float32))).clip(0, 63).astype(np.uint8)


def _inverse(values: Floats) -> Floats:
    inverse: Floats = np.divide(1, values, out=np.zeros_like(values), where=values != 0)
    return inverse
