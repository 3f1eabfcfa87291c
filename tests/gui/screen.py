"""A private X server and accessibility bus, and the windows of the programs that run on them.

Widgets are found through AT-SPI, by role and accessible name, and worked with the real pointer and
keyboard. Everything that looks at a window polls, because a window follows the game with a delay.
"""

import os
import signal
import struct
import subprocess

from gi.repository import GLib
from PIL import Image

from harness import wait_for


class Screen:
    """One display for all the tests: the AT-SPI library cannot change its bus."""

    def __init__(self, folder, size=(1366, 768)):
        self.servers = []
        self.folder = folder
        self.env = {"GSK_RENDERER": "cairo", "GDK_BACKEND": "x11", "GTK_A11Y": "atspi",
                    "GSETTINGS_BACKEND": "memory", "GTK_USE_PORTAL": "0", "GIO_USE_VFS": "local",
                    "ADW_DISABLE_PORTAL": "1", "LC_ALL": "C.UTF-8"}
        display = self._serve("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                              "-screen", "0", f"{size[0]}x{size[1]}x24")
        self.env["DISPLAY"] = ":" + display
        bus = self._serve("dbus-daemon", "--session", "--nofork", "--print-address")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus
        os.environ.pop("AT_SPI_BUS_ADDRESS", None)
        os.environ.update(DISPLAY=self.env["DISPLAY"], DBUS_SESSION_BUS_ADDRESS=bus)
        import pyatspi
        self.atspi = pyatspi
        self.desktop = pyatspi.Registry.getDesktop(0)

    def _serve(self, *arguments):
        """Starts a server, and returns the address that it prints once it listens."""
        env = {**os.environ, **self.env, "XDG_RUNTIME_DIR": str(self.folder)}
        server = subprocess.Popen(arguments, env=env, stdout=subprocess.PIPE, text=True,
                                  stderr=subprocess.DEVNULL, start_new_session=True)
        self.servers.append(server)
        address = server.stdout.readline().strip()
        assert address, f"{arguments[0]} did not start"
        return address

    def close(self):
        for server in reversed(self.servers):
            # The whole group: the bus starts the accessibility services itself.
            os.killpg(server.pid, signal.SIGTERM)
            server.wait()
            server.stdout.close()

    def xdotool(self, *arguments):
        return subprocess.run(["xdotool", *map(str, arguments)], env={**os.environ, **self.env},
                              capture_output=True, text=True, timeout=60).stdout

    def picture(self):
        dump = subprocess.run(["xwd", "-root", "-silent"], env={**os.environ, **self.env},
                              capture_output=True, check=True).stdout
        header = struct.unpack(">25I", dump[:100])
        pixels = dump[header[0] + 12 * header[19]:]
        return Image.frombytes("RGB", header[4:6], pixels, "raw", "BGRX", header[12])


class Window:
    """The window of the program with this process id."""

    def __init__(self, screen, pid, process=None):
        self.screen = screen
        self.pid = pid
        self.process = process
        self.application = self.wait(self._find_application, "the program to appear")
        self.xid = self.wait(lambda: screen.xdotool("search", "--onlyvisible", "--pid", pid).split(),
                             "the window to appear")[0]

    def _find_application(self):
        return next((a for a in self.screen.desktop if a and a.get_process_id() == self.pid), None)

    def wait(self, condition, what):
        def attempt():
            if self.process:
                assert self.process.poll() is None, self.process.log.read_text()
            while GLib.MainContext.default().iteration(False):
                pass
            try:
                return condition()
            except GLib.Error:  # a widget went away while it was being read
                return None

        return wait_for(attempt, what)

    def widgets(self, root=None):
        """Every widget that shows, outermost first."""
        pending = [root or self.application]
        for node in pending:
            node.clearCache()
            for child in node:
                if child and child.getState().contains(self.screen.atspi.STATE_VISIBLE):
                    pending.append(child)
                    yield child

    def find(self, name, role=None, root=None):
        def matches(node):
            if node.name != name:
                return False
            return node.getRoleName() == role if role else node.getRoleName() != "label"

        return self.wait(lambda: [n for n in self.widgets(root) if matches(n)], repr(name))[0]

    def labels(self, root=None):
        return [node.name for node in self.widgets(root) if node.getRoleName() == "label"]

    def shows(self, text, root=None):
        """Waits for a label that holds `text`."""
        self.wait(lambda: any(text in label for label in self.labels(root)), f"the text {text!r}")

    def text(self, node):
        text = node.queryText()
        return text.getText(0, text.characterCount)

    def holds(self, name, text):
        entry = self.find(name, "text")
        self.wait(lambda: self.text(entry) == text, f"{name} to hold {text!r}")

    def has_state(self, node, state):
        node.clearCache()
        return node.getState().contains(getattr(self.screen.atspi, "STATE_" + state))

    def box(self, node):
        """Where a widget is on the screen, once it has stopped moving."""
        seen = [None]

        def settled():
            box = node.queryComponent().getExtents(self.screen.atspi.WINDOW_COORDS)
            seen.append((box.x, box.y, box.width, box.height))
            return box.width > 0 and seen[-1] == seen[-2]

        self.wait(settled, f"{node.name!r} to be laid out")
        x, y, width, height = seen[-1]
        # Without a compositor, the window draws a border of its own.
        return x + 5, y + 5, width, height

    def focus(self):
        self.screen.xdotool("windowraise", self.xid, "windowfocus", "--sync", self.xid)

    def click_at(self, x, y, button=1):
        self.focus()
        self.screen.xdotool("mousemove", round(x), round(y), "click", button)

    def click(self, name, role=None, root=None):
        node = self.find(name, role, root)
        self.wait(lambda: self.has_state(node, "SENSITIVE"), f"{name!r} to be enabled")
        x, y, width, height = self.box(node)
        self.click_at(x + width / 2, y + height / 2)
        return node

    def keys(self, *keys):
        self.focus()
        self.screen.xdotool("key", *keys)

    def type(self, name, text, then="Return"):
        """Replaces the text of an entry."""
        self.click(name, "text")
        self.screen.xdotool("key", "ctrl+a", "type", "--", text)
        if then:
            self.screen.xdotool("key", then)
