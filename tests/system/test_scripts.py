"""Building and reloading the scripts of a real game."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from harness import BUILD, LOGD, SANITIZED, SOURCE, TEPHRA, Tool, wait_for
from scripted import HEAD, entity, play, project, said, save

COUNTER = """
typedef struct { int total; int version; } Counter;
TP_COMPONENT(Counter, TP_FIELD(total), TP_FIELD(version));
static void count(TpGame *game, TpEntity self, Counter *own, float dt)
{
    own->total += %s;
}
static void note(TpGame *game, TpEntity self, Counter *own) { own->version++; }
TP_SCRIPT(Counter, .fixed_update = count, .reloaded = note);
"""


def component(game, id, name, **where):
    return game.ctl("entity.get", id=id, **where)["components"].get(name)


def counter_game(desk, *options):
    folder = project(desk, COUNTER % 1, entity("a", Counter={"total": 100}))
    return folder / "scripts/main.c", desk.game(folder, "--sand", "cpu", *options)


def test_fifty_reloads(desk):
    folder = project(desk, '#include "sub/step.h"' + COUNTER % "step()", entity("a", Counter={}),
                     files={"scripts/sub/step.h": "int step(void);\n",
                            "scripts/sub/step.c": "int step(void) { return 0; }\n"})
    game = desk.game(folder, "--paused", "--sand", "cpu")
    descriptors = len(os.listdir(f"/proc/{game.process.pid}/fd"))
    # The last few go back to code that has been loaded before.
    steps = [*range(1, 6 if SANITIZED else 46), *range(1, 6)]
    for i, step in enumerate(steps):
        text = f"int step(void) {{ return {step}; }}\n"
        status = save(game, folder / "scripts/sub/step.c", text, by_rename=i % 2)
        assert (status["state"], status["errors"]) == ("loaded", [])
        game.ctl("step")
    assert component(game, "a", "Counter") == {"total": sum(steps), "version": len(steps)}
    assert status["generation"] > len(steps)
    assert len(os.listdir(f"/proc/{game.process.pid}/fd")) <= descriptors + 4


def test_headers_and_new_files_are_noticed(desk):
    outside = desk.root / "common dir/rate.h"
    outside.parent.mkdir()
    outside.write_text("#define RATE 1\n")
    folder = desk.project({"entities": [entity("a", Counter={"total": 5})]})
    game = desk.game(folder, "--paused", "--sand", "cpu")
    assert game.ctl("script.status") == {"state": "none", "generation": 0, "errors": [],
                                         "warnings": []}

    (folder / "scripts").mkdir()
    code = HEAD + '#include "../../common dir/rate.h"\n#include "own.h"' + COUNTER % "RATE * OWN"
    assert "own.h" in save(game, folder / "scripts/main.c", code)["errors"][0]["message"]
    assert save(game, folder / "scripts/own.h", "#define OWN 10\n")["state"] == "loaded"
    game.ctl("step")
    save(game, outside, "#define RATE 100\n", by_rename=True)
    game.ctl("step")
    assert component(game, "a", "Counter")["total"] == 5 + 10 + 1000

    shutil.rmtree(folder / "scripts")
    wait_for(lambda: game.ctl("script.status")["state"] == "none", "the scripts to go")
    game.ctl("step")
    assert component(game, "a", "Counter")["total"] == 1015


def test_no_frame_waits_for_the_compiler(desk):
    gate = desk.root / "gate"
    compiler = desk.root / "slow-cc"
    compiler.write_text(f'#!/bin/sh\nwhile [ -e "{gate}" ]; do sleep 0.05; done\nexec cc "$@"\n')
    compiler.chmod(0o755)
    desk.env["CC"] = str(compiler)
    source, game = counter_game(desk)
    gate.touch()
    source.write_text(HEAD + COUNTER % 2)
    wait_for(lambda: game.ctl("script.status")["state"] == "building", "the build to start")
    frame = game.ctl("status")["frame"]
    wait_for(lambda: game.ctl("status")["frame"] > frame + 10, "frames to pass")
    assert game.ctl("script.status")["state"] == "building"

    # A save in the middle of a build wins.
    source.write_text(HEAD + COUNTER % 0)
    gate.unlink()
    assert game.ctl("script.build")["state"] == "loaded"
    game.ctl("pause")
    before = component(game, "a", "Counter")["total"]
    game.ctl("step")
    assert component(game, "a", "Counter")["total"] == before


SHAPE = """
typedef struct { %s } %s;
%s;
"""


def test_state_follows_the_fields_names(desk):
    def declared(members, *fields, name="Stats"):
        start = "TP_COMPONENT(Stats, " if name == "Stats" else \
            f'TP_RENAMED_COMPONENT({name}, "Stats", '
        listed = ", ".join(f"TP_FIELD({field})" for field in fields)
        return SHAPE % (members, name, start + listed + ")")

    entities = [entity(f"e{i}", Transform={"position": [i, 0]},
                       Stats={"health": i + 1, "speed": i + 0.25, "title": f"n{i}",
                              "friend": f"e{(i + 1) % 1000}"}) for i in range(1000)]
    folder = project(desk, declared("int health; float speed; TpText title; TpEntity friend;",
                                    "health", "speed", "title", "friend"), *entities)
    game = desk.game(folder, "--edit", "--sand", "cpu")
    game.ctl("entity.set", id="e7", components={"Stats": {"health": -1}})
    game.ctl("entity.set", id="e7", components={"Stats": {"health": 8}})
    game.ctl("step")

    def check(text, expected, name="Stats", worlds=("edit", "play")):
        status = save(game, folder / "scripts/main.c", HEAD + text)
        assert (status["state"], status["warnings"]) == ("loaded", [])
        for world in worlds:
            found = game.script([("entity.get", {"id": f"e{i}", "world": world})
                                 for i in range(1000)])
            assert [e["components"][name] for e in found] == [expected(i) for i in range(1000)]
            assert found[999]["components"]["Transform"]["position"] == [999, 0]

    def rest(i):
        return {"title": f"n{i}", "friend": f"e{(i + 1) % 1000}"}

    # Added and reordered; then renamed and retyped; then removed; then back, in a renamed type.
    check(declared("TpEntity friend; char scratch[300]; int mana; TpText title; float speed; "
                   "int health;", "friend", "mana, .initial = 7", "title", "speed", "health"),
          lambda i: {"health": i + 1, "speed": i + 0.25, "mana": 7, **rest(i)})
    check(declared("double life; TpVec2 speed; TpText title; TpEntity friend; int mana;",
                   'life, .former = "health"', "speed", "title", "friend", "mana, .initial = 9"),
          lambda i: {"life": i + 1, "speed": [i + 0.25] * 2, "mana": 9, **rest(i)})
    check(declared("double life;", "life"), lambda i: {"life": i + 1}, worlds=["play"])
    check(declared("TpEntity friend; TpText title; TpText life;", "friend", "title",
                   'life, .former = "health"', name="Hero"),
          lambda i: {"life": str(i + 1), "speed": [i + 0.25] * 2, **rest(i)}, "Hero", ["edit"])

    # The history was written under the first declaration.
    game.ctl("stop")
    game.ctl("undo")
    assert component(game, "e7", "Hero")["title"] == "n7"


def test_a_field_renamed_by_mistake_in_a_scene_that_play_loaded(desk):
    code = HEAD + """typedef struct { int NAME; } Shot;
TP_COMPONENT(Shot, TP_FIELD(NAME));
static void init(TpGame *game) { tp_change_scene(game, "scenes/level.json"); }
TP_SYSTEM(Title, .scenes = "scenes/main.json", .init = init);
static void fire(TpGame *game, const TpEvent *event)
{
    tp_spawn_prefab(game, "prefabs/shot.json", (TpVec2){0});
}
TP_SYSTEM(Gun, .event = fire);
"""
    folder = desk.project({}, files={
        "scripts/main.c": code.replace("NAME", "power"),
        "scenes/level.json": {"entities": [entity("a", Shot={"power": 5})]},
        "prefabs/shot.json": {"Shot": {"power": 8}}})
    game = desk.game(folder, "--paused", "--sand", "cpu")
    game.ctl("event.emit", event="fire")
    save(game, folder / "scripts/main.c", code.replace("NAME", "might"))
    assert 'scripts/main.c:4: warning: Shot.power is gone and might is new; if it was renamed, ' \
           '.former = "power"' in game.process.log.read_text()
    save(game, folder / "scripts/main.c",
         code.replace("TP_FIELD(NAME", 'TP_FIELD(NAME, .former = "power"').replace("NAME", "might"))
    game.ctl("event.emit", event="fire")
    assert sorted(component(game, each["id"], "Shot")["might"]
                  for each in game.ctl("entity.list")) == [5, 8, 8]


def test_a_retyped_scene_is_unsaved_until_its_file_fits(desk):
    text = "typedef struct { %s n; } Dial;\nTP_COMPONENT(Dial, TP_FIELD(n));\n"
    folder = project(desk, text % "float", entity("a", Dial={"n": 2.75}))
    game = desk.game(folder, "--edit", "--sand", "cpu")
    save(game, folder / "scripts/main.c", HEAD + text % "int")
    assert game.ctl("status")["unsaved"]
    game.ctl("scene.save")
    assert desk.run(TEPHRA, "check", folder).stderr == ""
    assert component(game, "a", "Dial") == {"n": 3}

    status = save(game, folder / "scripts/main.c", HEAD + text % "TpEntity")
    assert "1 values did not fit" in status["warnings"][0]["message"]


def test_an_error_leaves_the_old_code_running(desk):
    source, game = counter_game(desk, "--paused")
    for wrong, line, cause in [
        (COUNTER % "nonsense", 8, "nonsense"),
        ("int missing(void);" + COUNTER % "missing()", 8, "undefined reference to `missing'"),
        ("TP_EXTERN_TYPE(Foe); int id(void) { return TP_ID(Foe); }", 3, "in exactly one .c file"),
        (COUNTER.replace("(version)", "(verison)") % 1, 5, "verison"),
        (COUNTER.replace(", float dt", "") % 1, 11, "incompatible pointer type"),
        (COUNTER.replace("(total)", "(total, .min = 1)") % 1, 5, "outside its own range"),
        ("typedef struct { TpList l; } L;\nTP_COMPONENT(L, TP_FIELD(l));", 4, ".element"),
        ("TP_TAG(sprite);", 3, "the engine has a component named Sprite"),
    ]:
        status = save(game, source, HEAD + wrong)
        first = status["errors"][0]
        assert (status["state"], status["generation"]) == ("failed", 1)
        assert (first["file"], first["line"]) == ("scripts/main.c", line)
        assert cause in first["message"]
        game.ctl("step")
    assert component(game, "a", "Counter") == {"total": 108, "version": 0}
    assert "scripts/main.c:8: " in desk.run(LOGD, "tail", "--level", "error").stdout

    assert save(game, source, HEAD + COUNTER % 1000)["errors"] == []
    game.ctl("step")
    assert component(game, "a", "Counter") == {"total": 1108, "version": 1}


def test_a_project_that_does_not_compile_can_be_edited(desk):
    code = """
typedef struct { int power; int range; TpEntity aim; } Gun;
TP_COMPONENT(Gun, TP_FIELD(power), TP_FIELD(range), TP_FIELD(aim));
"""
    prefab = {"Gun": {"power": 3, "range": 4, "aim": "sight"}, "children": [{"id": "sight"}]}
    folder = project(desk, code + "oops", entity("a", Gun={"power": 9, "aim": "b"}),
                     {**entity("b", Gun={"range": 40}), "prefab": "prefabs/gun.json"},
                     {"id": "c", "prefab": "prefabs/gun.json", "removed": ["Gun"]},
                     files={"prefabs/gun.json": prefab})
    assert play(desk, folder, 1, status=1).stderr.startswith("scripts/main.c:6: ")
    assert "scripts/main.c:6: " in desk.run(TEPHRA, "check", folder, status=1).stderr

    game = desk.game(folder, "--edit", "--sand", "cpu")
    assert "the scripts do not compile: scripts/main.c:6" in game.refused("play")
    game.ctl("entity.set", id="a", name="Edited")
    game.ctl("scene.save")
    saved = (folder / "scenes/main.json").read_text()
    assert json.loads(saved)["entities"][0]["components"] == {"Gun": {"power": 9, "aim": "b"}}

    save(game, folder / "scripts/main.c", HEAD + code)
    assert component(game, "a", "Gun") == {"power": 9, "range": 0, "aim": "b"}
    assert component(game, "b", "Gun") == {"power": 3, "range": 40, "aim": "b/sight"}
    assert component(game, "c", "Gun") is None
    game.ctl("undo")
    game.ctl("redo")
    game.ctl("entity.set", id="a", components={"Gun": {"range": 0}})
    game.ctl("scene.save", path="scenes/again.json")
    assert (folder / "scenes/again.json").read_text() == saved
    game.ctl("play")


def test_a_stale_module_is_refused(desk):
    folder = project(desk, 'static void hello(TpGame *game) { SAY("new"); }\n'
                           "TP_SYSTEM(Hello, .init = hello);")
    assert said(desk, folder, 0) == ["0 new"]

    # One left by another version is built again.
    module, = (folder / ".tephra/scripts").glob("*.so")
    module.write_bytes(module.read_bytes().replace(b"script API 1", b"script API 0")
                       .replace(b"%ld new", b"%ld old"))
    assert said(desk, folder, 0) == ["0 new"]

    # So is one whose source has changed, whatever the file's time says.
    source = folder / "scripts/main.c"
    times = source.stat()
    source.write_text(source.read_text().replace('"new"', '"now"'))
    os.utime(source, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert said(desk, folder, 0) == ["0 now"]

    # With another version's headers, none of its code runs.
    old = desk.root / "old/tephra/version.h"
    old.parent.mkdir(parents=True)
    old.write_text((SOURCE / "game/include/tephra/version.h").read_text()
                   .replace("TP_API_VERSION 1", "TP_API_VERSION 99"))
    source.write_text(HEAD + '__attribute__((constructor)) static void f(void) { puts("ran"); }')
    desk.env["CC"] = f"cc -I {old.parent.parent}"
    done = play(desk, folder, 0, status=1)
    assert "version 99 of the script API, and this engine has version 1" in done.stderr
    assert done.stdout == ""

    desk.env["CC"] = "no-such-compiler"
    assert "need a C compiler" in play(desk, folder, 0, status=1).stderr


def test_a_crash_names_its_line_and_loses_no_edit(desk):
    folder = project(desk, """TP_TAG(Bomb);
static void tick(TpGame *game, TpEntity self, Bomb *own, float dt)
{
    tp_get(game, self, Transform)->rotation = 1;
}
TP_SCRIPT(Bomb, .update = tick);
""")
    desk.env["ASAN_OPTIONS"] = "handle_segv=0"
    game = desk.game(folder, "--edit", "--sand", "cpu")
    game.ctl("entity.create", id="bomb", components={"Bomb": {}})
    game.refused("step")
    assert game.process.wait(30) == -signal.SIGSEGV
    assert "`tephra-logd tail --traces`" in game.process.log.read_text()
    crash = json.loads(desk.run(LOGD, "tail", "--json", "--level", "fatal").stdout)
    top = crash["trace"][0]
    assert (top["function"], top["line"]) == ("tick", 6) and top["file"].endswith("scripts/main.c")

    game = desk.game(folder, "--edit", "--sand", "cpu")
    game.ctl("scene.recover")
    assert component(game, "bomb", "Bomb") == {}


def test_coroutines_never_resume_into_old_code(desk):
    code = """
typedef struct { int first; int second; } Marks;
TP_COMPONENT(Marks, TP_FIELD(first), TP_FIELD(second));
TP_COROUTINE(%s)
{
    tp_get(game, self, Marks)->first += %d;
    tp_wait_frames(game, 5);
    tp_get(game, self, Marks)->second += %d;
}
static void start(TpGame *game, TpEntity self, Marks *own) { tp_start_coroutine(game, self, %s); }
TP_SCRIPT(Marks, .start = start);
"""
    folder = project(desk, code % ("go", 1, 1, "go"), entity("a", Marks={}))
    game = desk.game(folder, "--paused", "--sand", "cpu")
    game.ctl("step", frames=3)
    save(game, folder / "scripts/main.c", HEAD + code % ("go", 10, 10, "go"))
    game.ctl("step", frames=9)
    assert component(game, "a", "Marks") == {"first": 11, "second": 10}

    game.ctl("entity.create", id="b", components={"Marks": {}})
    save(game, folder / "scripts/main.c", HEAD + code % ("other", 100, 100, "other"))
    game.ctl("step", frames=9)
    assert component(game, "b", "Marks") == {"first": 10, "second": 0}
    assert "the coroutine 'go' cannot run" in game.process.log.read_text()
    assert game.ctl("status")["entities"] == 2


def test_each_play_starts_with_fresh_statics(desk):
    folder = project(desk, "static int calls = 5, more;" + COUNTER % "calls++ + more++",
                     entity("a", Counter={}))
    game = desk.game(folder, "--edit", "--sand", "cpu")
    for _ in range(2):
        game.ctl("step", frames=2)
        assert component(game, "a", "Counter")["total"] == 12
        game.ctl("stop")


def test_a_waiting_tool_is_let_go_when_the_game_quits(desk):
    _, game = counter_game(desk, "--edit")
    tool = Tool(desk)
    tool.send("script.build")
    assert tool.reply()["state"] == "loaded"
    tool.send("script.build")
    game.ctl("quit")
    assert game.process.wait(30) == 0


@pytest.mark.parametrize("installed", [False, True])
def test_in_an_awkward_folder(desk, installed):
    program = TEPHRA
    if installed:
        subprocess.run(["meson", "install", "--no-rebuild", "--quiet", "-C", BUILD, "--destdir",
                        desk.root / "stage"], check=True, capture_output=True)
        moved = (desk.root / "stage").rename(desk.root / "Mój $silnik #1")
        program, = moved.glob("**/bin/tephra")
    folder = project(desk, '#include "a b.h"\n' + COUNTER % "STEP", entity("a", Counter={}),
                     name="Mój projekt: 砂", files={"scripts/a b.h": "#define STEP 2\n"})
    for step in (2, 3):
        (folder / "scripts/a b.h").write_text(f"#define STEP {step}\n")
        assert desk.run(program, "check", folder).stderr == ""
        desk.run(program, "run", folder, "--headless", "--sand", "cpu", "--frames", 10,
                 "--dump", "dump.json")
        dumped = json.loads((desk.root / "dump.json").read_text())
        assert dumped["entities"][0]["components"]["Counter"] == {"total": 10 * step}

    command, = json.loads((folder / "compile_commands.json").read_text())
    assert any(str(SOURCE) in word for word in command["arguments"]) != installed
    subprocess.run(command["arguments"] + ["-fsyntax-only"], cwd=command["directory"], check=True)
