"""A residual network that KataGo's model format can hold.

It has no batch normalisation, so a step can mix boards of any sizes, and training computes just what inference does.
"""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .._errors import UsageError

PLANES, GLOBALS = 22, 19
#: Scores are learnt in these units of points, which version 8 of the format prescribes.
SCORE_UNIT = 20.0
HEAD_CHANNELS, POOLED_CHANNELS, VALUE_UNITS = 32, 16, 64


@dataclass(frozen=True)
class Shape:
    """The size of a network, written as KataGo does: b6c32, or b4c64nbt for nested bottleneck blocks."""

    blocks: int
    channels: int
    nested: bool

    @classmethod
    def parse(cls, text: str) -> Shape:
        found = re.fullmatch(r"b(\d{1,2})c(\d{1,3})(nbt)?", text)
        if not found or int(found[1]) < 1 or int(found[2]) < 16 or int(found[2]) % 8:
            raise UsageError(f"{text!r} is no shape such as b6c32 or b4c64nbt; channels are a multiple of 8, from 16")
        return cls(int(found[1]), int(found[2]), bool(found[3]))

    def __str__(self) -> str:
        return f"b{self.blocks}c{self.channels}{'nbt' * self.nested}"


class Outputs(NamedTuple):
    """What the network says from the side of the mover, before any softmax."""

    policy: Tensor  #: A logit for each point, and then for a pass.
    outcome: Tensor  #: Win, loss and no result.
    score: Tensor  #: Mean, deviation, lead, and one that is not used.
    ownership: Tensor


class Layer(nn.Module):
    """A convolution, or with a side of 0 a matrix. The weights are a matrix in both cases, as Muon wants."""

    def __init__(self, side: int, inputs: int, outputs: int, gain: float = math.sqrt(2)) -> None:
        super().__init__()
        self.side, self.inputs, self.outputs = side, inputs, outputs
        width = max(side, 1) ** 2 * inputs
        self.weight = nn.Parameter(torch.randn(outputs, width) * gain / math.sqrt(width))

    def forward(self, values: Tensor, bias: Tensor | None = None) -> Tensor:
        if not self.side:
            return functional.linear(values, self.weight, bias)
        weight = self.weight.to(values).view(self.outputs, self.side, self.side, self.inputs).permute(0, 3, 1, 2)
        return functional.conv2d(values, weight, None if bias is None else bias.to(values), padding=self.side // 2)


def _bias(channels: int) -> nn.Parameter:
    return nn.Parameter(torch.zeros(channels))


def _activate(values: Tensor, bias: Tensor) -> Tensor:
    return (values + bias.to(values)[..., None, None]).relu_()


def _pool(values: Tensor, with_maximum: bool) -> Tensor:
    """KataGo's three numbers for each channel. Those that depend on the board's width let the network sum areas."""
    # This order is the one in memory, which keeps the gradient in it too.
    points = values.permute(0, 2, 3, 1).flatten(1, 2).float()
    mean, width = points.mean(1), (math.sqrt(points.shape[1]) - 14) / 10
    third = functional.max_pool2d(values, values.shape[2:]).flatten(1) if with_maximum else mean * (width**2 - 0.1)
    return torch.cat([mean, mean * width, third], 1)


class Block(nn.Module):
    """Two convolutions that add to the trunk. Between them may be a bias from global pooling, or narrower blocks."""

    def __init__(self, channels: int, pools: bool, nested: bool) -> None:
        super().__init__()
        side, pooled = (1, 0) if nested else (3, min(POOLED_CHANNELS, channels // 2) * pools)
        middle = channels // 2 if nested else channels - pooled
        self.first_bias, self.first = _bias(channels), Layer(side, channels, middle)
        self.inner = nn.Sequential(*(Block(middle, each, False) for each in ([pools, False] if nested else [])))
        self.pooling = Pooling(side, channels, pooled, middle) if pooled else None
        # A small start keeps the trunk's variance from doubling in each block.
        self.second_bias, self.second = _bias(middle), Layer(side, middle, channels, 0.5)

    def forward(self, trunk: Tensor) -> Tensor:
        activated = _activate(trunk, self.first_bias)
        if self.pooling:
            middle = _activate(self.first(activated), self.second_bias + self.pooling(activated)[0])
        elif len(self.inner):
            middle = _activate(self.inner(self.first(activated)), self.second_bias)
        else:
            middle = self.first(activated, self.second_bias).relu_()
        return self.second.forward(middle).add_(trunk)


class Pooling(nn.Module):
    """Turns the whole board into a bias for each channel. It also returns the pooled values."""

    def __init__(self, side: int, inputs: int, pooled: int, biased: int) -> None:
        super().__init__()
        self.convolution, self.bias = Layer(side, inputs, pooled), _bias(pooled)
        self.to_bias = Layer(0, 3 * pooled, biased, 0.2)

    def forward(self, values: Tensor) -> tuple[Tensor, Tensor]:
        pooled = _pool(self.convolution(values, self.bias).relu_(), with_maximum=True)
        return self.to_bias(pooled), pooled


class Model(nn.Module):
    """The trunk and the heads for policy, value, score and ownership."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, channels = shape, shape.channels
        self.from_planes, self.from_globals = Layer(3, PLANES, channels, 2.0), Layer(0, GLOBALS, channels, 0.7)
        period = 2 if shape.nested else 3
        pools = [index % period == period - 1 for index in range(shape.blocks)]
        self.blocks = nn.Sequential(*(Block(channels, each, shape.nested) for each in pools))
        self.trunk_bias = _bias(channels)

        self.policy, self.policy_bias = Layer(1, channels, HEAD_CHANNELS), _bias(HEAD_CHANNELS)
        self.policy_pooling = Pooling(1, channels, POOLED_CHANNELS, HEAD_CHANNELS)
        self.to_points, self.to_pass = Layer(1, HEAD_CHANNELS, 1, 0.3), Layer(0, 3 * POOLED_CHANNELS, 1, 0.1)

        self.value, self.value_bias = Layer(1, channels, HEAD_CHANNELS), _bias(HEAD_CHANNELS)
        self.hidden, self.hidden_bias = Layer(0, 3 * HEAD_CHANNELS, VALUE_UNITS), _bias(VALUE_UNITS)
        self.to_outcome, self.outcome_bias = Layer(0, VALUE_UNITS, 3, 0.2), nn.Parameter(torch.tensor([0, 0, -6.0]))
        self.to_score, self.score_bias = Layer(0, VALUE_UNITS, 4, 0.2), _bias(4)
        self.to_ownership = Layer(1, HEAD_CHANNELS, 1, 0.2)

    def forward(self, planes: Tensor, globals_: Tensor) -> Outputs:
        """Takes boards of one size, without padding. The convolutions run in the precision of `planes`."""
        trunk = self.from_planes(planes.contiguous(memory_format=torch.channels_last))
        trunk.add_(self.from_globals(globals_).to(trunk)[..., None, None])
        trunk = _activate(self.blocks(trunk), self.trunk_bias)
        bias, pooled = self.policy_pooling(trunk)
        points = self.to_points(_activate(self.policy(trunk), self.policy_bias + bias)).flatten(1)
        value = self.value(trunk, self.value_bias).relu_()
        hidden = self.hidden(_pool(value, with_maximum=False), self.hidden_bias).relu_()
        return Outputs(
            torch.cat([points, self.to_pass(pooled)], 1),
            self.to_outcome(hidden, self.outcome_bias),
            self.to_score(hidden, self.score_bias),
            self.to_ownership(value).flatten(1).float(),
        )
