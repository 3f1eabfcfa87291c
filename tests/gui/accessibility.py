"""The few AT-SPI calls that the tests need.

They are made over D-Bus directly, a whole level of the widget tree at a time. pyatspi waits for
each answer in turn, and a window that is busy drawing a game answers once a frame.
"""

from collections import namedtuple

import gi
from gi.repository import Gio, GLib

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402

ACCESSIBLE = "org.a11y.atspi.Accessible"
TIMEOUT_MS = 30000
LEAVES = ("label", "scroll bar", "slider", "separator")

Widget = namedtuple("Widget", "peer path name role", defaults=("", ""))


def connect(address):
    flags = (Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
             | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)
    return Gio.DBusConnection.new_for_address_sync(address, flags, None, None)


def in_state(words, state):
    bit = int(getattr(Atspi.StateType, state))
    return bool(words[bit // 32] >> bit % 32 & 1)


def tidy(name):
    """GTK 4.8 says a button's label twice, and leaves the mark of its mnemonic in."""
    words = name.replace("_", "").split(" ")
    half = words[:len(words) // 2]
    return " ".join(half) if half * 2 == words else name.removeprefix("_")


class AccessibilityBus:
    def __init__(self, session_address):
        self.connection = connect(session_address)
        launcher = Widget("org.a11y.Bus", "/org/a11y/bus")
        self.address = self.call(launcher, launcher.peer, "GetAddress")
        self.connection = connect(self.address)
        self.roles = {}  # by widget: they never change

    def call(self, widget, interface, method, signature="()", *arguments):
        return self.connection.call_sync(widget.peer, widget.path, interface, method,
                                         GLib.Variant(signature, arguments), None, 0, TIMEOUT_MS,
                                         None).unpack()[0]

    def call_each(self, widgets, interface, method, signature="()", *arguments):
        """Their answers in order; None from a widget that has gone."""
        answers = {}

        def answered(connection, result, index):
            try:
                answers[index] = connection.call_finish(result).unpack()[0]
            except GLib.Error:
                answers[index] = None

        parameters = GLib.Variant(signature, arguments)
        for index, widget in enumerate(widgets):
            self.connection.call(widget.peer, widget.path, interface, method, parameters, None, 0,
                                 TIMEOUT_MS, None, answered, index)
        while len(answers) < len(widgets):
            GLib.MainContext.default().iteration(True)
        return [answers[index] for index in range(len(widgets))]

    def application(self, pid):
        desktop = Widget("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
        daemon = Widget("org.freedesktop.DBus", "/org/freedesktop/DBus")
        for peer, path in self.call(desktop, ACCESSIBLE, "GetChildren"):
            if self.call(daemon, daemon.peer, "GetConnectionUnixProcessID", "(s)", peer) == pid:
                return Widget(peer, path)
        return None

    def windows(self, application):
        found = [Widget(*child) for child in self.call(application, ACCESSIBLE, "GetChildren")]
        names = self.call_each(found, "org.freedesktop.DBus.Properties", "Get", "(ss)", ACCESSIBLE,
                               "Name")
        return [widget._replace(name=name) for widget, name in zip(found, names)]

    def with_roles(self, widgets):
        new = [widget for widget in widgets if widget not in self.roles]
        for widget, role in zip(new, self.call_each(new, ACCESSIBLE, "GetRole")):
            if role:
                self.roles[widget] = Atspi.role_get_name(Atspi.Role(role))
        return [widget._replace(role=self.roles[widget]) for widget in widgets
                if widget in self.roles]

    def descendants(self, root):
        """Every widget under `root` that shows, outermost first."""
        found = []
        level = [root]
        while level:
            answers = self.call_each(level, ACCESSIBLE, "GetChildren")
            level = self.with_roles([Widget(*child) for each in answers for child in each or []])
            found += level
            level = [widget for widget in level if widget.role not in LEAVES]
        found = [widget for widget in found if widget.role not in ("panel", "filler")]
        names = self.call_each(found, "org.freedesktop.DBus.Properties", "Get", "(ss)", ACCESSIBLE,
                               "Name")
        return [widget._replace(name=tidy(name or "")) for widget, name in zip(found, names)]

    def has_state(self, widget, state):
        return in_state(self.call(widget, ACCESSIBLE, "GetState"), state)

    def extents(self, widget):
        return self.call(widget, "org.a11y.atspi.Component", "GetExtents", "(u)",
                         int(Atspi.CoordType.WINDOW))

    def text(self, widget):
        count = self.call(widget, "org.freedesktop.DBus.Properties", "Get", "(ss)",
                          "org.a11y.atspi.Text", "CharacterCount")
        return self.call(widget, "org.a11y.atspi.Text", "GetText", "(ii)", 0, count)

    def activate(self, widget):
        assert self.call(widget, "org.a11y.atspi.Action", "DoAction", "(i)", 0)
