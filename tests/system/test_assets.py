"""Files that change under a running game, and its sound."""

import array
import io
import json
import shutil
import wave
from pathlib import Path

from PIL import Image

from harness import TEPHRA, wait_for

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
FONTS = Path("/usr/share/fonts/truetype/dejavu")


def png(color, side=8):
    file = io.BytesIO()
    Image.new("RGB", (side, side), color).save(file, "png")
    return file.getvalue()


def wav(level):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 48000, 0, "NONE", ""))
        sound.writeframes(array.array("h", [level] * 4800).tobytes())
    return file.getvalue()


def save(path, content):
    """As careful editors do: aside, and then by renaming."""
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(path.name + "~")
    aside.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    aside.rename(path)


def scene(**entities):
    return {"entities": [{"id": id, "components": each} for id, each in entities.items()]}


def problem(game, path):
    def find():
        return [each["error"] for each in game.ctl("asset.status") if each["path"] == path]

    return wait_for(find, f"a problem with {path}")[0]


def field(game, id, component, name, **where):
    return game.ctl("entity.get", id=id, **where)["components"][component][name]


def test_textures_and_fonts(desk):
    project = desk.project(scene(
        ship={"Transform": {}, "Sprite": {"textureName": "ship"}},
        body={"Transform": {"position": [60, 0]}, "PixelBody": {"image": "ship"}},
        label={"UiLabel": {"text": "iiii", "font": "face"}, "UiWidget": {"anchor": "top"}}))
    game = desk.game(project, "--edit", "--sand", "cpu")

    def shown():
        game.ctl("screenshot", path=str(desk.root / "shot.png"))
        picture = Image.open(desk.root / "shot.png").convert("RGB")
        return picture.getpixel((165, 95)), picture.getpixel((220, 90))

    def width():
        return game.ctl("ui.list")[0]["rect"][2]

    assert shown()[0] == (255, 0, 255)
    file = project / "assets/made/later/ship.png"
    save(file, png(RED))
    wait_for(lambda: shown() == (RED, RED), "a file in a new folder")
    file.write_bytes(png(GREEN, side=12))
    wait_for(lambda: shown() == (GREEN, GREEN), "a file written in place")
    assert game.ctl("body.count", id="body") == {"pixels": 144}

    save(file, png(BLUE)[:-20])
    assert problem(game, "assets/made/later/ship.png").startswith("assets/made/later/ship.png: ")
    assert "keeps its last good version" in game.process.log.read_text()
    game.script([("graphics.lose", {}), ("play", {}), ("stop", {})])
    assert shown() == (GREEN, GREEN)
    shutil.rmtree(project / "assets/made")
    wait_for(lambda: shown() == (GREEN, GREEN) and "is gone" in str(game.ctl("asset.status")),
             "the deletion")
    save(project / "assets/ship.png", png(BLUE))
    wait_for(lambda: shown() == (BLUE, BLUE), "another file of that name")

    assert game.ctl("entity.pick", position=[0, 80]) == {"id": "label"}
    narrow = width()
    save(project / "assets/face.ttf", (FONTS / "DejaVuSansMono.ttf").read_bytes())
    wait_for(lambda: width() > 1.5 * narrow, "the font")
    assert game.ctl("asset.status") == []
    save(project / "assets/face.ttf", b"no font")
    assert "not a TrueType" in problem(game, "assets/face.ttf")
    assert width() > 1.5 * narrow


SCRIPT = """#include <tephra/tephra.h>
typedef struct { float speed, spawned; TpText changed; } Probe;
TP_COMPONENT(Probe, TP_FIELD(speed), TP_FIELD(spawned), TP_FIELD(changed));
static void update(TpGame *game, TpEntity self, Probe *probe, float dt)
{
    probe->speed = tp_data_number(game, "data/rules.json", "enemies.1.speed", -1);
    TpEntity bullet = tp_spawn_prefab(game, "prefabs/bullet.json", (TpVec2){0});
    tp_get(game, self, Probe)->spawned = bullet ? tp_get(game, bullet, Transform)->rotation : -1;
    tp_destroy(game, bullet);
}
static void hear(TpGame *game, TpEntity self, Probe *probe, const TpEvent *event)
{
    if (tp_event_is(event, "asset-changed"))
        probe->changed = tp_text(game, event->text);
}
TP_SCRIPT(Probe, .update = update, .event = hear);
"""


def test_what_only_code_names(desk):
    def rules(speed):
        return {"enemies": [{}, {"speed": speed}]}

    project = desk.project(scene(p={"Probe": {}}), files={
        "scripts/probe.c": SCRIPT, "data/rules.json": rules(5),
        "prefabs/bullet.json": {"Transform": {"rotation": 1}}})
    game = desk.game(project, "--sand", "cpu")

    def sees(**fields):
        game.ctl("step")
        return fields.items() <= game.ctl("entity.get", id="p")["components"]["Probe"].items()

    assert sees(speed=5, spawned=1)
    save(project / "data/rules.json", rules(7))
    wait_for(lambda: sees(speed=7, changed="data/rules.json"), "the data")
    save(project / "prefabs/bullet.json", {"Transform": {"rotation": 2}})
    wait_for(lambda: sees(spawned=2, changed="prefabs/bullet.json"), "the prefab")

    save(project / "data/rules.json", b'{\n"enemies": [')
    save(project / "prefabs/bullet.json", b'{\n\n"Transform": {"rotation": "far"}}')
    assert problem(game, "data/rules.json").startswith("data/rules.json:2: ")
    assert problem(game, "prefabs/bullet.json").startswith("prefabs/bullet.json:3: ")
    assert sees(speed=7, spawned=2)

    # A scene that starts now has never read the prefab.
    game.ctl("entity.set", id="p", components={"Probe": {"spawned": 0}})
    game.ctl("slot.save", slot="again")
    game.ctl("slot.load", slot="again")
    assert sees(spawned=2)
    assert "its last good version is used" in game.process.log.read_text()
    game.ctl("entity.set", id="p", components={"Probe": {"spawned": 0}})
    save(project / "prefabs/bullet.json", {"Transform": {"rotation": 3}})
    wait_for(lambda: sees(spawned=3), "the mended prefab")


def test_maps_and_prefabs(desk):
    def level(*tiles):
        text = scene(map={"Transform": {}, "Tilemap": {"columns": 2, "tiles": tiles}})
        text["entities"].append({"id": "crate", "prefab": "prefabs/crate.json"})
        return text

    project = desk.project(level(1, 1), files={"prefabs/crate.json": {"Transform": {}}})
    file = project / "scenes/main.json"
    game = desk.game(project, "--edit", "--sand", "cpu")

    def tiles():
        return field(game, "map", "Tilemap", "tiles")

    save(project / "prefabs/crate.json", {"Transform": {"rotation": 9}})
    wait_for(lambda: field(game, "crate", "Transform", "rotation") == 9, "the prefab")

    save(file, level(1, 2))
    wait_for(lambda: tiles() == [1, 2], "the map")
    game.ctl("step", frames=3)
    save(file, level(3, 4))
    wait_for(lambda: tiles() == [3, 4], "the map in play")
    assert game.ctl("status")["frame"] == 3
    game.ctl("stop")
    wait_for(lambda: tiles() == [3, 4], "the map after play")
    save(file, b'{"entities": [')
    assert problem(game, "scenes/main.json").startswith("scenes/main.json:1: ")
    assert tiles() == [3, 4]

    game.ctl("entity.set", id="map", name="Mine")
    save(file, level(5, 6))
    wait_for(lambda: "unsaved edits" in problem(game, "scenes/main.json"), "the conflict")
    assert game.ctl("entity.get", id="map")["name"] == "Mine"
    game.ctl("scene.save", overwrite=True)
    wait_for(lambda: game.ctl("asset.status") == [], "the end of the conflict")
    game.ctl("undo")


def test_materials(desk):
    project = desk.project({})
    game = desk.game(project, "--edit", "--sand", "cpu")
    save(project / "materials/goo.json", {"category": "liquid", "density": 900})
    wait_for(lambda: "goo" in game.ctl("material.list"), "the material")
    save(project / "materials/goo.json", {"category": "liqud"})
    assert problem(game, "materials").startswith("materials/goo.json:1: ")
    assert game.ctl("material.get", name="goo")["density"] == 900
    save(project / "materials/goo.json", {"category": "liquid"})
    wait_for(lambda: game.ctl("asset.status") == [], "the mended material")

    game.ctl("material.set", name="goo", density=1234)
    save(project / "materials/goo.json", {"category": "gas"})
    save(project / "materials/tar.json", {"category": "liquid"})
    wait_for(lambda: "tar" in game.ctl("material.list"), "a material beside an unsaved one")
    assert game.ctl("material.get", name="goo")["density"] == 1234


def hum(desk):
    project = desk.project(scene(hum={"SoundSource": {"sound": "hum", "loop": True}},
                                 music={"SceneMusic": {"music": "hum", "volume": 0.5}}))
    save(project / "assets/hum.wav", wav(1000))
    return project


def test_sound_follows_play(desk):
    mixed = desk.root / "mixed.raw"
    desk.env.update(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(mixed))
    project = hum(desk)
    game = desk.game(project, "--sand", "cpu")

    def hear(level):
        last = array.array("h", [level] * 512).tobytes()
        wait_for(lambda: mixed.exists() and mixed.read_bytes().endswith(last), f"level {level}")

    hear(1500)
    for command, level in (("pause", 0), ("play", 1500), ("stop", 0), ("play", 1500)):
        game.ctl(command)
        hear(level)
    save(project / "assets/hum.wav", wav(2000))
    hear(3000)


def test_a_scene_resumes_its_music_if_another_changed_it(desk):
    project = desk.project(scene(m={"SceneMusic": {"music": "level"}}), files={
        "scenes/menu.json": {}, "scripts/music.c": """#include <tephra/tephra.h>
static void hear(TpGame *game, const TpEvent *event)
{
    if (tp_event_is(event, "push"))
        tp_push_scene(game, "scenes/menu.json", TP_HIDE_BENEATH);
    else if (tp_event_is(event, "pop"))
        tp_pop_scene(game, NULL);
    else if (!tp_event_is(event, "resumed"))
        tp_play_music(game, event->name, 1);
}
TP_SYSTEM(Music, .event = hear);
"""})
    (project / "assets").mkdir()
    for name in ("level", "boss", "shop"):
        (project / f"assets/{name}.wav").write_bytes(wav(1000))
    game = desk.game(project, "--paused", "--sand", "cpu")

    def after(*events):
        commands = [c for event in events for c in (("event.emit", {"event": event}), ("step", {}))]
        return game.script([("step", {}), *commands, ("audio.status", {})])[-1]["music"]

    assert after("boss", "push", "pop") == "boss"
    assert after("push", "shop") == "shop"
    assert after("pop") == "level"


def test_no_sound_device(desk):
    desk.env.update(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(desk.root / "no/such/folder"))
    game = desk.game(hum(desk), "--paused", "--sand", "cpu")
    game.ctl("step")
    status = game.ctl("audio.status")
    assert (status["device"], status["music"], len(status["voices"])) == (None, "hum", 1)
    assert "error" not in game.process.log.read_text().lower()


def test_check(desk):
    project = desk.project(scene(a={"SoundSource": {"sound": "bang"}},
                                 b={"SceneMusic": {"music": "thme"}},
                                 c={"UiList": {"row": "prefabs/none.json"}}),
                           files={"data/rules.json": "{\n[", "assets/unused.png": "text"})
    save(project / "assets/bang.wav", wav(1)[:100])
    save(project / "assets/theme.wav", wav(1))
    save(project / "assets/other.ogg", b"OggS")
    said = desk.run(TEPHRA, "check", project, status=1).stderr
    for expected in ("assets/bang.wav: it is cut short", "there is no music 'thme'", "'theme'?",
                     "prefabs/none.json", "data/rules.json:2: ", "assets/unused.png:",
                     "assets/other.ogg:"):
        assert expected in said
    assert len(said.splitlines()) == 6
