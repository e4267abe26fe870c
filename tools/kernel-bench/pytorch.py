"""PyTorch as a yardstick, where it is installed and has a GPU."""

import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

from answers import Array


def find_torch() -> Any:
    """The module, or None."""
    torch = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
    if torch is None or not torch.cuda.is_available():
        return None
    torch.backends.cuda.matmul.allow_tf32 = False
    return torch


def time_torch(torch: Any, compute: Callable[..., Any], inputs: list[Array]) -> tuple[float, Array]:
    """Gives the median in milliseconds, as `kernelc run --benchmark 11` does, and the result."""
    tensors = [torch.from_numpy(data).cuda() for data in inputs]
    result = compute(torch, *tensors).cpu().numpy()
    warm = time.perf_counter() + 0.5
    while time.perf_counter() < warm:
        compute(torch, *tensors)
        torch.cuda.synchronize()
    # The launches queue up, so that no time of the host's comes between two events.
    events = [torch.cuda.Event(enable_timing=True) for _ in range(12)]
    for event in events:
        compute(torch, *tensors)
        event.record()
    torch.cuda.synchronize()
    return statistics.median(start.elapsed_time(end) for start, end in zip(events, events[1:])), result
