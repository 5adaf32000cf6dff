"""Times scoring a file of predictions, beside PYEVALB and, if it is given, EVALB itself.

python benchmarks/evaluate.py GOLD PREDICTED [--evalb PROGRAM PARAMETERS]    (a Penn tree on each line)
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

PYEVALB = "import sys; from PYEVALB.scorer import Scorer; Scorer().evalb(*sys.argv[1:])"
F1 = r"^(?:brackets .*?|Bracketing FMeasure\W+)([\d.]+)$"


def timed(command: list[str | Path], report: Path) -> tuple[float, str]:
    """CPU seconds, start-up included, and the bracket F1 that the command prints or writes."""
    report.write_text("")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    f1 = re.search(F1, printed + report.read_text(), re.MULTILINE)
    return sum(after[:2]) - sum(before[:2]), f1[1] if f1 else "?"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2, type=Path)
    parser.add_argument("--evalb", nargs=2, type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        gold, predicted, report = (Path(folder, name) for name in ("gold.mrg", "predicted.mrg", "report"))
        ours: list[str | Path] = [sys.executable, "-m", "nestnp", "evaluate", gold, "--predicted", predicted]
        commands: dict[str, list[str | Path]] = {
            "nestnp, five metrics": ours,
            "nestnp, with --details": [*ours, "--details"],
            "PYEVALB, brackets": [sys.executable, "-c", PYEVALB, gold, predicted, report],
        }
        if arguments.evalb:
            program, parameters = arguments.evalb
            commands["EVALB, brackets"] = [program.resolve(), "-p", parameters, gold, predicted]
        print(f"{'scorer':<24}{'sentences':>10}{'CPU seconds':>13}{'brackets F1':>13}")
        for copies in (1, 10):
            for source, target in zip(arguments.files, (gold, predicted), strict=True):
                lines = source.read_bytes().splitlines() * copies
                target.write_bytes(b"\n".join(lines) + b"\n")
            for name, command in commands.items():
                seconds, f1 = timed(command, report)
                print(f"{name:<24}{len(lines):>10,}{seconds:>13.2f}{f1:>13}", flush=True)


if __name__ == "__main__":
    main()
