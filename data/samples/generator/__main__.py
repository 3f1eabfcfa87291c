"""Makes the sounds and pictures of the samples and templates.

    python3 data/samples/generator [NAME...]

Each module in `games` is named after its project, and its `make(assets)` fills that folder. The
results are kept in the repository, so only a change to them needs this, and `oggenc` for music."""

import importlib
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main(names):
    known = sorted(path.stem.replace("_", "-") for path in (HERE / "games").glob("*.py"))
    for name in names or known:
        if name not in known:
            sys.exit(f"there is no game '{name}'; there are: {', '.join(known)}")
        sample, template = HERE.parent / name, HERE.parent.parent / "templates" / name
        assets = (template if template.is_dir() else sample) / "assets"
        assets.mkdir(parents=True, exist_ok=True)
        importlib.import_module("games." + name.replace("-", "_")).make(assets)


main(sys.argv[1:])
