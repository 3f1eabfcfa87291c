"""Every ordinary sort of PNG and JPEG, as a sprite in a screenshot."""

import io
import struct
import zlib

from PIL import Image, ImageChops, ImageOps

from harness import TEPHRA

SIDE = 16
BACKGROUND = (0, 80, 0)
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), RGB: (8, 16), PALETTE: (1, 2, 4, 8), GREY_ALPHA: (8, 16),
          RGBA: (8, 16)}
# Where each pass of an interlaced picture starts, and its steps.
PASSES = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
          (0, 1, 1, 2))


def png(kind, depth, interlaced, keyed):
    """The file, and the picture that it means. If `keyed`, one colour is clear."""
    most = 2 ** depth - 1

    def samples(x, y):
        return [(x * 4099 + y * 16411 + n * 9001) % (most + 1) for n in range(CHANNELS[kind])]

    def entry(index):
        return index * 40 % 256, 255 - index, index * 7 % 256, index * 85 % 256 if keyed else 255

    def color(x, y):
        if kind == PALETTE:
            return entry(*samples(x, y))
        parts = [round(sample * 255 / most) for sample in samples(x, y)]
        if kind in (GREY, RGB):
            parts.append(0 if keyed and samples(x, y) == samples(1, 0) else 255)
        return tuple(parts if len(parts) == 4 else parts[:1] * 2 + parts)

    rows = b""
    for left, top, across, down in PASSES if interlaced else [(0, 0, 1, 1)]:
        for y in range(top, SIDE, down):
            bits = "".join(f"{sample:0{depth}b}" for x in range(left, SIDE, across)
                           for sample in samples(x, y))
            bits += "0" * (-len(bits) % 8)
            rows += b"\0" + int(bits, 2).to_bytes(len(bits) // 8, "big")

    chunks = [(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, depth, kind, 0, 0, interlaced))]
    if kind == PALETTE:
        chunks.append((b"PLTE", bytes(part for n in range(most + 1) for part in entry(n)[:3])))
    if keyed:
        chunks.append((b"tRNS", bytes(entry(n)[3] for n in range(most + 1)) if kind == PALETTE
                       else struct.pack(f">{CHANNELS[kind]}H", *samples(1, 0))))
    chunks += [(b"IDAT", zlib.compress(rows)), (b"IEND", b"")]
    file = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks)
    picture = Image.new("RGBA", (SIDE, SIDE))
    picture.putdata([color(x, y) for y in range(SIDE) for x in range(SIDE)])
    return file, picture


def jpeg(mode, orientation=1, **options):
    picture = Image.new("RGB", (SIDE, SIDE))
    picture.putdata([(x * 16, y * 16, 200) for y in range(SIDE) for x in range(SIDE)])
    exif = Image.Exif()
    exif[0x112] = orientation
    file = io.BytesIO()
    picture.convert(mode).save(file, "JPEG", exif=exif, **options)
    return file.getvalue(), ImageOps.exif_transpose(Image.open(file)).convert("RGBA")


def wrong_ones(desk, images):
    """The names of those that are not drawn as they should be."""
    names = list(images)
    entities = [{"components": {"Camera": {"background": BACKGROUND}, "Transform": {
        "position": [len(names) * SIDE / 2, 0]}}}]
    entities += [{"components": {"Transform": {"position": [(n + 0.5) * SIDE, 0]},
                                 "Sprite": {"textureName": name, "size": [SIDE, SIDE]}}}
                 for n, name in enumerate(names)]
    project = desk.project({"entities": entities}, files={
        "project.json": {"window": {"size": [len(names) * SIDE, SIDE]}}})
    for name, (file, _) in images.items():
        (project / name).write_bytes(file)
    desk.run(TEPHRA, "run", project, "--headless", "--frames", 0, "--screenshot", "shot.png")
    shot = Image.open(desk.root / "shot.png").convert("RGB")

    def error(n, picture):
        wanted = Image.alpha_composite(Image.new("RGBA", picture.size, BACKGROUND), picture)
        drawn = shot.crop((n * SIDE, 0, (n + 1) * SIDE, SIDE))
        return max(most for _, most in
                   ImageChops.difference(drawn, wanted.convert("RGB")).getextrema())

    return [name for n, name in enumerate(names) if error(n, images[name][1]) > 3]


def test_every_sort_of_png(desk):
    images = {f"{kind}-{depth}-{interlaced}-{keyed}.png": png(kind, depth, interlaced, keyed)
              for kind, depths in DEPTHS.items() for depth in depths for interlaced in (0, 1)
              for keyed in ((0, 1) if kind in (GREY, RGB, PALETTE) else (0,))}
    assert wrong_ones(desk, images) == []


def test_damaged_and_vast_pictures_are_refused(desk):
    whole, _ = png(RGBA, 8, 0, 0)
    header = b"IHDR" + struct.pack(">IIBBBBB", 60000, 60000, 8, RGBA, 0, 0, 0)
    files = {"cut.png": whole[:len(whole) // 2], "empty.png": b"", "cut.jpg": jpeg("RGB")[0][:90],
             "vast.png": whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]}
    project = desk.project({"entities": [{"components": {"Sprite": {"textureName": name}}}
                                         for name in files]})
    for name, file in files.items():
        (project / name).write_bytes(file)
    done = desk.run(TEPHRA, "check", project, status=1)
    report = done.stdout + done.stderr
    for name in ("cut.png", "empty.png", "cut.jpg"):
        assert f"{name}: it is not a readable image" in report
    assert "vast.png: it is 60000 x 60000 pixels; the limit is 16384" in report


def test_play_reads_pictures_again_and_unlit_ones_ignore_the_dark(desk):
    sprite = {"textureName": "late", "size": [500, 500], "blend": "unlit"}
    project = desk.project({"entities": [{"components": {
        "Sprite": sprite, "Lighting": {"ambient": "#000000"}}}]})
    game = desk.game(project, "--edit", "--sand", "cpu")
    game.ctl("screenshot", path="shot.png")
    (project / "assets").mkdir()
    Image.new("RGB", (2, 2), BACKGROUND).save(project / "assets/late.png")
    game.ctl("step")
    game.ctl("screenshot", path="shot.png")
    assert Image.open(desk.root / "shot.png").getpixel((9, 9))[:3] == BACKGROUND


def test_every_sort_of_jpeg(desk):
    images = {"plain.jpg": jpeg("RGB"), "progressive.jpg": jpeg("RGB", progressive=True),
              "full.jpg": jpeg("RGB", subsampling=0), "grey.jpg": jpeg("L"),
              "print.jpg": jpeg("CMYK"),
              **{f"turned-{n}.jpg": jpeg("RGB", n) for n in range(2, 9)}}
    assert wrong_ones(desk, images) == []
