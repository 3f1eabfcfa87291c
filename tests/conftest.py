import shutil
import tempfile
from pathlib import Path

import pytest

from harness import Desk


@pytest.fixture
def desk():
    # Not pytest's tmp_path: a socket's path must fit in 108 bytes.
    root = Path(tempfile.mkdtemp(prefix="tephra-test-"))
    desk = Desk(root)
    try:
        yield desk
    finally:
        try:
            desk.close()
        finally:
            shutil.rmtree(root, ignore_errors=True)
