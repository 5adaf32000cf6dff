"""Running a converted model on the CPU, without torch."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from nestnp.models.subwords import Subwords

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import

import onnxruntime

TOKENIZER = "tokenizer.json"
MOST_THREADS = 8  # beyond this, the merge loop's Python is the limit


class OnnxRuntime:
    """One sentence for each call and one call for each core.

    8-bit products take their scale from all that they are given, so in a batch a sentence's tree would
    depend on its neighbours.
    """

    batch_words = 0

    def __init__(self, folder: Path) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.threads = min(cores or 1, MOST_THREADS)
        self.subwords = Subwords((folder / TOKENIZER).read_text(encoding="utf-8"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every sentence length
        options.log_severity_level = 4  # errors still raise
        self._sessions = {
            path.stem: onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
            for path in folder.glob("*.onnx")
        }

    def run(self, part: str, *inputs: Any) -> list[np.ndarray]:
        return self._sessions[part].run(None, {f"input{index}": value for index, value in enumerate(inputs)})

    def fetch(self, value: np.ndarray) -> np.ndarray:
        return value
