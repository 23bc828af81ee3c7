"""Calls a lesson's solve() from Python, and times it beside PyTorch and torch.compile.

    python3 common/bench/with_pytorch.py 02_leaky_relu exercises/02_leaky_relu.cu 10000000
    python3 common/bench/with_pytorch.py 04_column_softmax solutions/04_column_softmax/7_by_shape.cu 2000x200

It is also the recipe for calling any kernel from Python: build() and call() are all that it takes.
"""

import argparse
import ctypes
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

ROOT = Path(__file__).resolve().parents[2]
ALPHA = 0.1


def build(source: Path, lesson: str, nvcc: str) -> ctypes.CDLL:
    """Compiles a file into a shared library, and loads it. `extern "C"` keeps the name `solve` as it is."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "solve.so"
        flags = ["-std=c++20", "-arch=native", "-shared", "-Xcompiler", "-fPIC"]
        headers = [
            f"-I{ROOT}/common",
            f"-I{ROOT}/common/cli/include",
            "-include",
            f"{ROOT}/lessons/{lesson}/lesson.hpp",
        ]
        subprocess.run([nvcc, *flags, *headers, source, "-o", library], check=True)
        return ctypes.CDLL(str(library))


def call(library: ctypes.CDLL, *arguments: torch.Tensor | float) -> None:
    """Calls solve(). ctypes knows nothing of its parameters, so each argument must be given its C type.

    A tensor goes as the device address of its first element, and so must be on the GPU and contiguous. PyTorch
    and a plain launch both use the default stream, which keeps their work in order.
    """

    def in_c(value: torch.Tensor | float) -> ctypes.c_void_p | ctypes.c_int | ctypes.c_float:
        if isinstance(value, torch.Tensor):
            return ctypes.c_void_p(value.data_ptr())
        return ctypes.c_int(value) if isinstance(value, int) else ctypes.c_float(value)

    library.solve(*map(in_c, arguments))


@dataclass
class Task:
    """A lesson's work in PyTorch's terms."""

    function: Callable[..., torch.Tensor]
    make_inputs: Callable[[list[int]], list[torch.Tensor]]
    scalars: tuple[float, ...] = ()  # What solve() takes between its arrays and its sizes.


TASKS = {
    "01_vector_add": Task(lambda a, b: a + b, lambda shape: [torch.randn(shape), torch.randn(shape)]),
    "02_leaky_relu": Task(
        lambda x: torch.nn.functional.leaky_relu(x, ALPHA), lambda shape: [torch.randn(shape)], (ALPHA,)
    ),
    "04_column_softmax": Task(
        lambda x: x.softmax(dim=0), lambda shape: [torch.randn(shape, dtype=torch.float64)]
    ),
    # Whole numbers, whose sum is the same in any order.
    "05_tree_reduction": Task(lambda x: x.sum(), lambda shape: [(4 * torch.randn(shape)).round()]),
}


def time_calls(work: Callable[[], object]) -> dict[str, object]:
    """Times the work in the way that common/bench/timer.hpp explains."""
    ballast = torch.zeros(5 * torch.cuda.get_device_properties().L2_cache_size // 4, device="cuda")
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    times: list[float] = []
    while len(times) < 5 or (len(times) < 201 and sum(times) < 50_000):
        ballast.sum()
        torch.cuda._sleep(1_500_000)  # Cycles. Python takes longer than C++ to queue its work.
        start.record()
        work()
        stop.record()
        torch.cuda.synchronize()
        times.append(start.elapsed_time(stop) * 1000)
    low, median, high = statistics.quantiles(times, n=4)
    return {"microseconds": round(median, 3), "spread": round(high - low, 3), "samples": len(times)}


def compare(library: ctypes.CDLL, name: str, task: Task, shape: list[int]) -> list[dict[str, object]]:
    """Checks and times the three contenders on one shape."""
    with torch.device("cuda"):
        inputs = task.make_inputs(shape)
    expected = task.function(*inputs)
    output = torch.full_like(expected, torch.nan)
    size = sum(tensor.nbytes for tensor in [*inputs, output])

    def ours() -> torch.Tensor:
        call(library, *inputs, output, *task.scalars, *shape)
        return output

    def measure(role: str, label: str, work: Callable[[], torch.Tensor]) -> dict[str, object]:
        def is_right() -> bool:
            output.fill_(torch.nan)
            return bool(torch.allclose(work(), expected, rtol=1e-6, atol=0))

        timing = time_calls(work) if is_right() else None
        return {"role": role, "name": label, "bytes": size} | (
            timing if timing and is_right() else {"problem": "wrong answer"}
        )

    torch.compiler.reset()  # Compile for exactly this shape, which is torch.compile at its best.
    compiled = torch.compile(task.function, dynamic=False)
    return [
        measure("peer", f"PyTorch {torch.__version__.split('+')[0]}", lambda: task.function(*inputs)),
        measure("peer", "torch.compile", lambda: compiled(*inputs)),
        measure("python", f"{name} by ctypes", ours),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("lesson", choices=TASKS)
    parser.add_argument("file", type=Path, help="an answer that has passed ./warpschool check")
    parser.add_argument("shapes", nargs="+", help="n, or ROWSxCOLS")
    parser.add_argument("--nvcc", default="nvcc", help="the compiler")
    parser.add_argument(
        "--results", type=Path, help="also append each result to this file, as a line of JSON"
    )
    given = parser.parse_args()
    sides = 2 if given.lesson == "04_column_softmax" else 1
    for shape in given.shapes:
        if [side.isdecimal() and int(side) > 0 for side in shape.split("x")] != [True] * sides:
            parser.error(f"this lesson takes a shape such as {'x'.join(['1000'] * sides)}, not {shape}")
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")

    library = build(given.file, given.lesson, given.nvcc)
    for shape in given.shapes:
        for result in compare(
            library, given.file.stem, TASKS[given.lesson], [int(side) for side in shape.split("x")]
        ):
            print(
                f"{shape:>14}  {result['name']:<28}", result.get("problem") or f"{result['microseconds']} us"
            )
            if given.results:
                with given.results.open("a") as file:
                    print(
                        json.dumps({"lesson": given.lesson, "set": shape, "shape": shape} | result), file=file
                    )


if __name__ == "__main__":
    main()
