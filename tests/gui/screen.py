"""A private X server and accessibility bus, and the windows of the programs that run on them.

Widgets are found through AT-SPI, by role and accessible name, and worked with the real pointer and
keyboard. Everything that looks at a window polls, because a window follows the game with a delay.
"""

import copy
import os
import re
import signal
import subprocess

from gi.repository import GLib
from PIL import ImageGrab

from accessibility import AccessibilityBus
from harness import wait_for


class Screen:
    """A display with no window manager, and a session bus."""

    def __init__(self, folder, size=(1366, 768)):
        self.servers = []
        self.folder = folder
        self.env = {"GSK_RENDERER": "cairo", "GDK_BACKEND": "x11",
                    "GSETTINGS_BACKEND": "memory", "GTK_USE_PORTAL": "0", "GIO_USE_VFS": "local",
                    "ADW_DISABLE_PORTAL": "1", "LC_ALL": "C.UTF-8"}
        display = self._serve("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                              "-screen", "0", f"{size[0]}x{size[1]}x24")
        self.env["DISPLAY"] = ":" + display
        bus = self._serve("dbus-daemon", "--session", "--nofork", "--print-address")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus
        self.accessibility = AccessibilityBus(bus)
        self.env["AT_SPI_BUS_ADDRESS"] = self.accessibility.address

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
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"])


class Window:
    """The window of the program with this process id."""

    def __init__(self, screen, pid, process=None):
        self.screen = screen
        self.pid = pid
        self.process = process
        self.bus = screen.accessibility
        self.application = self.wait(lambda: self.bus.application(pid), "the program to appear")
        self.xid = self.wait(self._x_windows, "the window to appear")[0]

    def _x_windows(self):
        return self.screen.xdotool("search", "--onlyvisible", "--pid", self.pid).split()

    def other(self, title):
        """Another of the program's windows, with the focus. Like all, it lies at the top left."""
        window = copy.copy(self)
        window.xid = self.wait(lambda: self.screen.xdotool(
            "search", "--all", "--onlyvisible", "--pid", self.pid, "--name", f"^{re.escape(title)}$"
        ).split(), f"the window {title!r}")[0]
        window.application = self.wait(lambda: [
            node for node in self.bus.windows(self.application) if node.name == title], title)[0]
        window.focus()
        return window

    def closes(self, title):
        self.wait(lambda: title not in [node.name for node in self.bus.windows(self.application)],
                  f"{title!r} to close")

    def command(self, words):
        """Runs the first that the command palette finds."""
        self.keys("ctrl+k")
        self.find("Search commands")
        self.go_on_typing(words)

    def middle(self, name, role=None):
        x, y, width, height = self.box(self.find(name, role))
        return x + width / 2, y + height / 2

    def wait(self, condition, what):
        def attempt():
            if self.process:
                assert self.process.poll() is None, self.process.log.read_text()
            try:
                return condition()
            except GLib.Error:  # a widget went away while it was being read
                return None

        return wait_for(attempt, what, 10)

    def widgets(self, root=None):
        return self.bus.descendants(root or self.application)

    def find(self, name, role=None, root=None):
        """Waits for a widget. Without a role, any but a label."""
        def matches(node):
            return node.name == name and (node.role == role if role else node.role != "label")

        return self.wait(lambda: [n for n in self.widgets(root) if matches(n)], repr(name))[0]

    def labels(self, root=None):
        return [node.name for node in self.widgets(root) if node.role == "label"]

    def shows(self, text, root=None):
        """Waits for a label that holds `text`."""
        self.wait(lambda: any(text in label for label in self.labels(root)), f"the text {text!r}")

    def holds(self, name, text):
        """Waits for an entry to hold `text`."""
        seen = []

        def held():
            seen[:] = [self.bus.text(self.find(name, "text"))]
            return seen == [text]

        try:
            self.wait(held, f"{text!r} in {name!r}")
        except AssertionError as error:
            raise AssertionError(f"{name!r} holds {seen}") from error

    def box(self, node):
        """Where a widget is on the screen, once it has stopped moving."""
        seen = [None]

        def settled():
            seen.append(self.bus.extents(node))
            return seen[-1][2] > 0 and seen[-1] == seen[-2]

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
        self.wait(lambda: self.bus.has_state(node, "SENSITIVE"), f"{name!r} to be enabled")
        x, y, width, height = self.box(node)
        self.click_at(x + width / 2, y + height / 2)
        return node

    def drag(self, start, end, button=1):
        self.focus()
        moves = []
        for step in range(1, 11):
            point = [round(a + (b - a) * step / 10) for a, b in zip(start, end)]
            moves += ["mousemove", *point, "sleep", 0.03]
        self.screen.xdotool("mousemove", *map(round, start), "mousedown", button, *moves,
                            "mouseup", button)

    def choose(self, name, key):
        """Opens a drop-down, and takes the row that `key` moves to."""
        drop_down = self.click(name, "combo box")
        self.wait(lambda: any(n.role == "list item" and self.bus.has_state(n, "FOCUSED")
                              for n in self.widgets(drop_down)) or self.labels(drop_down)[1:],
                  f"{name!r} to open")
        self.screen.xdotool("key", key, "Return")

    def keys(self, *keys):
        self.focus()
        self.screen.xdotool("key", *keys)

    def type(self, name, text, then="Return"):
        """Replaces the text of an entry."""
        self.click(name)
        self.screen.xdotool("key", "ctrl+a")
        self.go_on_typing(text, then)

    def go_on_typing(self, text, then="Return"):
        self.screen.xdotool("type", "--", text)
        if then:
            self.screen.xdotool("key", then)

    def press(self, name, root=None):
        """Activates a button in a dialog or popover, whose place on the screen is not known."""
        self.bus.activate(self.find(name, "push button", root))

    def ends(self):
        """Waits for the program to end of its own accord."""
        assert self.process.wait(30) == 0, self.process.log.read_text()
