import math
import random

import picture
from picture import CLEAR, color, computed, drawn
from sound import drum, echoed, looped, mix, muffled, noise, save, tone, tune

# The view is 320 by 180; the backdrop has a margin, for when the camera shakes.
WIDTH, HEIGHT = 336, 196
CRATER = (220, 82)
DITHER = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5]

# Standing, three frames of running, and the ghost.
HERO = """
....yyyy........yyyy....................yyyy........wwww....
...yyyyyy......yyyyyy.......yyyy.......yyyyyy......w....w...
..yyyyyyww....yyyyyyww.....yyyyyy.....yyyyyyww......wwww....
..ooooooooo...ooooooooo...yyyyyyww....ooooooooo.............
...hsssks......hsssks.....ooooooooo....hsssks.......gggg....
...hsssks......hsssks......hsssks......hsssks......gggggg...
....sssss.......sssss......hsssks.......sssss.....ggkggkgg..
...rrrrr.....rrrrrrr........sssss....r.rrrrr......ggkggkgg..
..rbbbbbb...r..bbbbbbs...rrrrrrr......rbbbbb......gggggggg..
..sbbbbbbs....sbbbbb.......bbsbb.......bbbbss.....gggkkggg..
...bbbbbb......bbbbb.......bbbbb.......bbbbb......gggggggg..
...nn..nn.....nnn.nnn......nnnnn.......nnnnn......gggggggg..
...nn..nn....dn....nn......dnn........nn..nnd.....gg.gg.gg..
...ddd.ddd...d.....ddd......ddd.......ddd...d.....g..g...g..
"""
HERO_COLORS = {"y": "#ffd23c", "o": "#d89420", "w": "#ffffff", "h": "#5c3020", "s": "#ffc8a0",
               "k": "#201430", "r": "#ff5050", "b": "#5ad2f0", "n": "#3868b8", "d": "#e8e0f0",
               "g": "#e0f4ffd0"}

ROCK = """
....oooooo....
..ooddddrroo..
.oddmmdrddddo.
.odmmmdrdmmdo.
oddmmdryddmddo
odddrryyrddddo
orrrdddyyrrrro
odddmddrydddro
oddmmmdrddmddo
odddmddrdmmddo
.oddddryrdddo.
.orrrryyyrrro.
..ooyyyyyyoo..
....oooooo....
"""
ROCK_COLORS = {"o": "#ff7a2a", "d": "#38182c", "m": "#5c2c3c", "r": "#e8401c", "y": "#ffd860"}

LOGO = """
aaaaa...aaaa..aaaaa...aaaaa.aaaaaa
aa..aa.aa..aa.aa..aa.aa.....aa....
bb..bb.bb..bb.bb..bb.bb.....bb....
bb..bb.bb..bb.bb..bb.bb.bbb.bbbbb.
cc..cc.cc..cc.cc..cc.cc..cc.cc....
cc..cc.cc..cc.cc..cc.cc..cc.cc....
ddddd...dddd..ddddd...ddddd.dddddd
eeeee...eeee..eeeee...eeeee.eeeeee
"""
LOGO_COLORS = {"a": "#fff0c8", "b": "#ffd860", "c": "#ff9a3c", "d": "#e8401c", "e": "#8c2028"}


def banded(colors, share, x, y):
    """One of the colours, from the first at a share of 0 to the last at 1, dithered."""
    place = share * (len(colors) - 1) + DITHER[y % 4 * 4 + x % 4] / 16
    return color(colors[min(max(int(place), 0), len(colors) - 1)])


def chance(x, y):
    return random.Random(x * 1000 + y).random()


def sky(x, y):
    if y < 80 and chance(x, y) < 0.003:
        return color("#b098d0" if chance(y, x) < 0.25 else "#5c4880")
    warmth = y / 190 + 0.22 * math.exp(-math.dist((x, y), CRATER) / 45)
    return banded(["#140c24", "#1e1234", "#301844", "#4c2050", "#702a54", "#9c3c50", "#c85a48"],
                  warmth, x, y)


def ridge(x, level, roughness, seed):
    return level + roughness * sum(math.sin(x / size + seed * size) * size / 31
                                   for size in (31, 13, 5))


def land(x, y):
    if y > ridge(x, 157, 4, 1):
        return color("#1e1230")
    if y > ridge(x, 143, 7, 2):
        return banded(["#2c1638", "#3c1c40"], (y - 140) / 20, x, y)
    aside, down = x - CRATER[0], y - CRATER[1]
    if down < ridge(x * 3, 0, 1, 3) or abs(aside) > 11 + down * (0.8 + down / 70) + math.sin(y / 2):
        return CLEAR
    for slope, length in ((-0.55, 34), (0.1, 52), (0.7, 24)):
        stream = slope * (down + 6) + 2.5 * math.sin(down / 4 + slope * 9)
        if down < 1.5 or (down < length and abs(aside - stream) < 1.6 - down / length):
            return banded(["#ffd860", "#ff7a2a", "#c0302c", "#702038"], down / length, x, y)
    flank = aside / (14 + down) + 0.25 * math.sin(aside / (14 + down) * 9 + down / 8)
    return banded(["#542448", "#401c40", "#301638"], 0.5 + flank / 2, x, y)


def ground(x, y):
    if y < 2 + (chance(x, 0) < 0.4):
        return color("#b07068" if y == 0 else "#74445c")
    if chance(x // 2, y) < 0.03:
        return color("#54304c")
    return banded(["#3c2040", "#28162e", "#180e20"], y / 20, x, y)


def cloud(x, y):
    puffs = ((14, 11, 14, 3), (30, 9, 15, 7), (48, 11, 15, 4))
    if y > 12 or all(math.hypot((x - a) / w, (y - b) / h) > 1 for a, b, w, h in puffs):
        return CLEAR
    return color("#8c3c58c0" if y > 10 else "#48244cc0")


def music():
    step = 60 / 144 / 2
    bass = " ".join(f"{root}2 {root}2 {root}3 {root}2 " * 2 for root in "D D A# A D F G A".split())
    lead = ("D4 . F4 A4 . G4 F4 E4 D4 . F4 A4 . C5 A4 . A#4 . A4 G4 . F4 G4 . A4 . E4 . C#4 . . . "
            "D4 . F4 A4 . D5 C5 A4 C5 . A4 F4 . G4 A4 . A#4 . G4 D4 . G4 A#4 . A4 . C#5 . E5 . . .")
    return looped(mix(
        tune("k h s h k k s h " * 8, step, drum),
        tune(bass, step, lambda note: tone("triangle", 0.2, note, volume=0.6, decay=0.7)),
        tune(lead, step, lambda note: echoed(
            muffled(tone("square", 0.3, note, volume=0.45, decay=1), 3000, 900), 1.5 * step)),
    ), 64 * step)


def make(assets):
    for name, rows in {
        "hero": drawn(HERO, HERO_COLORS), "rock": drawn(ROCK, ROCK_COLORS),
        "logo": drawn(LOGO, LOGO_COLORS), "sky": computed(WIDTH, HEIGHT, sky),
        "land": computed(WIDTH, HEIGHT, land), "ground": computed(WIDTH, 28, ground),
        "cloud": computed(64, 14, cloud), "glow": picture.glow(32),
    }.items():
        picture.save(assets / f"{name}.png", rows)
    save(assets / "thud.wav", mix(noise(0.3, 1800, 90, volume=2), tone("sine", 0.2, 130, 40)))
    save(assets / "death.wav", mix(noise(0.3, 4000, 200), tune(
        "A4 F4 D4 A3 D3", 0.09, lambda note: tone("square", 0.2, note, volume=0.7))))
    save(assets / "milestone.wav", tune("D5 A5 D6", 0.06, lambda note: tone("pulse", 0.15, note)))
    save(assets / "menu.wav", tone("square", 0.05, "D5"))
    save(assets / "music.ogg", music())
