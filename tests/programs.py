"""Builds one-file programs against the engine, with the flags that pkg-config gives."""

import shlex

from harness import BUILD, SANITIZED, SOURCE

EXAMPLES = SOURCE / "data/samples/library"


def build(desk, source):
    """Returns the program, which is alone in its folder."""
    flags = desk.run("pkg-config", "--cflags", "--libs", "tephra",
                     env={"PKG_CONFIG_PATH": str(BUILD / "game")}).stdout
    program = desk.root / f"{source.stem}-folder" / source.stem
    program.parent.mkdir()
    desk.run("cc", "-std=c11", "-g", "-Wall", "-Werror", source, "-o", program,
             *shlex.split(flags), *(["-fsanitize=address,undefined"] if SANITIZED else []))
    return program


def build_text(desk, code):
    source = desk.root / "program.c"
    source.write_text("#include <tephra/tephra.h>\n" + code)
    return build(desk, source)
