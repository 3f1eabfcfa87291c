"""A small window from which the files in the arguments are dragged, as from a file manager."""

import sys
from pathlib import Path

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

uris = "".join(Path(path).as_uri() + "\r\n" for path in sys.argv[1:])
window = Gtk.Window(decorated=False, default_width=60, default_height=40)
window.add_controller(Gtk.DragSource(
    actions=Gdk.DragAction.COPY | Gdk.DragAction.MOVE,
    content=Gdk.ContentProvider.new_for_bytes("text/uri-list", GLib.Bytes(uris.encode()))))
window.present()
GLib.MainLoop().run()
