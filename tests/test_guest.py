"""The library inside someone else's program, each time in a process of its own."""

import gc
import subprocess
import sys
from pathlib import Path

import pytest

import plants
from plants.scene.scene import Scene

ROOT = Path(__file__).parent.parent


def run(script, folder):
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{script}"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_exporting_on_a_worker_never_shares_the_heap_with_the_hosts_malloc(tmp_path):
    """The crash is a matter of chance. Its cause, two allocators that both move the break, is not."""
    script = """
import ctypes, ctypes.util, platform, threading
import plants

libc = ctypes.CDLL(ctypes.util.find_library("c") or "ucrtbase")
libc.malloc.restype, libc.free.argtypes = ctypes.c_void_p, [ctypes.c_void_p]
patch, breaks = plants.generate("fly-agaric"), set()
worker = threading.Thread(target=lambda: [patch.export("a.bam") for _ in range(2)])
worker.start()
while worker.is_alive():
    blocks = [libc.malloc(70_000) for _ in range(300)]
    if platform.libc_ver()[0] == "glibc":
        libc.sbrk.restype = ctypes.c_size_t
        breaks.add(libc.sbrk(ctypes.c_ssize_t(0)))
    for block in blocks:
        libc.free(block)
print(len(breaks) <= 1)
"""
    assert run(script, tmp_path) == ["True"] and (tmp_path / "a.bam").stat().st_size


@pytest.mark.parametrize("export", ["'a.png'", "'a.glb', lods=2, cards=True"])
def test_drawing_leaves_a_running_games_clock_alone(export, tmp_path):
    script = f"""
import threading, time
from panda3d.core import ClockObject
import plants

clock = ClockObject.get_global_clock()
clock.mode, clock.dt = ClockObject.M_non_real_time, 0.25
clock.tick()
patch = plants.generate(plants.load("bonnet").set("Seed.count", 2))
worker = threading.Thread(target=lambda: patch.export({export}))
worker.start()
steps = set()
while worker.is_alive():
    before = clock.frame_time
    time.sleep(0.0005)
    clock.tick()
    steps.add((round(clock.frame_time - before, 6), clock.mode == ClockObject.M_non_real_time))
print(steps == {{(0.25, True)}})
"""
    assert run(script, tmp_path) == ["True"]
    assert [path for path in tmp_path.glob("a*") if path.stat().st_size > 1000]


def test_a_game_gets_the_same_picture_and_cards_as_a_script(tmp_path):
    script = """
from panda3d.core import ClockObject
import plants

patch = plants.generate(plants.load("bonnet").set("Seed.count", 2))
for name in ("script", "game"):
    patch.export(f"{name}/a.png")
    patch.export(f"{name}/a.glb", lods=2, cards=True)
    print(ClockObject.get_global_clock().frame_count)
    ClockObject.get_global_clock().tick()
"""
    # The script drew in its own process, and the game saw only its own tick.
    alone, in_game = map(int, run(script, tmp_path))
    assert alone > 10 and in_game == alone + 1
    script, game = ({p.name: p.read_bytes() for p in (tmp_path / n).glob("a*")} for n in ("script", "game"))
    assert len(script) > 1 and script == game


@pytest.mark.parametrize("way", ["patch.export('a.bam')", "patch.to_panda()", "plants.Live(roll).destroy()"])
def test_rolls_leave_no_textures_behind_where_there_is_no_showbase(way, tmp_path):
    script = f"""
import gc
from panda3d.core import RenderState
import plants

counts = []
for seed in range(5):
    roll = plants.Project().add("Part", colour=f"#ff000{{seed}}")
    patch = plants.generate(roll)
    {way}
    gc.collect()
    counts.append(RenderState.get_num_states())
print(counts[-1] - counts[1])
"""
    assert int(run(script, tmp_path)[0]) <= 0


def test_a_template_or_a_file_can_be_named_wherever_a_project_is_wanted(tmp_path):
    expected = plants.generate(plants.load("bonnet")).placements
    plants.load("bonnet").save(tmp_path / "a.plant")
    assert (
        plants.generate("bonnet").placements == plants.generate(tmp_path / "a.plant").placements == expected
    )
    assert plants.generate_files("bonnet", tmp_path / "a.csv").placed == len(expected)
    plants.generate_batch("bonnet", [1], tmp_path / "rolls", formats="csv", workers=1)
    assert list((tmp_path / "rolls").glob("*.csv"))


@pytest.mark.parametrize("source", [None, 7, {"nodes": []}])
def test_what_is_no_project_is_refused_by_name(source):
    with pytest.raises(plants.SporelingError, match=r"not a project.*template"):
        plants.generate(source)


def test_an_export_frees_its_meshes_without_waiting_for_the_collector(tmp_path):
    def scenes():
        return sum(type(thing) is Scene for thing in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = scenes()
        plants.generate_files("bonnet", tmp_path / "a.glb", tmp_path / "a.obj")
        assert scenes() <= before
    finally:
        gc.enable()
