"""`tephra export`, and the games that it makes."""

import json
import os
import re
import shutil
import signal
import subprocess
import wave
from pathlib import Path

from PIL import Image

from harness import CLIENT, TEPHRA, Game, wait_for
from scripted import entity, project

NAME = "Mój projekt: 砂"
QUICK = ("--headless", "--sand", "cpu")
CODE = r"""
static void start(TpGame *game)
{
    double runs = tp_saved_number(game, "runs", 0) + 1;
    tp_save_number(game, "runs", runs);
    printf("run %g, widths %d %d %d, rule %g, sound %d, crate %d\n", runs,
           tp_picture_size(game, "a").x, tp_picture_size(game, "b").x, tp_picture_size(game, "c").x,
           tp_data_number(game, "rules.json", "speed", 0), tp_play_sound(game, "beep", 1) != 0,
           tp_spawn_prefab(game, "prefabs/crate.json", (TpVec2){0}) != 0);
    fflush(stdout);
}
TP_SYSTEM(Start, .init = start);
"""
SAID = "run {}, widths 3 4 5, rule 7, sound 1, crate 1\n"


def tree(folder):
    return {str(path.relative_to(folder)): path.stat().st_ino for path in folder.rglob("*")}


def whole_game(desk):
    """It has no name but its folder's."""
    folder = project(desk, CODE, entity("hero", Transform={}, Sprite={"textureName": "a"}),
                     name=NAME, sand={"size": [32, 32]},
                     files={"project.json": {}, "rules.json": {"speed": 7}, ".git/config": "",
                            "prefabs/crate.json": {"Transform": {}}, "assets/a.png~": "",
                            "assets/wedge.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"})
    Image.new("RGB", (3, 3), "red").save(folder / "assets/a.png")
    Image.new("RGB", (4, 4), "green").save(folder / "assets/b.bmp")
    Image.new("RGB", (5, 5), "blue").save(desk.root / "shared.gif")
    (folder / "assets/c.gif").symlink_to(desk.root / "shared.gif")
    (folder / "assets/circle").symlink_to("..")
    with wave.open(str(folder / "assets/beep.wav"), "wb") as sound:
        sound.setparams((1, 2, 44100, 0, "NONE", ""))
        sound.writeframes(bytes(2000))
    return folder


def test_an_exported_game_needs_nothing_but_its_folder(desk):
    folder = whole_game(desk)
    expected = desk.root / "expected.json"
    desk.run(TEPHRA, "run", folder, *QUICK, "--frames", 5, "--dump", expected)
    done = desk.run(TEPHRA, "export", folder, "out/linux", "--progress")
    assert done.stdout == f"{desk.root}/out/linux/{NAME}\n"
    percents = [int(number) for number in re.findall(r"^(\d+)%\t", done.stderr, re.M)]
    assert percents == sorted(percents) and (percents[0], percents[-1]) == (0, 100)
    assert re.sub(r"^\d+%\t.*\n", "", done.stderr, flags=re.M) == (
        "assets/circle: warning: left out: the link leads in a circle\n")

    shutil.rmtree(folder)
    (desk.root / "shared.gif").unlink()
    moved = (desk.root / "out/linux").rename(desk.root / f"{NAME}; moved")
    data = moved / "tephra-data"
    assert {path for path in tree(data / "project") if "." in path} == {
        "project.json", "rules.json", "scenes/main.json", "prefabs/crate.json", "assets/a.png",
        "assets/b.bmp", "assets/c.gif", "assets/beep.wav", "scripts/compiled.so",
        "assets/wedge.obj", "assets/wedge.obj.baked"}
    # Old files must not be taken for old build products.
    for path in moved.rglob("*"):
        os.utime(path, (0, 0))
    before = tree(moved)
    (desk.root / "link").symlink_to(moved / NAME)
    bare = {"PATH": "/none", "CC": "/none", "LC_ALL": "C"}
    done = desk.run(desk.root / "link", *QUICK, "--frames", 5, "--dump", "dump.json", env=bare)
    assert (done.stdout, done.stderr) == (SAID.format(2), "")
    assert (json.loads((desk.root / "dump.json").read_text())["entities"]
            == json.loads(expected.read_text())["entities"])
    assert "--frames" in desk.run(moved / NAME, "--help").stdout
    assert "--help" in desk.run(moved / NAME, "stray", status=2).stderr

    # Each library is the export's own, or else one that the system is meant to give.
    runtime = tree(Path(desk.env["XDG_RUNTIME_DIR"]))
    game = desk.start(moved / NAME, *QUICK)
    wait_for(lambda: SAID.format(3) == game.log.read_text(), "the game to start")
    mapped = set(re.findall(r" (/.*\.so[.\d]*)$", Path(f"/proc/{game.pid}/maps").read_text(), re.M))
    own = {path.name for path in (data / "lib").glob("*.so*")}
    spare = {path.name for path in (data / "lib/spare").iterdir()}
    assert {Path(path).name for path in mapped if path.startswith(str(data / "lib"))} == own
    assert {"libtephra.so.0", "libSDL2-2.0.so.0", "libbox2d.so.2", "libglib-2.0.so.0"} <= own
    assert {"libstdc++.so.6", "libX11.so.6", "libxcb.so.1", "libasound.so.2"} <= spare
    assert not [name for name in own | spare
                if re.match(r"lib(c\.|m\.|GL|EGL|vulkan|gtk|assimp|readline|db-)", name)]
    for library in data.glob("lib/**/*.so*"):
        if library.name not in ("libtephra.so.0", "libfluidsynth.so.3"):
            assert f"    {library.name}\n" in (data / "licenses/README.txt").read_text()
    assert "Sam Lantinga" in (data / "licenses/libsdl2-2.0-0.txt").read_text()
    assert "Bitstream" in (data / "licenses/built-in-font.txt").read_text()
    assert (data / "licenses/common-licenses/LGPL-2.1").is_file()

    assert desk.run(CLIENT, "list").stdout == ""
    assert tree(Path(desk.env["XDG_RUNTIME_DIR"])) == runtime
    game.terminate()
    assert game.wait(60) == 0
    desk.start(moved / NAME, *QUICK, "--tools")
    wait_for(lambda: NAME in desk.run(CLIENT, "list").stdout, "the game to be listed")
    assert Game(desk, NAME).ctl("script.status")["state"] == "loaded"
    assert tree(moved) == before

    alone = shutil.copy(moved / NAME, desk.root / "alone")
    assert "needs its folder tephra-data" in desk.run(alone, status=1).stderr


def test_missing_assets_fail_the_export_by_name(desk):
    code = """#define BANG "ba" "ng"
void play(TpGame *game, bool won)
{
    tp_play_sound(game, BANG, 1); // tp_play_music(game, "in a comment");
    tp_change_scene(game, won ? "scenes/won.json" : "scenes/main.json");
    tp_data_file(game, ".hidden/rules.json", NULL);
    tp_fill_cells(game, (TpSandRect){0, 0, 1, 1}, won ? "water" : "wine", 20);
}
"""
    folder = project(desk, code, entity("hero", Sprite={"textureName": "ghost"}),
                     files={".hidden/rules.json": {}})
    lines = desk.run(TEPHRA, "export", folder, "out/linux", status=1).stderr.splitlines()
    missing = re.compile(r"(.*?:\d+): .*(?:there is no|unknown) (.*?')([:;]|$)")
    assert [missing.match(line).group(1, 2) for line in lines] == [
        ("scenes/main.json:1", "texture 'ghost'"), ("scripts/main.c:6", "sound 'bang'"),
        ("scripts/main.c:7", "scene 'scenes/won.json'"),
        ("scripts/main.c:8", "data file '.hidden/rules.json'"),
        ("scripts/main.c:9", "material 'wine'")]
    (folder / "scripts/main.c").write_text("int broken = ;\n")
    assert desk.run(TEPHRA, "export", folder, "out", status=1).stderr.startswith(
        "scripts/main.c:1: ")
    assert not [name for name in os.listdir(desk.root) if name == "out" or name[0] == "."]


def test_only_an_earlier_export_is_replaced(desk):
    folder = desk.project({"entities": []}, files={"old.txt": "x" * 2000})
    assert "is not empty" in desk.run(TEPHRA, "export", folder, folder, status=1).stderr
    assert "no folder" in desk.run(TEPHRA, "export", folder, folder / "old.txt", status=1).stderr
    out = folder / "dist"
    out.mkdir()
    desk.run(TEPHRA, "export", folder, out)
    (out / "manual.txt").write_text("mine")
    before = tree(out)

    def name_it(name):
        (folder / "project.json").write_text(json.dumps({"name": name}))

    name_it("manual.txt")
    assert "is in the way" in desk.run(TEPHRA, "export", folder, out, status=1).stderr
    inside = out / "tephra-data/project"
    assert "would be replaced" in desk.run(TEPHRA, "export", inside, out, status=1).stderr

    # Neither a full disk nor Ctrl+C touches it, and what a killed export leaves is swept up.
    name_it("../../escape")
    assert "cannot write" in desk.run("prlimit", "--fsize=1000", TEPHRA, "export", folder, out,
                                      status=1).stderr
    assert tree(out) == before
    (folder / "scripts").mkdir()
    os.mkfifo(folder / "scripts/never.h")
    (folder / "scripts/slow.c").write_text('#include "never.h"\n')
    for number, status in (signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL):
        export = desk.start(TEPHRA, "export", "--progress", folder, out, stdout=subprocess.DEVNULL)
        wait_for(lambda: "Compiling" in export.log.read_text(), "the compiler")
        export.send_signal(number)
        assert export.wait(60) == status
        assert ("cancelled" in export.log.read_text()) == (tree(out) == before) == (status == 1)
    shutil.rmtree(folder / "scripts")

    (folder / "old.txt").unlink()
    assert desk.run(TEPHRA, "export", folder, out).stdout == f"{out}/_.._.._escape\n"
    assert sorted(os.listdir(out)) == ["_.._.._escape", "manual.txt", "tephra-data"]
    assert sorted(os.listdir(inside)) == ["project.json", "scenes"]
    desk.run(out / "_.._.._escape", *QUICK, "--frames", 1)
