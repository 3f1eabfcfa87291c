"""Importing Aseprite's sheets. The fixtures are those of the fuzz target."""

import copy
import json
import shutil

from PIL import Image

from harness import SOURCE, TEPHRA
from test_assets import save

SHEETS = SOURCE / "tests/fuzz/corpus/aseprite"


def read(path):
    return json.loads(path.read_text())


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def bring(desk, folder, sheet, status=0):
    save(desk.root / "art/hero.json", sheet)
    shutil.copy(SHEETS / "sheet.png", desk.root / "art")
    return desk.run(TEPHRA, "import", desk.root / "art/hero.json", "--project", folder,
                    status=status)


def test_tags_and_importing_again(desk):
    folder = desk.project({"entities": []})
    sheet = read(SHEETS / "array.json")
    done = bring(desk, folder, sheet)
    assert done.stdout.splitlines()[-1] == "prefabs/hero.json"
    assert "the user data of the tag 'back' is not imported" in done.stderr
    animator = read(folder / "animators/hero.json")

    def played(state):
        clip = read(folder / state["clip"])
        order = "".join(str(each["rect"][0] // 8) for each in clip["frames"])
        return clip.get("mode", "once"), order

    assert {state["name"]: played(state) for state in animator["states"]} == {
        "walk": ("loop", "012"), "back": ("loop", "210"), "swing": ("loop", "0121"),
        "../Swing": ("once", "2101210"), "walk-5": ("once", "1212"), "all": ("loop", "0123")}
    assert [each.get("seconds", 0.1) for each in read(folder / "clips/hero/all.json")["frames"]] \
        == [0.05, 0.1, 0.15, 0.2]
    before = files(folder)
    bring(desk, folder, sheet)
    assert files(folder) == before

    animator["transitions"] = [{"from": "walk", "to": "back", "exitTime": 1}]
    save(folder / "animators/hero.json", animator)
    sheet["meta"]["frameTags"][1]["name"] = "e\u0301lan"
    assert "the state 'back' plays clips/hero/back.json" in bring(desk, folder, sheet).stderr
    again = read(folder / "animators/hero.json")
    assert again["transitions"] == animator["transitions"]
    assert again["states"][-1] == {"name": "e\u0301lan", "clip": "clips/hero/\xe9lan.json"}
    assert "errors: 0, warnings: 0" in desk.run(TEPHRA, "check", folder).stdout

    before = files(folder)
    for part, change, cause in [
            (["frames", 1], {"rotated": True}, "rotated frames are not supported"),
            (["frames", 3, "frame"], {"x": 25}, "frame 3 lies outside the image"),
            (["frames", 0], {"duration": -1}, "duration: "),
            (["meta"], {"image": "none.png"}, "the image 'none.png'"),
            (["meta", "frameTags", 0], {"to": 4}, "ends at frame 4, but the last is 3"),
            (["meta", "frameTags", 0], {"direction": "sideways"}, "not 'sideways'"),
            (["meta", "frameTags", 0], {"repeat": "65535"}, "past the limit of 65536 frames"),
            ([], {"frames": []}, "the sheet has no frames")]:
        changed = node = copy.deepcopy(sheet)
        for key in part:
            node = node[key]
        node.update(change)
        assert cause in bring(desk, folder, changed, status=1).stderr
    assert files(folder) == before


def test_trimmed_frames_stand_on_their_pivot(desk):
    folder = desk.project({"entities": []})
    done = bring(desk, folder, read(SHEETS / "hash.json"))
    assert "the slice 'hitbox' is not imported" in done.stderr
    save(folder / "scenes/main.json", {"entities": [{"id": "a", "prefab": "prefabs/hero.json"}]})
    game = desk.game(folder, "--edit", "--sand", "cpu")

    def shown():
        """The sprite's colour, and its box from the middle of the picture."""
        game.ctl("screenshot", path=str(desk.root / "shot.png"))
        picture = Image.open(desk.root / "shot.png").convert("RGB")
        lit = picture.point(lambda level: 255 * (level == 255))
        box, middle = lit.getbbox(), (picture.width // 2, picture.height // 2)
        return box and (lit.getpixel(box[:2]), [at - middle[i % 2] for i, at in enumerate(box)])

    # The pivot is at 8, 15 of the canvas, and at 4, 15 from the second frame on.
    assert shown() == ((255, 0, 0), [-6, -12, 1, -7])
    game.ctl("step", frames=6)
    assert shown() == ((0, 255, 0), [0, -8, 8, 0])
    game.ctl("step", frames=6)
    assert shown() is None
