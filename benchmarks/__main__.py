import argparse
from importlib import import_module

PARTS = (
    "fitting",
    "descent",
    "reading",
    "frames",
    "stages",
    "latency",
    "site",
    "notebook",
    "classroom",
)

parser = argparse.ArgumentParser(description="Print speeds as ratios measured side by side.")
parser.add_argument("parts", nargs="*", choices=PARTS)
parser.add_argument("--seed", type=int, default=0, help="draws the sizes and the data")
arguments = parser.parse_args()
print("| What | Logit Lab | Peer | Result | Target |\n| --- | --- | --- | --- | --- |")
for part in arguments.parts or PARTS:
    for row in import_module(f"benchmarks.{part}").measure_rows(arguments.seed):
        print(row, flush=True)
