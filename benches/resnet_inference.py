"""An Othello resnet's inference in Plyground and in onnxruntime, on one core, in positions per CPU-second.

python benches/resnet_inference.py runs/othello-resnet
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime

SECONDS = 1.0


def onnxruntime_rate(path: Path, batch: int) -> float:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    (given,) = session.get_inputs()
    feed = {given.name: np.random.default_rng(1).integers(2, size=(batch, *given.shape[1:])).astype(np.float32)}
    session.run(None, feed)
    start, positions = time.process_time(), 0
    while (elapsed := time.process_time() - start) < SECONDS:
        session.run(None, feed)
        positions += batch
    return positions / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model file or a run folder")
    parser.add_argument("--profile", default="release", help="the cargo profile to build with")
    arguments = parser.parse_args()
    model, profile = str(arguments.model.resolve()), ["--quiet", "--profile", arguments.profile]

    bench = ["cargo", "bench", *profile, "--bench", "resnet_inference", "--", model]
    ours = float(subprocess.run(bench, check=True, stdout=subprocess.PIPE, text=True).stdout)
    print(f"plyground, one position at a time: {ours:8.0f}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        export = ["cargo", "run", *profile, "--", "export", model, "--out", str(path)]
        subprocess.run(export, check=True, stdout=subprocess.DEVNULL)
        for batch in (1, 16, 256):
            theirs = onnxruntime_rate(path, batch)
            name = f"onnxruntime {onnxruntime.__version__}, batch {batch}:"
            print(f"{name:34} {theirs:8.0f}  plyground is {ours / theirs:.2f} times as fast")


if __name__ == "__main__":
    main()
