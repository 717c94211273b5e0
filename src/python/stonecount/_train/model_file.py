"""Writes a model in version 8 of KataGo's format, and reads such a file back."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .._errors import DataError
from .files import replacing
from .model import GLOBALS, PLANES, Block, Layer, Model, Pooling, Shape

_VERSION = 8
_PREFIX = "stonecount-"
#: The format always adds an epsilon to the variance. These two sum to exactly 1.
_EPSILON, _VARIANCE = 0.25, 0.75

#: Text, or weights that are a view of the model's own.
Parts = Iterator[str | Tensor]


def save(model: Model, path: Path) -> None:
    """The same weights always give the same bytes."""
    with replacing(path) as file:
        file.write(gzip.compress(b"".join(map(_encode, _parts(model))), mtime=0))


def load(path: Path) -> Model:
    """Reads a file that `save` wrote. Other networks have layers that the model lacks."""
    refusal = f"{path}: only a network that stonecount-train wrote can be trained further"
    try:
        with gzip.open(path) as file:
            named = re.fullmatch(_PREFIX + r"(\w+)\n", file.readline(100).decode("latin-1"))
            if not named:
                raise DataError(refusal, str(path))
            model = Model(Shape.parse(named[1]))
            file.seek(0)
            for part in _parts(model):
                _read_into(part, file, path)
            if file.read(1):
                raise DataError(f"{path}: found more data after the last layer", str(path))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{refusal}; this one is no whole gzip file: {error}", str(path)) from None
    return model


def _encode(part: str | Tensor) -> bytes:
    if isinstance(part, str):
        return part.encode() + b"\n"
    return b"@BIN@" + part.cpu().numpy().astype("<f4").tobytes() + b"\n"


def _read_into(part: str | Tensor, file: io.BufferedIOBase, path: Path) -> None:
    offset, expected = file.tell(), _encode(part)
    found = file.read(len(expected))
    if isinstance(part, Tensor) and len(found) == len(expected):
        part.copy_(torch.from_numpy(np.frombuffer(found[5:-1], "<f4").astype(np.float32)).view(part.shape))
    if _encode(part) != found or (isinstance(part, Tensor) and not part.isfinite().all()):
        raise DataError(f"{path}: byte {offset}: the network is damaged or cut off", str(path))


def _parts(model: Model) -> Parts:
    channels = model.shape.channels
    pooled = next((each.convolution.outputs for each in model.blocks.modules() if isinstance(each, Pooling)), 1)
    middle = channels // 2 if model.shape.nested else channels
    yield f"{_PREFIX}{model.shape}\n{_VERSION}\n{PLANES}\n{GLOBALS}"
    yield f"trunk {model.shape.blocks} {channels} {middle} {middle - pooled} {pooled} {pooled}"
    yield from _layer(model.from_planes)
    yield from _layer(model.from_globals)
    yield from _blocks(model.blocks)
    yield from _norm(model.trunk_bias)

    yield "policy"
    yield from _layer(model.policy)
    yield from _pooling(model.policy_pooling)
    yield from _norm(model.policy_bias)
    yield from _layer(model.to_points)
    yield from _layer(model.to_pass)

    yield "value"
    yield from _layer(model.value)
    yield from _norm(model.value_bias)
    yield from _layer(model.hidden, model.hidden_bias)
    yield "activation"
    yield from _layer(model.to_outcome, model.outcome_bias)
    yield from _layer(model.to_score, model.score_bias)
    yield from _layer(model.to_ownership)


def _blocks(blocks: torch.nn.Sequential) -> Parts:
    for block in blocks:
        assert isinstance(block, Block)
        if len(block.inner):
            yield f"nested_bottleneck_block block {len(block.inner)}"
        else:
            yield "gpool_block block" if block.pooling else "ordinary_block block"
        yield from _norm(block.first_bias)
        yield from _layer(block.first)
        yield from _pooling(block.pooling) if block.pooling else _blocks(block.inner)
        yield from _norm(block.second_bias)
        yield from _layer(block.second)


def _pooling(pooling: Pooling) -> Parts:
    yield from _layer(pooling.convolution)
    yield from _norm(pooling.bias)
    yield from _layer(pooling.to_bias)


def _layer(layer: Layer, bias: Tensor | None = None) -> Parts:
    sizes = f"{layer.inputs} {layer.outputs}"
    yield f"convolution {layer.side} {layer.side} {sizes} 1 1" if layer.side else f"matrix {sizes}"
    yield layer.weight.detach().T
    if bias is not None:
        yield f"bias {len(bias)}"
        yield bias.detach()


def _norm(bias: Tensor) -> Parts:
    """A batch normalisation that only adds the bias, and its ReLU."""
    yield f"norm {len(bias)} {_EPSILON} 0 1"
    yield torch.zeros(len(bias))
    yield torch.full([len(bias)], _VARIANCE)
    yield bias.detach()
    yield "activation"
