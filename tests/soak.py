"""Runs cavern with the three tools attached, and reports whether anything grows.

    /usr/bin/python3 tests/soak.py [MINUTES]

Each cycle plays a new game in a window, walks, digs and throws bombs, reloads a script, a material
and a picture, and stops. It exits with 1 if memory, descriptors or threads are not flat."""

import json
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path[1:1] = [str(Path(__file__).parent / folder) for folder in ("gui", "system")]

from harness import EDITOR, LOGD, MATERIALS, Desk, Tool, wait_for  # noqa: E402
from playthrough import copy  # noqa: E402
from screen import Screen  # noqa: E402

PLAY_SECONDS = 12
ALLOWED_GROWTH = {"MB": 8, "descriptors": 2, "threads": 2}


def usage(process):
    assert process.poll() is None, process.log.read_text()
    status = dict(line.split(":", 1) for line in
                  Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return {"MB": int(status["VmRSS"].split()[0]) / 1024, "threads": int(status["Threads"]),
            "descriptors": len(list(Path(f"/proc/{process.pid}/fd").iterdir()))}


def cycle(ctl, folder, number):
    """Returns the mean milliseconds that a fixed step took."""
    ctl("play")
    ctl("input.send", down=["key:D"])
    for second in range(PLAY_SECONDS):
        ctl("input.send", tap=["key:Space", "key:K" if second % 3 == 0 else "key:J"])
        if second == 4:
            generation = ctl("script.status")["generation"]
            script = folder / "scripts/hero.c"
            script.write_text(script.read_text() + f"int build_{number};\n")
            picture = next((folder / "assets").rglob("*.png"))
            picture.write_bytes(picture.read_bytes())
            ctl("material.set", name="water", density=1001 + number % 2)
        time.sleep(1)
    wait_for(lambda: ctl("script.status")["generation"] > generation, "the reload", timeout=120)
    zones = {zone["name"]: zone for zone in ctl("profile.table", frames=100)["zones"]}
    ctl("input.send", releaseAll=True)
    ctl("stop")
    return zones["step"]["total"] / zones["step"]["calls"]


def soak(desk, minutes):
    folder = copy(desk, "cavern")
    processes = {"tephra-logd": desk.start(LOGD)}
    game = desk.game(folder, "--edit", "--scene", "scenes/cave.json", "--sand", "cpu",
                     headless=False)
    processes.update({"tephra": game.process, "tephra-editor": desk.start(EDITOR),
                      "tephra-materials": desk.start(MATERIALS)})
    tool = Tool(desk, game.name)

    def ctl(command, /, **arguments):
        tool.send(f"{command} {json.dumps(arguments)}")
        reply = tool.reply()
        assert "error" not in reply, reply
        return reply

    wait_for(lambda: ctl("status")["tools"] >= 3, "the editors to attach", timeout=60)
    wait_for(lambda: "opened" in desk.run(LOGD, "tail", game.name).stdout, "the daemon to follow")
    # The editor's console makes a row for each line until it has about 200, which it then reuses.
    for number in range(260):
        ctl("step", frames=1 + number % 60)
        ctl("stop")
    samples, end = [], time.monotonic() + minutes * 60
    while time.monotonic() < end or len(samples) < 6:
        step = cycle(ctl, folder, len(samples))
        time.sleep(1)
        samples.append({("tephra", "ms a step"): step, **{
            (name, unit): value for name, process in processes.items()
            for unit, value in usage(process).items()}})

    # The first cycles fill caches. The rest are compared by thirds.
    third = (len(samples) - 3) // 3
    print(f"{len(samples)} cycles; medians of the first and the last third, after three")
    is_flat = True
    for name, unit in sorted(samples[0]):
        early, late = (statistics.median(sample[name, unit] for sample in part)
                       for part in (samples[3:3 + third], samples[-third:]))
        grows = late - early > ALLOWED_GROWTH.get(unit, float("inf"))
        is_flat &= not grows
        print(f"{name:18}{unit:13}{early:8.1f}{late:8.1f}{'  grows' if grows else ''}")
    return is_flat


def main():
    root = Path(tempfile.mkdtemp(prefix="tephra-"))
    desk, screen = Desk(root), Screen(root)
    desk.env.update(screen.env)
    try:
        return 0 if soak(desk, float(sys.argv[1]) if sys.argv[1:] else 10) else 1
    finally:
        desk.close()
        screen.close()
        shutil.rmtree(root, ignore_errors=True)


if __name__ == "__main__":
    sys.exit(main())
