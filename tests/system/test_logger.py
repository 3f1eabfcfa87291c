"""tephra-logd with real processes: the game, and a program that logs and crashes on demand."""

import json
import os
import pty
import random
import re
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest

from harness import BUILD, LOGD, SOURCE, wait_for

WRITER = BUILD / "tests/unit/link/log-writer"
WRITER_SOURCE = SOURCE / "tests/unit/link/log-writer.c"

# The crashes are meant: a sanitizer must not take them for its own.
OWN_CRASHES = {"ASAN_OPTIONS": "handle_segv=0:handle_abort=0"}


def tail(desk, *arguments):
    done = desk.run(LOGD, "tail", "--json", *arguments)
    assert done.stderr == ""
    return [json.loads(line) for line in done.stdout.splitlines()]


def messages(desk, *arguments):
    return [entry["message"] for entry in tail(desk, *arguments)]


def write(desk, name, *lines, program=WRITER, status=0):
    """Runs a writer to its end."""
    return desk.run(program, name, stdin="\n".join(lines) + "\n", status=status, env=OWN_CRASHES)


def start_writer(desk, name, **options):
    return desk.start(WRITER, name, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)


def tell(writer, line):
    writer.stdin.write(line.encode() + b"\n")
    writer.stdin.flush()
    assert writer.stdout.readline() == b"\n"


def marked(function):
    """The frame of a trace for the line of the writer that has that function's mark."""
    lines = WRITER_SOURCE.read_text().splitlines()
    line = next(i for i, text in enumerate(lines, 1) if f"mark: {function} " in text)
    return {"function": function, "file": str(WRITER_SOURCE), "line": line}


def rings(desk):
    return sorted(Path(desk.env["XDG_RUNTIME_DIR"]).glob("tephra/*.ring"))


def log_files(desk):
    return sorted(Path(desk.env["XDG_STATE_HOME"]).glob("tephra/logs/*.jsonl"))


def start_daemon(desk, *options):
    """Starts one in the foreground, and waits until it has shown that it works."""
    daemon = desk.start(LOGD, *options)
    write(desk, "probe", "info probe")
    wait_for(lambda: any('"probe"' in path.read_text() for path in log_files(desk)), "the daemon")
    return daemon


def test_the_games_messages_name_function_file_and_line(desk):
    game = desk.game(desk.project({}), "--edit")
    before = len(tail(desk, game.name))
    game.ctl("play")
    game.ctl("stop")
    entries = tail(desk, game.name)
    assert 0 < before < len(entries)
    for entry in entries:
        frame = entry["trace"][0]
        source = Path(frame["file"]).read_text().splitlines()
        assert "tp_log" in source[frame["line"] - 1]
        assert any(frame["function"] + "(" in line for line in source)
    shown = desk.run(LOGD, "tail", "--traces").stdout
    assert f"{frame['function']} ({frame['file']}:{frame['line']})" in shown


def test_the_games_crash_outlives_it(desk):
    game = desk.game(desk.project({}), "--edit")
    game.process.send_signal(signal.SIGABRT)
    assert game.process.wait(60) == -signal.SIGABRT
    [entry] = tail(desk, game.name, "--level", "fatal")
    assert "main" in [frame["function"] for frame in entry["trace"]]


def test_an_ended_game_has_its_inlined_frames_and_its_ring_is_removed(desk):
    start = time.time()
    write(desk, "a/b 砂", "debug first", "warning second")
    first, second = tail(desk, "a/b 砂")
    assert (first["level"], first["message"], first["frame"]) == ("debug", "first", 1)
    assert (second["level"], second["entity"], second["frame"]) == ("warning", "42", 2)
    assert start <= first["time"] <= second["time"] <= time.time()
    assert first["trace"][:2] == [marked("say_inlined"), marked("say")]
    wait_for(lambda: not rings(desk), "the ring to be removed")


@pytest.mark.parametrize("how, number", [
    ("write_null", signal.SIGSEGV), ("call_null", signal.SIGSEGV),
    ("overflow", signal.SIGSEGV), ("give_up", signal.SIGABRT), ("assert_false", signal.SIGABRT),
    ("thread overflow", signal.SIGSEGV), ("thread call_null", signal.SIGSEGV)])
def test_a_crash_leaves_a_fatal_entry(desk, how, number):
    done = write(desk, "game", "info alive", how, status=-number)
    assert number.name in done.stderr
    alive, crash = tail(desk, "game")
    assert crash["level"] == "fatal" and number.name in crash["message"]
    assert marked(how.split()[-1]) in crash["trace"]
    assert ("calls < 0" in crash["message"]) == (how == "assert_false")
    assert ("stack overflow" in crash["message"]) == how.endswith("overflow")
    assert desk.run(LOGD, "tail").stdout.count("at overflow") <= 2


def test_entities_are_named(desk):
    start_daemon(desk)
    writer = start_writer(desk, "game")
    tell(writer, "info started")
    assert "entityId" not in tail(desk, "game")[0]
    tell(writer, "name <b>Crate\x1b")
    writer.kill()
    _, threaded, doomed = tail(desk, "game")
    assert (threaded["entityId"], threaded["entityName"]) == ("lasting", "<b>Crate\x1b")
    assert doomed["entityId"].startswith("@") and doomed["entityName"] == "<b>Crate\x1b"
    assert ", <b>Crate\\x1b (lasting)] from a thread\n" in desk.run(LOGD, "tail", "game").stdout

    # With no daemon to see the arena, only the game's own thread can tell.
    for pid in desk.strays():
        os.kill(pid, signal.SIGKILL)
    write(desk, "game", "name " + "砂" * 100)
    threaded, doomed = tail(desk, "game")
    assert "entityId" not in threaded and doomed["entityName"] == "砂" * 42


def test_repeats_are_folded(desk):
    def shown(text):
        return [re.fullmatch(r"[\d:.]{12} (\w+) +\[frame (\d+), entity 42\] (.*)", line).groups()
                for line in text.splitlines()]

    writer = start_writer(desk, "game")
    for line in ["info a"] * 3 + ["debug a", "info b", "info a", "info a"]:
        tell(writer, line)
    assert shown(desk.run(LOGD, "tail", "game").stdout) == [
        ("info", "3", "a (3 times)"), ("debug", "4", "a"), ("info", "5", "b"),
        ("info", "7", "a (2 times)")]
    assert len(tail(desk, "game")) == 7
    assert shown(desk.run(LOGD, "tail", "game", "-n", "2").stdout) == [
        ("info", "5", "b"), ("info", "7", "a (2 times)")]

    follower = desk.start(LOGD, "tail", "game", "-f", "-n", "1")
    wait_for(follower.log.read_text, "the follower")
    for _ in range(200):
        tell(writer, "info a")

    def counts():
        return [int((re.findall(r"\d+", message) or [1])[0])
                for _, _, message in shown(follower.log.read_text())]

    wait_for(lambda: sum(counts()) == 202, "every repeat to be counted")
    assert len(counts()) < 50


def test_the_level_is_set_through_the_command_ring(desk):
    game = desk.game(desk.project({}), "--edit", "--sand", "cpu")
    assert desk.run(LOGD, "level").stdout == "debug\n"
    assert desk.run(LOGD, "level", game.name, "--level", "warning").stdout == "warning\n"
    game.ctl("play")
    assert game.ctl("log.level", level="info") == {"level": "info"}
    game.ctl("stop")
    assert "loud" in game.refused("log.level", level="loud")

    start_daemon(desk, "--level", "error")
    later = desk.game(desk.root / "test", "--edit", "--sand", "cpu", name="later")
    for each in (game, later):
        wait_for(lambda: each.ctl("log.level") == {"level": "error"}, "the daemon to set it")
    assert [text.split()[0] for text in messages(desk, game.name, "--grep", "^(play|stop)")] == [
        "stopped"]


def test_a_rebuilt_program_gives_no_wrong_lines(desk):
    program = shutil.copy(WRITER, desk.root / "writer")
    write(desk, "game", "info hello", program=program)
    shutil.copy(LOGD, program)
    frame = tail(desk, "game")[0]["trace"][0]
    assert re.fullmatch(r"writer\+0x[0-9a-f]+", frame["function"]) and frame["line"] == 0


def test_filters_and_runs(desk):
    write(desk, "a", "error an earlier run")
    write(desk, "b", "info other")
    write(desk, "a", "debug one", "warning two", "info three", "error four")
    assert messages(desk, "a") == ["one", "two", "three", "four"]
    assert messages(desk, "a", "-n", "0") == []
    assert messages(desk, "a", "--level", "warning") == ["two", "four"]
    assert messages(desk, "a", "--grep", "^t", "-n", "1") == ["three"]
    assert [entry["game"] for entry in tail(desk)] == ["b", "a", "a", "a", "a"]
    assert messages(desk, "-n", "2") == ["three", "four"]


def test_text_stays_text_and_colour_needs_a_terminal(desk):
    text = "\x1b[2J\x9b\r<b>砂"
    done = write(desk, "game", "warning " + text, "info " + "砂" * 1000)
    assert done.stderr == "warning: \\x1b[2J\\xc2\\x9b\\x0d<b>砂\n"
    assert messages(desk, "game") == [text, "砂" * 681 + "..."]
    for style in ([], ["--json"]):
        assert not re.search("[\x1b\x9b]", desk.run(LOGD, "tail", *style).stdout)

    ours, theirs = pty.openpty()
    desk.start(LOGD, "tail", "game", "--level", "warning", stdout=theirs, env={"NO_COLOR": ""})
    with open(ours, "rb") as terminal:
        line = terminal.readline().decode()
    os.close(theirs)
    assert re.fullmatch(r"\x1b\[33m[\d:.]+ warning \[.*?\] \\x1b[^\x1b]*\x1b\[0m\r\n", line)


def test_following_sees_new_games_and_ends_with_its_reader(desk):
    write(desk, "game", "info old")
    follower = desk.start(LOGD, "tail", "game", "-f", "--json", stdout=subprocess.PIPE)
    assert json.loads(follower.stdout.readline())["message"] == "old"
    write(desk, "other", "info unseen")
    writer = start_writer(desk, "game")
    for message in ("one", "two"):
        tell(writer, "info " + message)
        assert json.loads(follower.stdout.readline())["message"] == message
    follower.stdout.close()
    assert follower.wait(60) == 0


def test_a_killed_daemon_repeats_nothing(desk):
    daemon = start_daemon(desk)
    assert "running already" in desk.run(LOGD, status=1).stderr
    writer = start_writer(desk, "game")
    tell(writer, "flood 50")
    assert len(tail(desk, "game")) == 50
    daemon.kill()
    daemon.wait()
    # As if it had been killed after a write, and before noting it.
    path = log_files(desk)[-1]
    text = path.read_text()
    path.write_text(text + text[:len(text) // 2 + 7])
    tell(writer, "flood 50")
    assert messages(desk, "game") == [str(i) for i in range(100)]


def test_daemons_killed_at_any_moment_repeat_and_lose_nothing(desk):
    chance = random.Random(8)
    writer = start_writer(desk, "game")
    rounds = int(os.environ.get("TEPHRA_DAEMON_KILLS", 12))
    for _ in range(rounds):
        size = sum(path.stat().st_size for path in log_files(desk))
        tell(writer, "flood 40")
        daemon = desk.start(LOGD)
        wait_for(lambda: sum(path.stat().st_size for path in log_files(desk)) != size, "a write")
        tell(writer, "flood 40")
        time.sleep(chance.uniform(0, 0.008))  # about when it wakes and writes
        daemon.kill()
        daemon.wait()
    assert messages(desk, "game") == [str(i) for i in range(rounds * 80)]


def test_an_overrun_is_counted(desk):
    write(desk, "game", "flood 15000")
    notice, *rest = messages(desk, "game")
    lost = int(re.match(r"(\d+) log entries were lost", notice)[1])
    assert rest == [str(i) for i in range(lost, 15000)]


def test_files_rotate(desk):
    writer = start_writer(desk, "game")
    tell(writer, "error first")
    follower = desk.start(LOGD, "tail", "-f", "--level", "error")
    wait_for(follower.log.read_text, "the follower")
    follower.send_signal(signal.SIGSTOP)
    count = 0
    while not any(path.name.endswith(".5.jsonl") for path in log_files(desk)):
        tell(writer, "flood 4000")
        count += 4000
        assert messages(desk, "game", "-n", "1") == [str(count - 1)]
    assert [path.suffixes[0] for path in log_files(desk)] == [".2", ".3", ".4", ".5"]
    follower.send_signal(signal.SIGCONT)
    wait_for(lambda: "rotated away" in follower.log.read_text(), "the follower to tell of its gap")


def test_short_games_do_not_pile_up(desk):
    running = start_writer(desk, "running")
    tell(running, "info still here")
    for number in range(35):
        write(desk, f"game{number}", "info hello")
    assert len(rings(desk)) == 32 + 1
    assert messages(desk, "running") == ["still here"]
    for number in range(35, 55):
        write(desk, f"game{number}", "info hello")
    wait_for(lambda: len(rings(desk)) == 1 and len(log_files(desk)) == 50 + 1, "old runs to go")
    assert messages(desk, "running") == ["still here"]


def test_a_standard_error_that_nobody_reads_holds_up_nothing(desk):
    writer = start_writer(desk, "game", stderr=subprocess.PIPE)
    for _ in range(100):
        tell(writer, "error " + "x" * 2000)
    writer.stderr.close()
    tell(writer, "error last")
    assert len(tail(desk, "game")) == 101


def test_a_terminal_that_nobody_reads_holds_up_nothing(desk):
    ours, theirs = pty.openpty()
    writer = start_writer(desk, "game", stderr=theirs)
    for _ in range(100):
        tell(writer, "error " + "\x01" * 2000)
    assert os.read(ours, 7) == b"error: " and os.get_blocking(theirs)
    os.close(ours)
    os.close(theirs)


def test_a_ring_of_another_version_is_named(desk):
    write(desk, "newer", "info hello")
    with rings(desk)[0].open("r+b") as ring:
        ring.seek(16)
        ring.write(struct.pack("I", 99))
    write(desk, "game", "info hello")
    done = desk.run(LOGD, "tail", "game")
    assert "hello" in done.stdout
    assert "version 99, but this program reads version 2" in done.stderr


def test_the_daemon_ends_on_a_signal_or_with_its_folder(desk):
    daemon = start_daemon(desk)
    daemon.terminate()
    assert daemon.wait(60) == 0
    for path in log_files(desk):
        path.unlink()
    daemon = start_daemon(desk)
    (Path(desk.env["XDG_RUNTIME_DIR"]) / "tephra/logd.lock").unlink()
    assert daemon.wait(60) == 0


@pytest.mark.parametrize("arguments, status, words", [
    (["tail"], 1, "no game is running"),
    (["tail", "cave"], 1, "no game named 'cave'"),
    (["tail", "a", "b"], 2, "one name"),
    (["tail", "-n", "-1"], 2, "not '-1'"),
    (["tail", "--level", "loud"], 2, "not 'loud'"),
    (["tail", "--grep", "("], 2, "regular expression"),
    (["tail", "--nonsense"], 2, "--nonsense"),
    (["level"], 1, "no game is running"),
    (["level", "cave", "info"], 2, "--level L"),
    (["level", "--level", "fatal"], 2, "not 'fatal'"),
    (["head"], 2, "unknown command"),
    (["-f"], 2, "tail")])
def test_bad_input_gets_one_message(desk, arguments, status, words):
    done = desk.run(LOGD, *arguments, status=status)
    assert done.stdout == "" and done.stderr.count("\n") == 1 and words in done.stderr
