"""Writes a network as ONNX."""

from pathlib import Path

import onnx
import torch

from .reader import Reader

WEIGHTS = "weights.onnx"
CPU_GRAPH = "cpu.onnx"


def export_graphs(reader: Reader, folder: Path) -> dict[str, list[str]]:
    """Write the encoder and the tone head, and return the files of each provider's graph.

    The weights go in a file of their own, for graphs to share: protocol buffers merge when
    they are concatenated.
    """
    graph = _trace(reader)
    weights = onnx.ModelProto()
    weights.graph.initializer.extend(graph.graph.initializer)
    del graph.graph.initializer[:]
    (folder / WEIGHTS).write_bytes(weights.SerializeToString())
    (folder / CPU_GRAPH).write_bytes(graph.SerializeToString())
    return {"cpu": [WEIGHTS, CPU_GRAPH]}


def _trace(reader: Reader) -> onnx.ModelProto:
    ids = torch.ones(2, 5, dtype=torch.long, device=reader.device)
    shape = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    program = torch.onnx.export(
        reader.network.eval(),
        (ids, ids.tril(3)),
        input_names=["input_ids", "attention_mask"],
        output_names=["logits"],
        dynamic_shapes=(shape, shape),
        opset_version=20,
        verbose=False,
    )
    if program is None:
        raise RuntimeError("the ONNX exporter returned no graph")
    model: onnx.ModelProto = program.model_proto
    # The exporter's notes hold stack traces, and so the paths of the machine that trained.
    graph = model.graph
    for parts in ([graph], graph.node, graph.input, graph.output, graph.value_info, graph.initializer):
        for part in parts:
            part.ClearField("metadata_props")
    return model
