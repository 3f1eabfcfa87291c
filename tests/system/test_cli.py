"""The tephra program: usage, bad input, one-shot runs, list, ctl and check."""

import json
import signal

import pytest
from PIL import Image

from harness import SOURCE, TEPHRA, wait_for

SANDBOX = SOURCE / "data/samples/sandbox"
BOX = {"id": "box", "name": "Box", "components": {
    "Transform": {}, "Sprite": {"color": "#ff0000"}, "Velocity": {"linear": [60, 0]}}}


def one_message(done):
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def test_help_and_version(desk):
    assert "ctl" in desk.run(TEPHRA, "--help").stdout
    assert desk.run(TEPHRA, "--version").stdout.startswith("tephra 0.")
    assert "--headless" in desk.run(TEPHRA, "run", "--help").stdout


@pytest.mark.parametrize("arguments", [
    [], ["fly"], ["run"], ["run", "a", "b"], ["run", "a", "--frames", "-1"], ["run", "a", "--wat"],
    ["run", "a", "--sand", "wet"], ["run", "a", "--edit", "--paused"], ["ctl"], ["check"],
    ["run", "a", "--backend", "metal"], ["ctl", "-", "{}"], ["list", "x"]])
def test_wrong_usage(desk, arguments):
    assert desk.run(TEPHRA, *arguments, status=2).stderr


def test_missing_project(desk):
    assert "nowhere" in one_message(desk.run(TEPHRA, "run", "nowhere", "--headless", status=1))


def test_broken_json(desk):
    project = desk.project('{\n"entities": [\n{"id": }\n]}')
    message = one_message(desk.run(TEPHRA, "run", project, "--headless", status=1))
    assert message.startswith("scenes/main.json:3:")


def test_unknown_material_in_a_rule(desk):
    goo = '{"name": "goo",\n"rules": [{"when": {"touching": "watter"}, "become": "air"}]}'
    project = desk.project({}, files={"materials/goo.json": goo})
    message = one_message(desk.run(TEPHRA, "run", project, "--headless", status=1))
    assert message.startswith("materials/goo.json:2:") and "did you mean 'water'" in message


def test_unknown_material_in_a_scene_stops_play_but_not_editing(desk):
    tap = {"id": "tap", "components": {"Emitter": {"material": "watter"}}}
    project = desk.project({"entities": [tap]})
    assert "watter" in one_message(desk.run(TEPHRA, "run", project, "--headless", status=1))
    game = desk.game(project, "--edit")
    assert "watter" in game.process.log.read_text()
    assert game.ctl("entity.get", id="tap")["components"]["Emitter"]["material"] == "watter"


def test_no_display(desk):
    assert "--headless" in one_message(desk.run(TEPHRA, "run", SANDBOX, status=1))


def test_no_opengl_43(desk):
    old = {"MESA_GL_VERSION_OVERRIDE": "3.3", "VK_ICD_FILENAMES": "none"}
    run = [TEPHRA, "run", SANDBOX, "--headless", "--frames", 1]
    assert "OpenGL 4.3" in one_message(desk.run(*run, "--sand", "gpu", status=1, env=old))
    assert "OpenGL 4.3" in one_message(desk.run(*run, "--screenshot", "a.png", status=1, env=old))
    desk.run(*run, env=old)


def test_names(desk):
    project = desk.project({})
    first = desk.game(project)
    taken = desk.run(TEPHRA, "run", project, "--headless", "--name", "test", status=1)
    assert "test" in one_message(taken)

    second = desk.start(TEPHRA, "run", project, "--headless")
    wait_for(lambda: "test-2" in desk.run(TEPHRA, "list").stdout, "the second game")
    assert [line.split("\t") for line in desk.run(TEPHRA, "list").stdout.splitlines()] == [
        ["test", str(first.process.pid), str(project)], ["test-2", str(second.pid), str(project)]]
    assert "--attach" in one_message(desk.run(TEPHRA, "ctl", "status", status=1))

    first.process.kill()
    first.process.wait()
    assert json.loads(desk.run(TEPHRA, "ctl", "status").stdout)["pid"] == second.pid
    desk.game(project)


def test_no_game_to_attach_to(desk):
    assert "no game" in one_message(desk.run(TEPHRA, "ctl", "status", status=1))


def test_frames_dump_and_screenshot(desk):
    project = desk.project({"entities": [BOX]})
    desk.run(TEPHRA, "run", project, "--headless", "--frames", 60, "--dump", "out.json",
             "--screenshot", "out.png")
    [box] = json.loads((desk.root / "out.json").read_text())["entities"]
    assert box["components"]["Transform"]["position"] == pytest.approx([60, 0], abs=1e-3)
    picture = Image.open(desk.root / "out.png").convert("RGB")
    assert picture.size == (320, 180)
    assert picture.getpixel((220, 90)) == (255, 0, 0) != picture.getpixel((160, 90))


def test_same_seed_same_game(desk):
    def play(folder, seed):
        (desk.root / folder).mkdir()
        desk.run(TEPHRA, "run", SANDBOX, "--headless", "--sand", "cpu", "--frames", 30,
                 "--seed", seed, "--dump", f"{folder}/out.json")
        return [(desk.root / folder / name).read_bytes() for name in ("out.json", "out.sand")]

    assert play("a", 5) == play("b", 5) != play("c", 6)


def test_ctl_from_standard_input(desk):
    desk.game(desk.project({"entities": [BOX]}), "--edit")
    script = 'entity.list\r\n\nnonsense {}\nentity.get {\nscreenshot {"path": "here.png"}\n'
    lines = desk.run(TEPHRA, "ctl", "-", stdin=script, status=1).stdout.splitlines()
    listed, unknown, broken, shot = map(json.loads, lines)
    assert listed == [{"id": "box", "name": "Box"}]
    assert "nonsense" in unknown["error"] and "entity.get" in broken["error"]
    assert shot == {} and (desk.root / "here.png").exists()


@pytest.mark.parametrize("how", ["quit", "signal"])
def test_ending(desk, how):
    game = desk.game(desk.project({}))
    if how == "quit":
        assert game.ctl("quit") == {}
        assert desk.run(TEPHRA, "list").stdout == ""
    else:
        game.process.send_signal(signal.SIGINT)
    assert game.process.wait(30) == 0


def test_check_passes_the_sample(desk):
    assert desk.run(TEPHRA, "check", SANDBOX).stderr == ""


def test_check_reports_every_file(desk):
    project = desk.project({"entities": [BOX, BOX]}, files={
        "scenes/levels/two.json": '{"entities": [\n{"components": {"Sprit": {}}},\n'
                                  '{"components": {"Sprite": {"textureName": "gone"}}}]}',
        "prefabs/tap.json": '{\n"Emitter": {"material": "watter"}}',
        "prefabs/ship.xml": '<entity>\n<transform x="0,5"/></entity>',
    })
    lines = desk.run(TEPHRA, "check", project, status=1).stderr.splitlines()
    found = {line.split(": ")[0]: line for line in lines}
    assert "'box'" in found["scenes/main.json:1"].replace('"', "'")
    assert "did you mean 'Sprite'" in found["scenes/levels/two.json:2"]
    assert "gone" in found["scenes/levels/two.json:3"]
    assert "did you mean 'water'" in found["prefabs/tap.json:2"]
    assert "0,5" in found["prefabs/ship.xml:2"]


def test_check_opens_pictures_and_fonts(desk):
    components = {"Sprite": {"textureName": "bad"}, "Text": {"font": "worse"}}
    project = desk.project({"entities": [{"components": components}]},
                           files={"assets/bad.png": "junk", "assets/worse.ttf": "junk"})
    report = desk.run(TEPHRA, "check", project, status=1)
    assert "assets/bad.png: it is not a readable image" in report.stdout + report.stderr
    assert "assets/worse.ttf: it is not a TrueType" in report.stdout + report.stderr
