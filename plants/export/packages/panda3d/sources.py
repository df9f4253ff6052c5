"""The text files that every package has: the module, its shaders, the viewer and the README."""

import re
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
_PLANTS = _HERE.parents[2]
_RUNTIME = ("placements", "looks", "batches", "solids", "foliage")  # each needs only those before it
_IMPORT = re.compile(r"^(?:from \S+ )?import .+\n", re.MULTILINE)


@cache
def shaders() -> dict[str, bytes]:
    """By their paths. `#include FILE NAMES` becomes those functions of a shader that is shipped, or the viewport's."""

    def functions(line: re.Match[str]) -> str:
        file, *names = line[1].split()
        folder = _PLANTS / ("render" if file.endswith(".glsl") else "export") / "shaders"
        text = (folder / file).read_text("utf-8")
        patterns = (rf"(?m)^(?://.*\n)*\w+ {name}\((?s:.*?)^}}" for name in names)
        return "\n\n".join(re.findall(pattern, text)[0] for pattern in patterns)

    paths = ("shaders/foliage.vert", "shaders/foliage.frag")
    return {path: re.sub(r"#include (.+)", functions, _text(path)).encode() for path in paths}


def programs() -> dict[str, str]:
    return {"foliage.py": _module(), "walk.py": _text("walk.py"), "README.txt": _text("README.txt")}


def _module() -> str:
    """The runtime as one file, which is easier to copy into a game."""
    parts = [_text(f"runtime/{name}.py").split('"""', 2)[1:] for name in _RUNTIME]
    imports = {line for _, code in parts for line in _IMPORT.findall(code) if not line.startswith("from .")}
    head = "".join(sorted(imports, key=lambda line: ("__future__" not in line, "panda3d" in line, line)))
    titles = [re.sub(r"(?m)^", "# ", about.strip()) for about, _ in parts[:-1]] + ["# What a game uses."]
    bodies = (
        f"{title}\n\n{_IMPORT.sub('', code).strip()}\n"
        for title, (_, code) in zip(titles, parts, strict=True)
    )
    return "\n\n".join([f'"""{parts[-1][0]}"""\n\n{head}', *bodies])


def _text(path: str) -> str:
    return (_HERE / path).read_text("utf-8")
