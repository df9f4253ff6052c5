"""What PyInstaller finds that Sporeling never uses. `scripts/smoke.py` shows whether too much has gone."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath

Entry = tuple[str, str, str]  # as PyInstaller lists a file: its place in the program, its source and its kind

# imagecodecs' codecs that no TIFF holds, or that need a library which its wheel lacks.
_CODECS = (
    "aec apng avif bcn bitshuffle blosc blosc2 bmp brotli brunsli bz2 cms gif h5checksum heif htj2k jetraw jpegls "
    "jpegxs lz4 lz4f lzf lzfse lzham lzo meshopt mozjpeg pcodec pglz qoi quantize rcomp rgbe snappy sperr spng sz3 "
    "szip tiff ultrahdr zfp zopfli"
)
# We write USD's layers directly, and need none of its schemas' bindings.
_USD = (
    "Pcp Sdr Usd UsdGeom UsdHydra UsdLod UsdLux UsdMedia UsdPhysics UsdProc UsdProfiles UsdRender UsdRi "
    "UsdSemantics UsdShade UsdSkel UsdUI UsdUtils UsdValidation UsdVol"
)
# Modules that libraries import only for what we never ask of them.
_PYTHON = "_distutils_hack _ssl curses pip pkg_resources pydoc_data readline setuptools ssl tkinter"
MODULES = [
    *_PYTHON.split(),
    *("direct", "plants.live", "PIL.ImageTk", "PIL._imagingtk"),
    *(f"PySide6.Qt{name}" for name in ("DBus", "Network", "OpenGL", "OpenGLWidgets", "Test", "UiTools")),
    *(f"scipy.{name}" for name in ("integrate", "interpolate", "optimize", "signal", "stats")),
    *(f"imagecodecs._{name}" for name in _CODECS.split()),
    *(f"pxr.{name}" for name in _USD.split()),
]

_PANDA = "panda(express|egg|gl)?|p3(dtool|dtoolconfig|interrogatedb|headlessgl|tinydisplay|windisplay)"
_UNUSED = re.compile(
    "|".join(
        (
            # Sound, video, physics, DirectX and other loaders. Cg is linked into libpanda, and must stay.
            rf"panda3d/lib(?!({_PANDA})\.)(p3|panda)",
            r"panda3d/((lib)?fmod|av[a-z]+-|sw[a-z]+-|cgD3D|d3dx|models/)",
            # The window is painted without OpenGL, is in English, and uses no network.
            r"PySide6/(Qt/)?(translations/|opengl32sw)",
            r"PySide6/(Qt/)?plugins/(egldevice|generic|network|tls|xcbgl|wayland-graphics)",
            r".*/plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhr|vnc)",
            r".*/plugins/platformthemes/libqgtk",
            r".*/plugins/platforminputcontexts/(lib)?qtvirtualkeyboard",
            r".*/plugins/imageformats/(?!(lib)?q(jpeg|svg)\.)",
            # A Linux desktop has these, and its graphics driver, fonts and keyboard need its own versions.
            r"lib(stdc\+\+|gcc_s|z|expat|X11|X11-xcb|Xau|Xdmcp|Xext|xkbcommon|xkbcommon-x11)\.so",
            r"lib(fontconfig|freetype|dbus-1|g(lib|thread|object|io|module)-2\.0)\.so",
            # Those need their own versions of these in turn.
            r"lib(brotli\w+|bsd|cap|gcrypt|gpg-error|lz4|md|pcre2-8|png16|systemd|zstd)\.so",
            r"libxcb-(glx|randr|shm|sync|xfixes|xkb)\.so",
            r"panda3d/lib(xcb|Xau)\.so",
        )
    )
)


def _linked(source: str) -> set[str]:
    from PyInstaller.depend.bindepend import get_imports

    return {PurePath(name).name.lower() for name, _ in get_imports(source)}


def pruned(
    binaries: Iterable[Entry], datas: Iterable[Entry], linked: Callable[[str], set[str]] = _linked
) -> tuple[list[Entry], list[Entry]]:
    """Both lists, less what is unused, and less the libraries that only that was linked to."""
    binaries, datas = list(binaries), list(datas)
    gone = {place for place, _, _ in (*binaries, *datas) if _UNUSED.match(PurePath(place).as_posix())}
    links = {place: linked(source) for place, source, kind in binaries if kind != "SYMLINK"}
    libraries = {place: PurePath(place).name.lower() for place, _, kind in binaries if kind == "BINARY"}
    while True:
        needed = {name for place in links.keys() - gone for name in links[place]}
        spare = {name for place in links.keys() & gone for name in links[place]} - needed
        if not (orphans := {place for place, name in libraries.items() if name in spare} - gone):
            break
        gone |= orphans

    def kept(entries: list[Entry]) -> list[Entry]:
        return [
            (place, source, kind)
            for place, source, kind in entries
            if place not in gone and not (kind == "SYMLINK" and str(Path(place).parent / source) in gone)
        ]

    return kept(binaries), kept(datas)
