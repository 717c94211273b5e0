"""Prints ONNX Runtime's best rate on a network with the shape of one of KataGo's, and random weights.

Usage: onnx_peer.py NETWORK CORES. `cargo bench --bench go_network` runs it. It needs onnx and onnxruntime.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper

SIDE = 19
PLANES = 22
SECONDS = 2.0


@dataclass
class Shape:
    blocks: int
    channels: int
    # The width of nested bottleneck blocks, or 0 for plain blocks.
    bottleneck: int
    pooling_blocks: int
    pooled_channels: int
    head_channels: int
    first_filter: int
    activation: str


SHAPES = {
    "b6c96": Shape(6, 96, 0, 2, 32, 96, 5, "Relu"),
    "b10c128": Shape(10, 128, 0, 2, 32, 96, 5, "Relu"),
    "b28c512nbt": Shape(28, 512, 256, 9, 64, 256, 3, "Mish"),
}


class Graph:
    """The trunk and the first layer of the heads. The rest of the heads is under 1% of the work."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.nodes: list[NodeProto] = []
        self.weights: list[TensorProto] = []
        self.random = np.random.default_rng(0)

    def node(self, kind: str, *inputs: str | np.ndarray, **attributes: object) -> str:
        names = []
        for source in inputs:
            if isinstance(source, np.ndarray):
                self.weights.append(numpy_helper.from_array(source.astype(np.float32), f"w{len(self.weights)}"))
            names.append(source if isinstance(source, str) else self.weights[-1].name)
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def convolve(self, source: str, inputs: int, outputs: int, side: int) -> str:
        weights = self.random.standard_normal((outputs, inputs, side, side), np.float32) / (side * inputs**0.5)
        return self.node("Conv", source, weights, pads=[side // 2] * 4)

    def activate(self, source: str, channels: int) -> str:
        scale, bias, mean, variance = self.random.uniform(0.5, 1, (4, channels))
        return self.node(self.shape.activation, self.node("BatchNormalization", source, scale, bias, mean, variance))

    def block(self, trunk: str, channels: int, pooled: int) -> str:
        activated, width = self.activate(trunk, channels), channels - pooled
        middle = self.convolve(activated, channels, width, 3)
        if pooled:
            planes = self.activate(self.convolve(activated, channels, pooled, 3), pooled)
            mean, maximum = self.node("GlobalAveragePool", planes), self.node("GlobalMaxPool", planes)
            bias = self.convolve(self.node("Concat", mean, mean, maximum, axis=1), 3 * pooled, width, 1)
            middle = self.node("Add", middle, bias)
        return self.node("Add", trunk, self.convolve(self.activate(middle, width), width, channels, 3))

    def model(self) -> bytes:
        shape, channels, narrow = self.shape, self.shape.channels, self.shape.bottleneck
        trunk = self.convolve("planes", PLANES, channels, shape.first_filter)
        for index in range(shape.blocks):
            pooled = shape.pooled_channels if index < shape.pooling_blocks else 0
            if narrow:
                inner = self.convolve(self.activate(trunk, channels), channels, narrow, 1)
                inner = self.block(self.block(inner, narrow, pooled), narrow, 0)
                trunk = self.node("Add", trunk, self.convolve(self.activate(inner, narrow), narrow, channels, 1))
            else:
                trunk = self.block(trunk, channels, pooled)
        heads = self.convolve(self.activate(trunk, channels), channels, shape.head_channels, 1)
        planes = helper.make_tensor_value_info("planes", TensorProto.FLOAT, ["batch", PLANES, SIDE, SIDE])
        output = helper.make_tensor_value_info(heads, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "network", [planes], [output], self.weights)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9).SerializeToString()


def rate(session: onnxruntime.InferenceSession, callers: int, batch: int) -> float:
    inputs = {"planes": (np.random.default_rng(1).random((batch, PLANES, SIDE, SIDE)) < 0.1).astype(np.float32)}
    assert np.isfinite(session.run(None, inputs)[0]).all()

    def call(_: int) -> float:
        start, boards = time.perf_counter(), 0
        while time.perf_counter() - start < SECONDS:
            session.run(None, inputs)
            boards += batch
        return boards / (time.perf_counter() - start)

    with ThreadPoolExecutor(callers) as pool:
        return sum(pool.map(call, range(callers)))


def main() -> None:
    model, cores, rates = Graph(SHAPES[sys.argv[1]]).model(), int(sys.argv[2]), []
    # Either the runtime shares each batch among the cores, or each core runs batches of its own.
    for callers, threads, batch in [(1, cores, 4), (cores, 1, 1), (cores, 1, 2)]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        rates.append(rate(onnxruntime.InferenceSession(model, options), callers, batch))
    print(max(rates))


if __name__ == "__main__":
    main()
