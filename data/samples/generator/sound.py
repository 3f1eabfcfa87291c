"""A small synthesiser. A sound is a list of samples from -1 to 1."""

import io
import math
import random
import struct
import subprocess
import wave

RATE = 22050
ATTACK = 0.003  # seconds; a sound that starts at full level clicks

SHAPES = {
    "sine": lambda phase: math.sin(phase * math.tau),
    "triangle": lambda phase: 4 * abs(phase - 0.5) - 1,
    "square": lambda phase: 0.6 if phase < 0.5 else -0.6,
    "pulse": lambda phase: 0.75 if phase < 0.25 else -0.25,
    "saw": lambda phase: 1.4 * phase - 0.7,
}


def hertz(note):
    """Of a note such as "A4" or "C#3"; a number stands for itself."""
    if not isinstance(note, str):
        return note
    semitone = "C D EF G A B".index(note[0]) + note.count("#") + 12 * int(note[-1])
    return 440 * 2 ** ((semitone - 57) / 12)


def shaped(samples, volume, decay):
    """Fades to silence: evenly at a `decay` of 1, sooner above that."""
    count = len(samples)
    return [sample * volume * min(i / (ATTACK * RATE), 1) * (1 - i / count) ** decay
            for i, sample in enumerate(samples)]


def tone(shape, seconds, start, end=None, volume=1, decay=2):
    """One of SHAPES, which glides from one pitch to another."""
    count = int(seconds * RATE)
    step = hertz(start) / RATE
    glide = (hertz(end or start) / hertz(start)) ** (1 / count)
    phase, samples = 0, []
    for _ in range(count):
        samples.append(SHAPES[shape](phase))
        phase = (phase + step) % 1
        step *= glide
    return shaped(samples, volume, decay)


def muffled(samples, start, end=None):
    """Through a low-pass filter, whose corner glides between two frequencies."""
    level, result = 0, []
    for i, sample in enumerate(samples):
        corner = start * ((end or start) / start) ** (i / len(samples))
        level += (sample - level) * (1 - math.exp(-math.tau * corner / RATE))
        result.append(level)
    return result


def noise(seconds, start=RATE, end=None, volume=1, decay=2):
    """A hiss, muffled as above."""
    chance = random.Random(1)
    hiss = [chance.uniform(-1, 1) for _ in range(int(seconds * RATE))]
    return shaped(muffled(hiss, start, end), volume, decay)


def delayed(samples, seconds):
    return [0] * round(seconds * RATE) + samples


def mix(*sounds):
    result = [0] * max(map(len, sounds))
    for sound in sounds:
        result[:len(sound)] = map(sum, zip(result, sound))
    return result


def echoed(samples, seconds, volume=0.3, times=3):
    return mix(*(delayed([sample * volume ** i for sample in samples], seconds * i)
                 for i in range(times + 1)))


def tune(notes, step, instrument):
    """`notes` come every `step` seconds: "A3 . C4+E4" has a rest and a chord. The instrument is a
    function from a note to its sound."""
    words = notes.split()
    sounds = {note: instrument(note) for word in words if word != "." for note in word.split("+")}
    result = [0] * (round(len(words) * step * RATE) + max(map(len, sounds.values())))
    for i, word in enumerate(words):
        for sound in (sounds[note] for note in word.split("+") if note != "."):
            span = slice(round(i * step * RATE), round(i * step * RATE) + len(sound))
            result[span] = map(sum, zip(result[span], sound))
    return result


def looped(samples, seconds):
    """What rings on past the end is heard at the start, so that the loop has no seam."""
    count = round(seconds * RATE)
    return mix([0] * count, *(samples[i:i + count] for i in range(0, len(samples), count)))


def drum(name):
    """An instrument for `tune`: "k" is a kick, "s" a snare and "h" a hi-hat."""
    return {"k": tone("sine", 0.18, 150, 40, volume=0.9),
            "s": mix(noise(0.14, 6000, volume=0.4), tone("triangle", 0.08, 220, 150, volume=0.25)),
            "h": noise(0.035, volume=0.12)}[name]


def save(path, samples, peak=0.8):
    """As WAV or, for music, as Ogg Vorbis, with its loudest sample at `peak`."""
    scale = 32767 * peak / max(map(abs, samples))
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *(round(s * scale) for s in samples)))
    if path.suffix == ".ogg":
        subprocess.run(["oggenc", "--quiet", "--serial", "1", "--quality", "1", "-o", path, "-"],
                       input=data.getvalue(), check=True)
    else:
        path.write_bytes(data.getvalue())
