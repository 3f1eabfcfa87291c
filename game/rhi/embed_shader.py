#!/usr/bin/env python3
"""Turns one GLSL source into a C file that defines its TpShader (see shader.h)."""

import argparse
import json
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

STAGES = {".vert": "VERTEX", ".frag": "FRAGMENT", ".comp": "COMPUTE"}
SLOT_KINDS = {"ubos": "UNIFORM", "ssbos": "STORAGE", "textures": "TEXTURE", "images": "IMAGE"}

Reflection = dict[str, Any]


def run(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    return result.stdout


def slots(source: Path, reflection: Reflection) -> list[str]:
    found: dict[int, str] = {}
    for group, kind in SLOT_KINDS.items():
        for resource in reflection.get(group, []):
            binding = resource["binding"]
            if resource["set"] != 0 or binding in found:
                sys.exit(f"{source}: {resource['name']} needs a binding of its own in set 0")
            written = kind in ("STORAGE", "IMAGE") and not resource.get("readonly")
            size = resource.get("block_size", 0)
            found[binding] = f"[{binding}] = {{TP_SLOT_{kind}, {int(written)}, {size}}}"
    return list(found.values())


def size_of(reflection: Reflection, member: dict[str, Any]) -> int:
    """Bytes in a member of a block, all of whose scalars have 32 bits."""
    name = member["type"]
    if "array" in member:
        return member["array"][-1] * member["array_stride"]
    if name in reflection["types"]:
        members = reflection["types"][name]["members"]
        return max(each["offset"] + size_of(reflection, each) for each in members)
    count = int(digits.group()) if (digits := re.search(r"\d", name)) else 1
    return count * member.get("matrix_stride", 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("glslang", "spirv_cross", "source", "output", "depfile"):
        parser.add_argument(name, type=Path)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for glslang")
    arguments = parser.parse_args()
    source = arguments.source

    with tempfile.TemporaryDirectory() as folder:
        # glslang takes #include only after this line, which every shader would have to repeat.
        version, _, rest = source.read_text("utf-8").partition("#version 450\n")
        line = version.count("\n") + 2
        prepared = Path(folder, source.name)
        prepared.write_text(
            "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
            f'#line {line} "{source}"\n{rest}', "utf-8")
        spirv = Path(folder, "shader.spv")
        run(arguments.glslang, "-V", f"-I{source.parent}", *arguments.options,
            "--depfile", arguments.depfile, "-o", spirv, prepared)
        includes = arguments.depfile.read_text("utf-8").partition(": ")[2]
        includes = includes.replace(str(prepared), "")
        arguments.depfile.write_text(f"{arguments.output}: {includes}", "utf-8")

        words = [hex(word) for word, in struct.iter_unpack("=I", spirv.read_bytes())]
        reflection = json.loads(run(arguments.spirv_cross, spirv, "--reflect"))
        glsl = run(arguments.spirv_cross, spirv, "--version", "430", "--no-es",
                   "--glsl-emit-push-constant-as-ubo", "--no-support-nonzero-baseinstance",
                   "--fixup-clipspace")

    push_size = 0
    for block in reflection.get("push_constants", []):
        push_size = size_of(reflection, block)
        name = reflection["types"][block["type"]]["name"]
        glsl = re.sub(rf"\buniform {name}\b", "uniform TpPush", glsl)

    inputs = sum(1 << each["location"] for each in reflection.get("inputs", []))
    group_size = reflection["entryPoints"][0].get("workgroup_size", [0])
    text = "\n".join(json.dumps(line + "\n") for line in glsl.splitlines())
    code = ",\n".join(", ".join(words[i:i + 16]) for i in range(0, len(words), 16))
    arguments.output.write_text(f"""#include "rhi/shader.h"

_Static_assert({push_size} <= TP_MAX_PUSH_SIZE, "{source.name} has too many push constants");

static const uint32_t spirv[] = {{
{code}
}};

const TpShader tp_shader_{re.sub(r"[^a-zA-Z0-9]", "_", source.name)} = {{
.name = "{source.name}",
.stage = TP_STAGE_{STAGES[source.suffix]},
.slots = {{{", ".join(slots(source, reflection)) or "{0}"}}},
.push_size = {push_size},
.inputs = {inputs},
.group_size = {{{", ".join(map(str, group_size))}}},
.spirv = spirv,
.spirv_size = sizeof spirv,
.glsl = {text},
}};
""", "utf-8")


if __name__ == "__main__":
    main()
