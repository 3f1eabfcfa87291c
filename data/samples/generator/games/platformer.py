from sound import save, tone, tune


def make(assets):
    save(assets / "jump.wav", tone("pulse", 0.12, 240, 520))
    save(assets / "coin.wav", tune("B5 E6", 0.06, lambda note: tone("square", 0.16, note)))
