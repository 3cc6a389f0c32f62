"""The trained network as a graph for ONNX Runtime, with 8-bit weights."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from reader_training.network import ATTENTION_HEADS, WIDTH, Network

_BLOCK = 128
_RUNTIME = "com.microsoft"


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []

    def add(self, operation: str, *inputs: str | torch.Tensor, outputs: int = 1, **attributes: object) -> list[str]:
        names = [f"n{len(self.nodes)}_{at}" for at in range(outputs)]
        given = [each if isinstance(each, str) else self._weight(each) for each in inputs]
        self.nodes.append(helper.make_node(operation, given, names, **attributes))
        return names

    def linear(self, given: str, layer: torch.nn.Linear) -> str:
        blocks = layer.weight.detach().unflatten(1, (-1, _BLOCK))
        scales = blocks.abs().amax(-1, keepdim=True) / 127
        rounded = ((blocks / scales).round() + 128).to(torch.uint8)
        shape = {"K": layer.in_features, "N": layer.out_features, "bits": 8, "block_size": _BLOCK}
        [product] = self.add("MatMulNBits", given, rounded, scales[..., 0], domain=_RUNTIME, accuracy_level=4, **shape)
        return self.add("Add", product, layer.bias)[0]

    def norm(self, one: str, other: str, layer: torch.nn.LayerNorm) -> str:
        [total] = self.add("Add", one, other)
        return self.add("LayerNormalization", total, layer.weight, layer.bias, epsilon=layer.eps)[0]

    def _weight(self, tensor: torch.Tensor) -> str:
        self.weights.append(numpy_helper.from_array(np.ascontiguousarray(tensor.detach()), f"w{len(self.weights)}"))
        return self.weights[-1].name


def write(network: Network, file: Path) -> None:
    graph = _Graph()
    [roles], [places] = (
        graph.add("Gather", network.roles.weight, "roles"),
        graph.add("Gather", network.places, "places"),
    )
    states = graph.norm(graph.add("Add", "vectors", places)[0], roles, network.norm)
    for layer in network.layers:
        parts = graph.add("Split", graph.linear(states, layer.asking), outputs=3, axis=-1, num_outputs=3)
        [heard] = graph.add("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=ATTENTION_HEADS)
        states = graph.norm(states, graph.linear(heard, layer.heard), layer.first_norm)
        [wide] = graph.add("Gelu", graph.linear(states, layer.up), domain=_RUNTIME)
        states = graph.norm(states, graph.linear(wide, layer.down), layer.second_norm)
    [answers] = graph.add("Add", graph.add("MatMul", states, network.answers.weight.T)[0], network.answers.bias)
    inputs = [
        helper.make_tensor_value_info("vectors", TensorProto.FLOAT, [1, "tokens", WIDTH]),
        *(helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in ("roles", "places")),
    ]
    output = helper.make_tensor_value_info(answers, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "reader", inputs, [output], graph.weights),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=9,
    )
    onnx.save(model, file)


def read(network: Network, file: Path) -> None:
    """Load what `write` wrote, in its order, so that training can go on from there."""
    weights = (torch.tensor(numpy_helper.to_array(each)) for each in onnx.load(file).graph.initializer)
    roles = next(weights)
    network.roles.weight.data[: len(roles)] = roles
    network.places = next(weights)
    for part in (network.norm, *(part for layer in network.layers for part in layer.children())):
        weight = next(weights)
        if isinstance(part, torch.nn.Linear):
            weight = ((weight.float() - 128) * next(weights)[..., None]).flatten(1)
        part.load_state_dict({"weight": weight, "bias": next(weights)})
    network.answers.load_state_dict({"weight": next(weights).T, "bias": next(weights)})
