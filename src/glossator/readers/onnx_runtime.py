"""ONNX Runtime reports on its use unless told not to before it is imported."""

from __future__ import annotations

import os
from types import ModuleType

from glossator.errors import require


def quiet_onnx_runtime(extra: str) -> ModuleType:
    """The library, with its telemetry off. Call this before importing anything that imports it."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    runtime = require("onnxruntime", extra)
    runtime.disable_telemetry_events()
    return runtime
