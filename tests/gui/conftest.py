import shutil
import tempfile
from pathlib import Path

import pytest

from screen import Screen, Window

SETTINGS = """[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-font-name=Cantarell 11
"""


@pytest.fixture(scope="session")
def screen():
    folder = Path(tempfile.mkdtemp(prefix="tephra-screen-"))
    screen = Screen(folder)
    yield screen
    screen.close()
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def launch(desk, screen):
    """Starts a program on the desk, and returns its window."""
    settings = Path(desk.env["XDG_CONFIG_HOME"]) / "gtk-4.0/settings.ini"
    settings.parent.mkdir()
    settings.write_text(SETTINGS)
    desk.env.pop("GTK_A11Y", None)

    def launch(*arguments, env=None):
        process = desk.start(*arguments, env={**screen.env, **(env or {})})
        return Window(screen, process.pid, process)

    return launch
