"""Offscreen buffers from a bare Panda3D engine. Only the drawing thread may use them."""

import atexit
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from panda3d import core

from plants.base.errors import SporelingError
from plants.geometry.tables import Array
from plants.render import host, thread

_SETTINGS = """
gl-version 3 2
sync-video false
dpi-aware false
notify-level-display fatal
notify-level-egldisplay fatal
notify-level-glxdisplay fatal
notify-level-x11display fatal
"""
_SOFTWARE = ("llvmpipe", "softpipe", "software", "basic render", "swiftshader")
_GL_MEMORY = 2 * 2**30  # a driver that runs out of address space kills the process
_OFFSCREEN = core.GraphicsPipe.BF_refuse_window


class Device:
    """One graphics context."""

    def __init__(self, module: str) -> None:
        self.has_shaders = module != "p3tinydisplay"
        self.engine = core.GraphicsEngine()
        self.engine.set_threading_model(core.GraphicsThreadingModel(""))
        self.host = None
        with _panda_config():
            pipes = core.GraphicsPipeSelection.get_global_ptr()
            if self.has_shaders:
                self.pipe = pipes.make_module_pipe(module)
            else:
                self.pipe = pipes.make_pipe("TinyOffscreenGraphicsPipe", module)
            if self.pipe is not None and self.pipe.is_valid():
                self.host = self.open((16, 16))
        atexit.register(lambda: thread.submit(self.engine.remove_all_windows).result())

    @property
    def works(self) -> bool:
        if self.host is None or not self.has_shaders:
            return self.host is not None
        gsg = self.host.get_gsg()
        return (gsg.driver_shader_version_major, gsg.driver_shader_version_minor) >= (1, 50)

    @property
    def is_software(self) -> bool:
        assert self.host is not None
        driver = self.host.get_gsg().driver_renderer.lower()
        return not self.has_shaders or any(name in driver for name in _SOFTWARE)

    def open(self, size: tuple[int, int], colour: bool = True) -> core.GraphicsOutput:
        """A buffer that draws nothing until it is given to `draw`, or None if the driver refuses."""
        wanted = core.FrameBufferProperties()
        wanted.depth_bits = 24
        if colour:
            wanted.rgb_color = True
            wanted.set_rgba_bits(8, 8, 8, 8)
        shared = (self.host.get_gsg(), self.host) if self.host is not None else ()
        window = core.WindowProperties(size=size)
        buffer = self.engine.make_output(self.pipe, "sporeling", 0, wanted, window, _OFFSCREEN, *shared)
        if buffer is not None:
            buffer.active = False
        return buffer

    def draw(self, buffer: core.GraphicsOutput) -> None:
        buffer.active = True
        try:
            host.render_frame(self.engine)
        finally:
            buffer.active = False


@contextmanager
def _panda_config() -> Iterator[None]:
    """Panda reads these as it opens a context. Afterwards the process has its own settings back."""
    page = core.load_prc_file_data("sporeling", _SETTINGS)
    try:
        yield
    finally:
        core.unload_prc_file(page)


@cache
def best_device() -> Device:
    """OpenGL 3.2 where there is any. SPORELING_RENDERER names one of Panda's display modules to try first."""
    modules = ["p3headlessgl"] if sys.platform == "linux" else []
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        modules.append("pandagl")
    if _memory_cap() < _GL_MEMORY:
        modules = []
    for module in filter(None, [os.environ.get("SPORELING_RENDERER"), *modules]):
        if module == "p3tinydisplay":
            break
        if (device := Device(module)).works:
            return device
    return rasteriser_device()


def _memory_cap() -> float:
    """The address space that this process may take, as `ulimit -v` sets it."""
    if sys.platform == "win32":
        return math.inf
    import resource

    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    return math.inf if cap == resource.RLIM_INFINITY else cap


@cache
def rasteriser_device() -> Device:
    """Panda's own rasteriser, which needs no GL and gives the same pixels everywhere."""
    device = Device("p3tinydisplay")
    if not device.works:
        raise SporelingError(
            "Cannot draw: neither OpenGL nor Panda3D's software renderer would start. "
            "On Debian or Ubuntu, install libgl1, libegl1 and libx11-6."
        )
    return device


class Target:
    """A buffer, the scene graph that is drawn into it, and the texture that receives the result."""

    def __init__(self, device: Device, depth_only: bool = False, to_memory: bool = True) -> None:
        self._device, self._depth_only, self._to_memory = device, depth_only, to_memory
        self._buffer: core.GraphicsOutput = None
        self.root = core.NodePath("root")
        self.root.node().set_bounds(core.OmniBoundingVolume())
        self.root.node().set_final(True)
        self.camera = self.root.attach_new_node(core.Camera("camera"))
        self.texture = core.Texture("target")
        self.texture.auto_texture_scale = core.ATS_none
        self.texture.minfilter = self.texture.magfilter = core.SamplerState.FT_nearest
        self.texture.wrap_u = self.texture.wrap_v = core.SamplerState.WM_clamp

    def draw(self, size: tuple[int, int], clear: tuple[float, ...] | None = (0, 0, 0, 1)) -> None:
        """Draw `root`. With `clear` None, over what was drawn last."""
        if self._buffer is None or tuple(self._buffer.size) != size:
            self._open(size)
        self._buffer.set_clear_color_active(clear is not None and not self._depth_only)
        self._buffer.set_clear_depth_active(clear is not None)
        if clear is not None:
            self._buffer.clear_color = clear
        self._device.draw(self._buffer)

    def pixels(self) -> Array:
        """(height, width, 4) BGRA bytes, top row first."""
        width, height = self._buffer.size
        if not self.texture.has_ram_image():
            raise _buffer_error((width, height))
        image = np.frombuffer(self.texture.get_ram_image(), np.uint8)
        return image.reshape(self.texture.y_size, self.texture.x_size, 4)[:height, :width][::-1].copy()

    def close(self) -> None:
        if self._buffer is not None:
            self._buffer.clear_render_textures()
            self._device.engine.remove_window(self._buffer)
            self.texture.release_all()
            self.texture.clear_ram_image()
            self._buffer = None

    def _open(self, size: tuple[int, int]) -> None:
        self.close()
        self._buffer = self._device.open(size, not self._depth_only)
        if self._buffer is None:
            raise _buffer_error(size)
        output = core.GraphicsOutput
        self._buffer.add_render_texture(
            self.texture,
            output.RTM_copy_ram if self._to_memory else output.RTM_bind_or_copy,
            output.RTP_depth if self._depth_only else output.RTP_color,
        )
        self._buffer.make_display_region().camera = self.camera


def _buffer_error(size: tuple[int, int]) -> SporelingError:
    return SporelingError(
        f"The graphics driver would not draw {size[0]} × {size[1]} pixels. "
        "Ask for fewer, or set SPORELING_RENDERER to p3tinydisplay to do without it."
    )
