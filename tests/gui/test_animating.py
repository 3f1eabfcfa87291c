"""The Animation and Animator panels."""

import json

from harness import EDITOR, Game
from test_workspace import answer, open_file, tab_place

CLIP, ANIMATOR = "clips/hero.json", "animators/hero.json"

# Of the timeline: where time 0 is, and the middle of its first track.
LANES, FIRST_TRACK = 178, 87


def start(desk, launch, panel, components, files=None):
    scene = {"entities": [{"id": "hero", "name": "Hero", "components": {
        "Transform": {}, "Sprite": {}, **components}}]}
    project = desk.project(scene, files=files)
    editor = launch(EDITOR, project)
    editor.click("Hero", "label")
    editor.click_at(*tab_place(editor, panel))
    return project, editor, Game(desk, "test")


def field(game, component, name):
    return game.ctl("entity.get", id="hero")["components"][component][name]


def test_keys_are_recorded_dragged_and_saved(desk, launch):
    project, editor, game = start(desk, launch, "Animation", {})

    def keys():
        tracks = game.ctl("clip.get", path=CLIP)["clip"].get("tracks", [{"keys": []}])
        return [(key["time"], key["value"]) for key in tracks[0]["keys"]]

    def has(*wanted):
        editor.wait(lambda: keys() == list(wanted), f"the keys {wanted}")

    def rotation():
        return field(game, "Transform", "rotation")

    editor.click("New Clip…")
    answer(editor, "New Clip", "hero")
    editor.click("Record keys")
    editor.type("Playhead", "1")
    editor.wait(lambda: game.ctl("status").get("preview", {}).get("time") == 1, "the preview")
    editor.type("Transform rotation", "90")
    has((0, 0), (1, 90))
    editor.shows("• hero.json")

    # The view fits a second and a fifth. The ruler scrubs, and a key is dragged as one step.
    x, y, width, _ = editor.box(editor.find("Timeline"))

    def at(time):
        return x + LANES + (width - LANES) * time / 1.2

    editor.click_at(at(0.5), y + 10)
    editor.holds("Transform rotation", "45")
    editor.drag((at(1), y + FIRST_TRACK), (at(0.6), y + FIRST_TRACK))
    has((0, 0), (0.6, 90))
    editor.type("Key value", "60")
    has((0, 0), (0.6, 60))
    editor.wait(lambda: rotation() == 50, "the pose")
    editor.keys("ctrl+z", "ctrl+z")
    has((0, 0), (1, 90))

    editor.keys("ctrl+s")
    editor.wait(lambda: "tracks" in (project / CLIP).read_text(), "the clip's file")
    status = game.ctl("status")
    assert not status["unsaved"] and not status["filesUnsaved"] and rotation() == 45
    saved = json.loads((project / status["scene"]).read_text())["entities"][0]["components"]
    assert saved["Transform"] == {} and saved["Animation"] == {"clip": CLIP}


def test_a_transition_is_drawn_and_taken_in_play(desk, launch):
    machine = {"anyPosition": [1, -60], "parameters": [{"name": "jump", "type": "trigger"}],
               "states": [{"name": "idle", "position": [-100, 60]},
                          {"name": "leap", "position": [100, 60]}]}
    _, editor, game = start(desk, launch, "Animator", {"Animator": {"animator": ANIMATOR}},
                            {ANIMATOR: json.dumps(machine)})

    def has(transition):
        editor.wait(lambda: game.ctl("animator.get", path=ANIMATOR)["animator"].get("transitions")
                    == [{"from": "idle", "to": "leap", **transition}], f"{transition}")

    # The graph is shown about its middle, at a zoom of 1.2; a state's dot is at its end.
    x, y = editor.middle("States")
    editor.drag((x - 86, y + 72), (x + 120, y + 72))
    has({"exitTime": 1})
    editor.shows("idle → leap")
    editor.click("Add a condition")
    has({"conditions": [{"parameter": "jump"}]})

    game.ctl("step")
    editor.click_at(*tab_place(editor, "Animator"))
    editor.shows("Hero is in idle")
    editor.click("Trigger jump")
    editor.wait(lambda: field(game, "Animator", "values") == [1], "the trigger")
    game.ctl("step")
    editor.shows("Hero is in leap")

    # Undo goes to the panel's file, in play too.
    editor.keys("ctrl+z")
    has({"exitTime": 1})


def test_a_painted_strip_becomes_a_character(desk, launch):
    project, editor, game = start(desk, launch, "Animation", {},
                                  {"clips/run.json": '{"frames": [}'})
    game.ctl("image.new", path="assets/imp.png", size=[8, 12])
    game.ctl("image.frame.add", path="assets/imp.png")

    def find_file(name):
        editor.type("Search files", name.split(".")[0], then=None)
        return editor.middle(name, "label")

    def rects():
        clip = game.ctl("clip.get", path="clips/run.json")["clip"]
        return [frame["rect"] for frame in clip["frames"]]

    # Its second frame is not saved, and counts all the same.
    editor.drag(find_file("imp.png"), editor.middle("Scene view"))
    editor.shows("imp")
    find_file("run.json")
    open_file(editor, "run.json")
    editor.shows("clips/run.json:1: expected a value")
    (project / "clips/run.json").write_text("{}")
    x, y, _, _ = editor.box(editor.find("Timeline"))
    editor.click_at(x + 60, y + 38)
    editor.keys("k")
    editor.shows("• run.json")
    editor.keys("k")
    editor.wait(lambda: rects() == [[0, 0, 8, 12], [8, 0, 8, 12]], "a frame for each cell")

    editor.click_at(*tab_place(editor, "History"))
    editor.shows("Add a frame", editor.find("Undo history"))
    editor.click("Add a frame", "label")
    editor.wait(lambda: len(rects()) == 1, "the clip's first step")

    editor.click_at(*tab_place(editor, "Animator"))
    editor.click("New Animator…")
    answer(editor, "New Animator", "hero")
    x, y = editor.middle("States")
    editor.drag(editor.middle("run.json", "label"), (x, y + 80))

    def clips():
        return [state.get("clip")
                for state in game.ctl("animator.get", path=ANIMATOR)["animator"]["states"]]

    editor.wait(lambda: clips() == [None, "clips/run.json"], "the dropped clip's state")
    editor.shows("• hero.json")
    editor.click("Close the animator")
    editor.press("Discard", editor.other("Discard the Unsaved Edits?").application)
    editor.wait(lambda: clips() == [None], "the saved animator")
