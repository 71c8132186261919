"""The one place where ONNX Runtime is set up and called."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.models.scheduler import turn
from engine.resources import Resources

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


class Session:
    """A loaded graph. Any thread may run it."""

    def __init__(self, resources: Resources, path: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when the library loads.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = resources.settings.models.threads or available_cores()
        # Our graphs are written in their final form, and looking for rewrites only slows the start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        if _may_saturate():  # Then one is needed: to unsigned weights, which are slower but exact.
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
            options.add_session_config_entry("session.x64quantprecision", "1")
        # Both of these keep the memory of the largest input ever seen.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        # Threads may spin for a moment between the operators of a run, and never after it.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "200")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """The graph's outputs, in order. Waits for its turn, so others wait as long as one run lasts."""
        with turn():
            return list(self._session.run(None, inputs))


def _may_saturate() -> bool:
    """Whether this may be an x86 processor without VNNI, where sums of signed 8-bit products overflow."""
    extensions = np.show_config("dicts")["SIMD Extensions"]
    return "X86_V3" in extensions.get("found", ()) and "AVX512_ICL" not in extensions["found"]


def available_cores() -> int:
    """The cores that this process may use, within a container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota, period = map(int, CPU_QUOTA.read_text().split())
    except (OSError, ValueError):
        return cores
    return min(cores, math.ceil(quota / period))
