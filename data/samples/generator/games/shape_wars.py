import picture
from sound import drum, echoed, looped, mix, muffled, noise, save, tone, tune

STEP = 60 / 128 / 4
CHORDS = [("A", "A3 C4 E4 A4"), ("F", "F3 A3 C4 F4"), ("C", "G3 C4 E4 G4"), ("G", "G3 B3 D4 G4")]


def music():
    bass = " ".join(f"{root}1 . {root}2 {root}1 " * 4 for root, _ in CHORDS)
    arpeggio = " ".join(f"{notes} " * 4 for _, notes in CHORDS)
    lead = (". " * 64 + "E5 . . E5 . . D5 . C5 . . . A4 . . . C5 . . C5 . . D5 . A4 . . . . . . . "
            "E5 . . E5 . . G5 . E5 . . . C5 . . . D5 . . D5 . . B4 . G4 . . . B4 . . .")
    return looped(mix(
        tune("k . h . k+s . h h " * 16, STEP, drum),
        tune(bass * 2, STEP, lambda note: muffled(tone("saw", 0.2, note, decay=1), 1200, 200)),
        tune(f"{arpeggio} " * 2, STEP,
             lambda note: muffled(tone("pulse", 0.14, note, volume=0.25), 2500, 600)),
        tune(lead, STEP, lambda note: echoed(tone("triangle", 0.4, note, volume=0.35), 3 * STEP)),
    ), 128 * STEP)


def grid(x, y):
    across, down = sorted((abs(x - 40), abs(y - 40)))
    return 70, 90, 220, 0 if across else 130 if down < 5 else 36


def make(assets):
    picture.save(assets / "glow.png", picture.glow(64))
    picture.save(assets / "grid.png", picture.computed(80, 80, grid))
    save(assets / "shot.wav", tone("pulse", 0.11, 1400, 260))
    save(assets / "burst.wav", mix(noise(0.25, 5000, 300), tone("square", 0.16, 420, 110)))
    save(assets / "spark.wav", tone("sine", 0.12, "E6"))
    save(assets / "death.wav", mix(noise(0.8, 3000, 60, volume=2), tone("saw", 0.7, 320, 30)))
    save(assets / "menu.wav", tone("triangle", 0.06, "A5"))
    save(assets / "music.ogg", music())
