"""Adds up JUnit reports, and Meson's logs, into the closing line of `./dev test`."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree


def failures_outside_cases(log: Path) -> int:
    """Programs that leaked, crashed or hung with no case failing, which JUnit does not show."""
    runs = [json.loads(line) for line in log.read_text().splitlines()]
    return sum(run["result"] not in ("OK", "SKIP") and "\nnot ok" not in run["stdout"]
               for run in runs)


def main(paths: list[str]) -> int:
    passed = failed = skipped = 0
    for path in paths:
        if path.endswith(".json"):
            failed += failures_outside_cases(Path(path))
            continue
        for case in ElementTree.parse(path).iter("testcase"):
            if case.find("failure") is not None or case.find("error") is not None:
                failed += 1
            elif case.find("skipped") is not None:
                skipped += 1
            else:
                passed += 1
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
