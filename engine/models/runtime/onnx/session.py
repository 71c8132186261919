"""The one place where ONNX Runtime is set up and called."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from engine.machine import available_cores
from engine.models.runtime.turns import turn
from engine.resources import Resources


class Session:
    """A loaded graph. Any thread may run it."""

    def __init__(self, resources: Resources, path: Path) -> None:
        threads = resources.settings.models.threads or available_cores()
        # Threads may spin for a moment between the operators of a run, and never after it.
        self._session = _open(path, threads, {"intra_op.spin_duration_us": "200", "force_spinning_stop": "1"})

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """The graph's outputs, in order. Waits for its turn, so others wait as long as one run lasts."""
        with turn():
            return list(self._session.run(None, inputs))


def prepack(source: Path, target: Path) -> None:
    """Save a graph with its weights also in the kernels' own layout, which can then be memory-mapped.

    Otherwise every process packs a private copy, as it still does on another kind of processor. The plain
    weights must stay beside the packed ones, which ONNX Runtime checks against them on loading.
    """
    entries = {
        "optimized_model_external_initializers_file_name": target.with_suffix(".weights").name,
        "save_external_prepacked_constant_initializers": "1",
    }
    _open(source, 1, entries, save_as=str(target))


def _open(path: Path, threads: int, entries: Mapping[str, str], save_as: str = "") -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when the library loads.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.optimized_model_filepath = save_as
    # Our graphs are written in their final form, and looking for rewrites only slows the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Both of these keep the memory of the largest input ever seen.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    for name, value in entries.items():
        options.add_session_config_entry(f"session.{name}", value)
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
