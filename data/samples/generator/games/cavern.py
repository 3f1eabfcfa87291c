from sound import delayed, echoed, looped, mix, muffled, noise, save, tone, tune

STEP = 0.3
BASS = "D2 A#1 F2 C2 D2 A#1 G1 A1"
OPENING = "D3 A3 D4 E4 F4 . A3 . A#2 F3 A#3 C4 D4 . F3 ."
HARP = (f"{OPENING} F3 C4 F4 G4 A4 . C4 . C3 G3 C4 D4 E4 . G3 . "
        f"{OPENING} G2 D3 G3 A3 A#3 . D4 . A2 E3 A3 C#4 E4 . . .")
BELLS = (". " * 16 + "C5 . . . A4 . . . G4 . . E4 . . . . "
         "A4 . . D5 . . E5 . F5 . . . D5 . . . A#4 . . D5 . . G4 . A4 . . . . . . .")


def bell(note, seconds=0.9, volume=1):
    return mix(tone("sine", seconds, note, volume=volume, decay=3),
               tone("triangle", seconds / 5, note, volume=volume / 3))


def music():
    return looped(echoed(mix(
        tune(BASS, 8 * STEP,
             lambda note: muffled(tone("saw", 2.6, note, volume=0.6, decay=1), 260)),
        tune(HARP, STEP, lambda note: tone("triangle", 0.8, note, volume=0.3, decay=3)),
        tune(BELLS, STEP, lambda note: bell(note, 1.6, 0.3)),
    ), 1.5 * STEP), 64 * STEP)


def make(assets):
    sounds = {
        "step": noise(0.05, 900, 300),
        "jump": tone("pulse", 0.12, 240, 520),
        "swing": noise(0.12, 600, 4000, decay=1),
        "dig": mix(noise(0.16, 1500, 200, volume=2), tone("sine", 0.1, 130, 60)),
        "clink": mix(tone("sine", 0.2, 2350, decay=4), tone("sine", 0.12, 3730, volume=0.5)),
        "chop": mix(noise(0.14, 4000, 500), tone("triangle", 0.09, 330, 140)),
        "sand": noise(0.36, 2500, 1400, decay=0.6),
        "splash": mix(noise(0.4, 3500, 500), delayed(tone("sine", 0.08, 400, 900, 0.3), 0.08)),
        "boom": mix(noise(1.1, 2500, 50, volume=3), tone("sine", 0.5, 90, 28)),
        "spit": mix(noise(0.2, 800, 5000), tone("saw", 0.12, 160, 420, volume=0.4)),
        "hurt": tone("saw", 0.22, 420, 120),
        "squash": mix(tone("square", 0.14, 300, 70), noise(0.1, 1500)),
        "gem": tune("E6 B6", 0.06, lambda note: bell(note, 0.25)),
        "lantern": tune("D5 F5 A5 D6", 0.08, lambda note: bell(note, 0.5)),
        "win.ogg": echoed(tune("D5 F#5 A5 D6 . A5 D6+F#6", 0.13, bell), 0.26),
        "lose.ogg": echoed(tune("A4 F4 D4 C#4+A3", 0.22, bell), 0.3),
        "music.ogg": music(),
    }
    for name, sound in sounds.items():
        save(assets / (name if "." in name else name + ".wav"), sound)
