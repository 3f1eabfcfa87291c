"""Importing, playing, reloading and checking models. The arm is the picture tests' fixture."""

import base64
import json
import struct

import pytest
from PIL import Image

from harness import BUILD, SANITIZED, SOURCE, TEPHRA, wait_for
from test_aseprite import files, read
from test_assets import BLUE, GREEN, RED, png, save

pytestmark = pytest.mark.skipif(not (BUILD / "game/tephra-model-reader").exists(),
                                reason="built without 3D")

ARM = SOURCE / "tests/unit/graphics/models/arm.gltf"
SQUARE = (b"\xef\xbb\xbfmtllib sign.mtl\no board\n"
          b"v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0.5 0.5\n"
          b"usemtl paint\nf 1/1 2/1 3/1 4/1\n")
# A unit is 20 pixels, and the origin is in the middle.
CAMERA = {"components": {"Transform3D": {"position": [0, 0, 10]}, "Camera3D": {"height": 9}}}


def bring(desk, folder, source, status=0):
    return desk.run(TEPHRA, "import", source, "--project", folder, status=status)


def color_at(game, x, y):
    path = game.desk.root / "picture.png"
    game.ctl("screenshot", path=str(path))
    with Image.open(path) as picture:
        return picture.convert("RGB").getpixel((160 + int(20 * x), 90 - int(20 * y)))


def unpack(holder):
    return base64.b64decode(holder["uri"].partition(",")[2])


def as_glb(model):
    buffer = unpack(model["buffers"][0])
    text = json.dumps({**model, "buffers": [{"byteLength": len(buffer)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = (struct.pack("<I4s", len(text), b"JSON") + text +
              struct.pack("<I4s", len(buffer), b"BIN\0") + buffer)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def test_an_animated_model(desk):
    model, art = read(ARM), desk.root / "art"
    save(art / "arm/data/arm bones.bin", unpack(model["buffers"][0]))
    save(art / "textures/skin.png", unpack(model["images"][0]))
    model["buffers"][0]["uri"] = "data/arm%20bones.bin"
    model["images"][0]["uri"] = "../textures/skin.png"
    save(art / "arm/arm.gltf", model)
    folder = desk.project({"entities": [CAMERA, {"id": "arm", "prefab": "prefabs/arm.json"}]})
    done = bring(desk, folder, art / "arm/arm.gltf")
    assert (done.stdout.splitlines()[-1], done.stderr) == ("prefabs/arm.json", "")
    assert sorted(str(path.relative_to(folder)) for path in files(folder / "assets")) == [
        f"assets/arm/{name}"
        for name in ("arm.gltf", "data/arm bones.bin", "import.json", "skin.png")]
    assert "warning" not in desk.run(TEPHRA, "check", folder).stderr

    game = desk.game(folder, "--paused")
    assert (color_at(game, 0, 1), color_at(game, 0, 3)) == (RED, GREEN)
    with Image.open(folder / game.ctl("asset.thumbnail", path="prefabs/arm.json")["picture"]) as it:
        assert {RED, GREEN} <= set(it.convert("RGB").getdata())
    game.ctl("step", frames=20)
    elbow = game.ctl("entity.get", id="arm/elbow")["components"]["Transform3D"]
    assert elbow["rotation"] == pytest.approx([0, 0, 0.258819, 0.965926], abs=1e-4)  # 30 degrees
    game.ctl("step", frames=40)
    assert color_at(game, -1.5, 2) == GREEN and color_at(game, 0, 3) != GREEN
    box = game.ctl("entity.bounds3d", id="arm")
    assert box["min"] + box["max"] == pytest.approx([-2, 0, 0, 0.5, 2.5, 0], abs=1e-4)
    hit = game.ctl("entity.pick3d", origin=[-1.5, 2, 5], direction=[0, 0, -2])
    assert (hit["id"], hit["distance"], hit["normal"]) == ("arm/skin", 5, [0, 0, 1])
    assert game.ctl("entity.pick3d", origin=[0, 3, 5], direction=[0, 0, -1]) == {}
    game.ctl("graphics.lose")
    wait_for(lambda: game.script([("screenshot", {"path": "lost.png"})]) == [{}], "a new device")
    assert color_at(game, -1.5, 2) == GREEN

    # The other clip does not move the elbow, and so straightens it.
    game.ctl("entity.set", id="arm", components={"Animator": {"state": "hop", "time": 0}})
    game.ctl("step", frames=60)
    box = game.ctl("entity.bounds3d")
    assert box["min"] + box["max"] == pytest.approx([-0.5, 1, 0, 0.5, 5, 0], abs=1e-4)

    # Importing again updates what is playing, and keeps the animator's wiring.
    animator = {**read(folder / "animators/arm.json"), "parameters": [{"name": "speed"}]}
    save(folder / "animators/arm.json", animator)
    save(art / "textures/skin.png", png(BLUE))
    model["animations"][1]["name"] = "jump"
    save(art / "arm/arm.gltf", model)
    result = game.ctl("asset.import", path=str(art / "arm/arm.gltf"))
    assert result["path"] == "prefabs/arm.json" and "the state 'hop'" in result["warnings"][0]
    animator = read(folder / "animators/arm.json")
    assert [state["name"] for state in animator["states"]] == ["bend", "hop", "jump"]
    wait_for(lambda: color_at(game, 0, 2) == BLUE, "the new image")


def test_steps_and_splines_play_as_the_file_says(desk):
    def floats(kind, *rows):
        nonlocal data
        model["bufferViews"].append({"buffer": 0, "byteOffset": len(data),
                                     "byteLength": 4 * len(rows) * len(rows[0])})
        model["accessors"].append({"bufferView": len(model["bufferViews"]) - 1, "type": kind,
                                   "componentType": 5126, "count": len(rows)})
        data += b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        return len(model["accessors"]) - 1

    model = read(ARM)
    data = unpack(model["buffers"][0])
    times, flat = floats("SCALAR", [0], [2]), [0, 0, 0, 0]
    model["nodes"].append({})
    model["nodes"][1]["children"] = [3]
    tracks = [  # A throw, whose height is 4 t - 2 t²; a turn that eases; and a jump in size.
        (0, "translation", "CUBICSPLINE", times, floats(
            "VEC3", [9, 9, 9], [0, 0, 0], [1, 4, 0], [1, -4, 0], [2, 0, 0], [9, 9, 9])),
        (1, "rotation", "CUBICSPLINE", times, floats(
            "VEC4", flat, [0, 0, 0, 1], flat, flat, [0, 0, 0.5 ** 0.5, 0.5 ** 0.5], flat)),
        (3, "scale", "STEP", floats("SCALAR", [0], [0.75], [2]), floats(
            "VEC3", [1, 1, 1], [3, 3, 3], [5, 5, 5]))]
    model["animations"].append({
        "name": "curves",
        "samplers": [{"interpolation": how, "input": keys, "output": values}
                     for _, _, how, keys, values in tracks],
        "channels": [{"sampler": number, "target": {"node": node, "path": path}}
                     for number, (node, path, *_) in enumerate(tracks)]})
    folder = desk.project({"entities": [{"id": "arm", "prefab": "prefabs/arm.json",
                                         "components": {"Animator": {"state": "curves"}}}]})

    save(desk.root / "the data.bin", data)
    inside = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    for name, uri in ("loose.gltf", "the%20data.bin"), ("inside.gltf", inside), ("arm.glb", inside):
        model["buffers"] = [{"byteLength": len(data), "uri": uri}]
        save(desk.root / name, as_glb(model) if name.endswith("glb") else model)
        assert bring(desk, folder, desk.root / name).stderr == ""
    assert len({path.read_text() for path in folder.glob("clips/*/curves.json")}) == 1

    game = desk.game(folder, "--paused")
    for t, size in (0.5, 1), (1, 3), (1.5, 3):
        game.ctl("step", frames=30)
        shoulder, elbow, tip = (each["components"]["Transform3D"] for each in game.script(
            [("entity.get", {"id": f"arm/{name}"}) for name in ("shoulder", "elbow", "nodes[3]")]))
        assert shoulder["position"] == pytest.approx([t, 4 * t - 2 * t * t, 0], abs=0.003)
        eased = 3 * (t / 2) ** 2 - 2 * (t / 2) ** 3
        z, w = elbow["rotation"][2:]
        assert z / w == pytest.approx(eased / (2 ** 0.5 * (1 - eased) + eased), abs=0.002)
        assert tip["scale"] == [size] * 3


def test_an_obj_reloads(desk):
    sign = {"id": "sign", "components": {"Transform3D": {}, "Mesh": {"model": "sign", "glow": 1}}}
    folder = desk.project({"entities": [CAMERA, sign]})
    save(folder / "assets/sign.obj", b"not a model\n" * 20)
    game = desk.game(folder, "--paused")
    assert color_at(game, -0.4, 0.4) == (255, 0, 255)
    assert "cannot load the model 'sign': assets/sign.obj: " in game.process.log.read_text()

    save(folder / "assets/sign.mtl", b"newmtl paint\nKd 1 0 0\n")
    save(folder / "assets/sign.obj", SQUARE)
    wait_for(lambda: color_at(game, 0.8, 0.8) == RED, "the model")
    save(folder / "assets/paint.png", png(GREEN))
    save(folder / "assets/sign.mtl", b"newmtl paint\nmap_Kd C:\\Users\\me\\Paint.PNG\n")
    wait_for(lambda: color_at(game, 0.8, 0.8) == GREEN, "its material")
    save(folder / "assets/sign.obj", SQUARE + b"f 1 2 99\n")
    wait_for(lambda: "keeps its last good version" in game.process.log.read_text(), "the warning")
    assert color_at(game, 0.8, 0.8) == GREEN
    assert "assimp" not in open(f"/proc/{game.process.pid}/maps").read()

    # What is under assets/ stays where it is.
    save(folder / "assets/sign.obj", SQUARE)
    bring(desk, folder, folder / "assets/sign.obj")
    assert read(folder / "prefabs/sign.json")["children"] == [
        {"name": "board", "Transform3D": {}, "Mesh": {"model": "assets/sign.obj", "node": "board"}}]
    save(folder / "scenes/other.json", {"entities": [{"prefab": "prefabs/sign.json"}]})
    save(folder / "assets/sign.obj", SQUARE.replace(b"board", b"plank"))
    save(folder / "assets/cut.glb", as_glb(read(ARM))[:300])
    (folder / "assets/paint.png").unlink()
    problems = desk.run(TEPHRA, "check", folder, status=1).stderr
    assert "the model 'assets/sign.obj' has no node 'board'" in problems
    assert "the image 'C:/Users/me/Paint.PNG'" in problems and "assets/cut.glb" in problems


def test_objs_as_people_write_them(desk):
    corners = ["v -0.5 -0.25 0", "v 0.5 -0.25 0", "v 0.5 0.25 0", "v -0.5 0.25 0"]
    plain = "\n".join(corners + ["f 1 2 3 4", ""])
    forms = {
        "windows": plain.replace("\n", "\r\n").replace("f 1 2", "f 1 2 \\\r\n").encode(),
        "wide": plain.encode("utf-16"),
        "latin": ("# carré\n" + plain).encode("latin-1"),
        "indented": plain.replace("v ", "\t v ").replace("\n", " # 7\n").encode(),
        "terse": plain.replace("0.", ".").replace("1 2 3 4\n", "-4 -3 -2 -1").encode(),
    }
    folder = desk.project({"entities": [
        {"id": name, "components": {"Transform3D": {}, "Mesh": {"model": name}}}
        for name in forms]})
    for name, contents in forms.items():
        save(folder / f"assets/{name}.obj", contents)
    game = desk.game(folder, "--paused")
    boxes = game.script([("entity.bounds3d", {"id": name}) for name in forms])
    assert boxes == [{"min": [-0.5, -0.25, 0], "max": [0.5, 0.25, 0]}] * len(forms)
    assert game.process.log.read_text() == ""


def test_broken_models_change_nothing(desk):
    def arm(path, value):
        model = holder = read(ARM)
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = value
        return model

    def with_bytes(view, packed):
        model = read(ARM)
        data = bytearray(unpack(model["buffers"][0]))
        start = model["bufferViews"][view]["byteOffset"]
        data[start:start + len(packed)] = packed
        return arm(["buffers", 0, "uri"],
                   "data:application/octet-stream;base64," + base64.b64encode(data).decode())

    deep = read(ARM)
    deep["nodes"][2]["children"] = [3]
    deep["nodes"] += [{"children": [number + 1]} for number in range(3, 70)] + [{}]
    broken = {
        "empty.obj": (b"", "model"),
        "cut.glb": (as_glb(read(ARM))[:-40], "model"),
        "nested.gltf": (b'{"asset": ' + b"[" * 400000, "damaged"),
        "cycle.gltf": (arm(["nodes", 1, "children"], [0]), "model"),
        "lost.gltf": (arm(["buffers", 0, "uri"], "gone.bin"), "its file 'gone.bin'"),
        "faceless.gltf": (arm(["images", 0, "uri"], "gone.png"), "the image 'gone.png'"),
        "huge.gltf": (arm(["accessors", 0, "count"], 2 ** 30), "model"),
        "index.gltf": (with_bytes(4, struct.pack("<H", 999)), "a vertex that is not there"),
        "nan.gltf": (with_bytes(0, struct.pack("<f", float("nan"))), "not finite"),
        "spline.gltf": (arm(["animations", 0, "samplers", 0], {
            "input": 6, "output": 3, "interpolation": "CUBICSPLINE"}), "two tangents for each key"),
        "deep.gltf": (deep, "the limit of 60 deep"),
    }
    if not SANITIZED:  # whose reader has no such limit
        zeros = {"componentType": 5126, "count": 400_000_000, "type": "VEC3", "sparse": {
            "count": 1, "indices": {"bufferView": 4, "componentType": 5123},
            "values": {"bufferView": 0}}}
        broken["greedy.gltf"] = (arm(["accessors", 0], zeros), "the limit of 4 GiB")
    folder = desk.project({"entities": []})
    before = files(folder)
    for name, (contents, cause) in broken.items():
        save(desk.root / name, contents)
        message = bring(desk, folder, desk.root / name, status=1).stderr
        assert message.startswith(str(desk.root / name)) and cause in message, message
    assert files(folder) == before

    save(desk.root / "arm.glb", as_glb(read(ARM)))
    bring(desk, folder, desk.root / "arm.glb")
    assert sorted(path.name for path in (folder / "clips/arm").iterdir()) == [
        "bend.json", "hop.json"]
