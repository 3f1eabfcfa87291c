"""Pictures, from pixel art in text or from a function."""

import math
import struct
import zlib

CLEAR = (0, 0, 0, 0)


def color(text):
    """From "#rrggbb" or "#rrggbbaa"."""
    return tuple(bytes.fromhex(text[1:].ljust(8, "f")))


def drawn(art, palette):
    """Rows of pixels from rows of letters. A letter that the palette lacks is clear."""
    return [[color(palette[letter]) if letter in palette else CLEAR for letter in row]
            for row in art.split()]


def computed(width, height, pixel):
    """Rows of pixels from a function of x and y, which count from the top left."""
    return [[pixel(x, y) for x in range(width)] for y in range(height)]


def glow(side):
    """A soft white spot, for a sprite that adds its light."""
    def pixel(x, y):
        nearness = max(1 - math.hypot(2 * x + 1 - side, 2 * y + 1 - side) / side, 0)
        return 255, 255, 255, round(255 * nearness ** 2)

    return computed(side, side, pixel)


def save(path, rows):
    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    head = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    lines = b"".join(b"\0" + bytes(part for pixel in row for part in pixel) for row in rows)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head)
                     + chunk(b"IDAT", zlib.compress(lines, 9)) + chunk(b"IEND", b""))
