import sys

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from plants.base import optional
from plants.base.errors import SporelingError
from plants.readers.rasters import RawLayout, read_heights, read_mask
from tests.readers.rasters import chunk, exr, geo_tags, hills, png

HILLS = hills(37, 50)
DEEP = np.rint(HILLS * 65535).astype(np.uint16)
BYTES = np.rint(HILLS * 255).astype(np.uint8)


@pytest.fixture
def write(tmp_path):
    def written(name, data, **tiff):
        if isinstance(data, bytes):
            (tmp_path / name).write_bytes(data)
        else:
            tifffile.imwrite(tmp_path / name, data, **tiff)
        return tmp_path / name

    return written


def shares(path, **options):
    heights = read_heights(path, **options)
    assert heights.meaning == "shares"
    return (heights.values - heights.greys[0]) / (heights.greys[1] - heights.greys[0])


def mask_of(*arguments, **options):
    mask = read_mask(*arguments, **options)
    assert not mask.warnings
    return mask.values


def layered(grey, count):
    """As grey, grey and alpha, RGB or RGBA."""
    opaque = np.full_like(grey, np.iinfo(grey.dtype).max if grey.dtype.kind in "iu" else 1)
    return np.dstack([grey] * (1 if count < 3 else 3) + [opaque] * (count % 2 == 0))


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("grey", [BYTES, DEEP], ids=["8", "16"])
def test_a_png_keeps_every_bit(write, grey, count):
    path = write("a.png", png(layered(grey, count)))
    assert np.array_equal(read_heights(path).values, grey)
    assert np.allclose(shares(path), HILLS, atol=0.002)
    assert np.allclose(mask_of(path), HILLS, atol=0.002)


@pytest.mark.parametrize(("mode", "bits"), [("1", 1), ("P", 2), ("P", 4), ("P", 8)])
def test_a_palette_gives_its_colours_and_not_their_numbers(tmp_path, mode, bits):
    numbers = (HILLS * 2**bits).astype(np.uint8)
    greys = np.linspace(255, 0, 2**bits).astype(np.uint8)
    image = Image.fromarray(numbers == 0) if mode == "1" else Image.fromarray(numbers)
    if mode == "P":
        image.putpalette(np.repeat(greys, 3).tolist())
    for name in ("a.png", "a.tif"):
        image.save(tmp_path / name, bits=bits)
        assert np.allclose(shares(tmp_path / name), greys[numbers] / 255, atol=0.004)


@pytest.mark.parametrize("kind", ["u1", "i1", "u2", "i2", "u4", "i4", "i8", "f2", "f4", "f8"])
@pytest.mark.parametrize("count", [1, 3, 4])
def test_a_tiff_of_any_number_type_gives_its_numbers(write, kind, count):
    grey = (HILLS * 120 - 50 * (kind[0] != "u")).astype(kind)
    path = write("a.tif", layered(grey, count).squeeze(), photometric="rgb" if count > 1 else "minisblack")
    assert np.allclose(read_heights(path).values, grey, atol=1e-5, rtol=0)


LAYOUTS = [
    {"compression": "lzw", "predictor": True},
    {"compression": "zlib", "predictor": True, "tile": (16, 32)},
    {"compression": "zstd", "bigtiff": True},
    {"compression": "packbits", "byteorder": ">", "rowsperstrip": 5},
    {"planarconfig": "separate", "tile": (16, 16)},
]


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize("grey", [DEEP, (HILLS * 900).astype(np.float32)], ids=["whole", "float"])
def test_how_a_tiff_is_stored_changes_nothing(write, grey, layout):
    pixels = np.stack([grey] * 3, axis=0 if "planarconfig" in layout else 2)
    assert np.array_equal(read_heights(write("a.tif", pixels, photometric="rgb", **layout)).values, grey)


def test_twelve_bits_white_as_zero_and_a_thumbnail_first(write, tmp_path):
    bits = (DEEP[..., None] >> np.arange(15, 3, -1) & 1).reshape(len(DEEP), -1)
    with tifffile.TiffFile(
        packed := write("a.tif", np.packbits(bits, axis=1), metadata=None), mode="r+"
    ) as file:
        file.pages[0].tags["ImageWidth"].overwrite(DEEP.shape[1])
        file.pages[0].tags["BitsPerSample"].overwrite(12)  # only the newest tifffile can write that itself
    assert np.allclose(shares(packed), HILLS, atol=0.001)
    assert np.allclose(shares(write("b.tif", ~DEEP, photometric="miniswhite")), HILLS, atol=1e-4)
    with tifffile.TiffWriter(tmp_path / "c.tif") as file:
        file.write(DEEP[::4, ::4], subfiletype=1)
        file.write(DEEP)
    assert np.array_equal(read_heights(tmp_path / "c.tif").values, DEEP)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_an_image_lies_as_its_orientation_tag_shows_it(write, orientation):
    image = Image.fromarray(BYTES)
    image.getexif()[274] = orientation
    image.info["exif"] = tag = image.getexif().tobytes()
    seen = np.asarray(ImageOps.exif_transpose(image))
    for path in (
        write("a.tif", BYTES, extratags=[(274, "H", 1, orientation)]),
        write("a.png", png(layered(BYTES, 1), chunk(b"eXIf", tag[6:]))),
        write("deep.png", png(layered(BYTES.astype(np.uint16), 3), chunk(b"eXIf", tag[6:]))),
    ):
        assert np.array_equal(read_heights(path).values, seen)


@pytest.mark.parametrize(
    ("kind", "marker", "declared"),
    [
        ("f4", np.nan, None),
        ("f4", np.inf, None),
        ("f4", -3.4028235e38, "-3.4028234663852886e+38"),
        ("f8", -1.7e308, None),
        ("f4", -9999.9, "-9999.9"),
        ("f4", -9999, None),
        ("i2", -32768, None),
        ("u2", 0, "0"),
    ],
)
def test_cells_with_no_data_are_holes(write, kind, marker, declared):
    metres = (HILLS * 900).astype(kind)
    metres[5:9, 10:20] = marker
    path = write("a.tif", metres, extratags=geo_tags(no_data=declared))
    heights, holes = read_heights(path), np.zeros(HILLS.shape, bool)
    holes[5:9, 10:20] = True
    assert np.array_equal(np.isnan(heights.values), holes)
    assert heights.meaning == "metres"
    assert heights.span == pytest.approx((metres[~holes].min(), metres[~holes].max()))
    assert not mask_of(path, invert=True)[holes].any()


def test_tiles_that_a_sparse_tiff_leaves_out_are_holes(write):
    tiles = iter([np.ones((16, 16), "f4"), None])
    tags = geo_tags(no_data="-3.4028234663852886e+38")
    values = read_heights(
        write("a.tif", tiles, shape=(16, 32), dtype="f4", tile=(16, 16), extratags=tags)
    ).values
    assert (values[:, :16] == 1).all() and np.isnan(values[:, 16:]).all()


def test_heights_on_a_map_in_feet_are_converted_or_questioned(write):
    feet = np.array([[100, 100], [100, 200]], "f4")
    told = read_heights(write("a.tif", feet, extratags=geo_tags(keys={3076: 9002, 4099: 9002})))
    assert told.span == pytest.approx((30.48, 60.96)) and not told.warnings
    untold = read_heights(write("b.tif", feet, extratags=geo_tags(keys={3076: 9002})))
    assert "If they are feet, set height to 30.48" in untold.warnings[0]


def test_a_stencil_in_a_tiff_marks_holes_too(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(DEEP)
        file.write(HILLS > 0.4, subfiletype=4, photometric="mask", compression="zlib")
    assert np.array_equal(np.isnan(read_heights(tmp_path / "a.tif").values), HILLS <= 0.4)


def test_alpha_makes_holes_only_where_it_hides_nothing(write):
    pixels = layered(DEEP, 2)
    pixels[:9, :, 1] = 0
    assert np.array_equal(read_heights(write("layer.png", png(pixels))).values, DEEP)
    pixels[:9, :, 0] = 9000
    assert (read_heights(write("lake.png", png(pixels))).values[:9] == 9000).all()
    pixels[:9] = 0
    assert np.isnan(read_heights(write("border.png", png(pixels))).values).sum() == 9 * 50


@pytest.mark.parametrize(
    ("scale", "keys", "size"),
    [
        ((2, 3), None, (2, 3)),
        ((10, 10), {1024: 1, 3076: 9002}, (3.048, 3.048)),
        ((0.5, 0.5), {1024: 2}, None),
        ((1 / 3600, 1 / 3600), {}, None),
    ],
)
def test_a_geotiff_gives_its_pixel_size_only_if_that_is_a_length(write, scale, keys, size):
    found = read_heights(write("a.tif", DEEP >> 6, extratags=geo_tags(scale, keys))).pixel_size
    assert found == (size and pytest.approx(size))


def test_a_geotiff_may_start_in_the_south_and_scale_its_numbers(write):
    scaling = '<Item name="SCALE" role="scale">0.1</Item><Item name="OFFSET" role="offset">-5</Item>'
    heights = read_heights(write("a.tif", DEEP, extratags=[*geo_tags((2, -2)), (42112, "s", 0, scaling)]))
    assert heights.meaning == "metres"
    assert np.allclose(heights.values, DEEP[::-1] * 0.1 - 5)


@pytest.mark.parametrize("names", ["Y", "R", "RGB", "RGBA", ["height"], ["View.Combined.R", "View.Depth.Z"]])
@pytest.mark.parametrize("kind", ["f2", "f4"])
def test_an_exr_gives_its_numbers(write, names, kind):
    metres = (HILLS * 90 - 30).astype(kind)
    channels = {name: np.ones_like(metres) if name[-1] in "AZ" else metres for name in names}
    assert np.array_equal(read_heights(write("a.exr", exr(channels))).values, metres)


def test_an_exr_of_several_layers_names_them(write):
    with pytest.raises(SporelingError, match=r"several layers.*'flow', 'height'"):
        read_heights(write("a.exr", exr(dict.fromkeys(["height", "flow"], HILLS.astype("f4")))))


def test_a_channel_is_found_or_asked_for(write):
    nothing, other = np.zeros_like(DEEP), DEEP[::-1]
    for pixels in ([nothing, DEEP, nothing], [nothing, nothing, nothing, DEEP]):
        heights = read_heights(write(f"{len(pixels)}.png", png(np.dstack(pixels))))
        assert np.array_equal(heights.values, DEEP) and not heights.warnings
    path = write("two.png", png(np.dstack([other, nothing, DEEP])))
    assert "Set channel" in read_heights(path).warnings[0]
    assert np.array_equal(read_heights(path, "blue").values, DEEP)
    with pytest.raises(SporelingError, match=r"no alpha channel. Set channel"):
        read_heights(path, "alpha")


@pytest.mark.parametrize(
    ("name", "kind", "top"),
    [
        ("a.r16", "<u2", 65535),
        ("a.r16", ">u2", 65535),
        ("a.RAW", ">u2", 3000),
        ("a.raw", "<u2", 300),
        ("a.raw", "u1", 255),
        ("a.raw", "<f4", 1),
        ("a.r32", "<f4", 900),
        ("a.r32", ">f4", 1),
    ],
)
@pytest.mark.parametrize("side", [64, 65])
def test_the_layout_of_a_square_raw_file_is_worked_out(write, name, kind, top, side):
    grid = (hills(side, side) * top).astype(kind)
    assert np.array_equal(read_heights(write(name, grid.tobytes())).values, grid)


@pytest.mark.parametrize(
    ("name", "grid", "layout", "advice"),
    [
        ("a.r16", DEEP, RawLayout(50), "Set raw_width"),
        ("a.r16", (hills(128, 32) * 65535).astype("u2"), RawLayout(32), "looks 32 wide"),
        ("a.r16", (hills(32, 128) * 65535).astype("u2"), RawLayout(128), "looks 128 wide"),
        (
            "a.raw",
            (hills(32, 64) * 65535).astype("u2"),
            RawLayout(64, "uint16"),
            "Set raw_type, and raw_width",
        ),
        ("a.raw", (hills(40, 40) * 900 - 400).astype(">i2"), RawLayout(0, "int16"), "Set raw_type"),
        ("a.r32", (hills(40, 40) * 2**24).astype("u4"), RawLayout(0, "uint32"), "Set raw_type"),
    ],
    ids=["oblong", "tall", "wide", "bytes make a square", "signed", "not floats"],
)
def test_an_ambiguous_raw_file_says_what_to_set(write, name, grid, layout, advice):
    path = write(name, grid.tobytes())
    with pytest.raises(SporelingError, match=advice):
        read_heights(path)
    assert np.array_equal(read_heights(path, layout=layout).values, grid)


@pytest.mark.parametrize("axis", [0, 1])
def test_a_plain_ramp_is_not_taken_for_another_shape(write, axis):
    ramp = (np.mgrid[:64, :64][axis] * 1040).astype("u2")
    assert np.array_equal(read_heights(write("a.r16", ramp.tobytes())).values, ramp)


def test_a_cut_out_hides_its_colour_and_a_splat_map_does_not(write):
    left = np.broadcast_to(np.arange(50) < 20, HILLS.shape).astype(np.uint8) * 255
    full, nothing = np.full_like(left, 255), np.zeros_like(left)
    for number, colour in enumerate(([full, full, full], [full, nothing, nothing])):
        assert np.array_equal(mask_of(write(f"{number}.png", png(np.dstack([*colour, left])))) > 0, left > 0)
    splat = write("splat.png", png(np.dstack([~left, nothing, nothing, left])))
    assert np.array_equal(mask_of(splat) > 0, left == 0)
    assert np.array_equal(mask_of(splat, "alpha"), left / 255)
    assert np.array_equal(mask_of(splat, "red", invert=True), left / 255)


def test_layers_that_overlap_could_be_either_so_it_asks_for_a_channel(write):
    y, x = np.mgrid[:8, :8]
    path = write("a.png", png(np.dstack([x < 4, x > 2, y < 2, y > 4]).astype(np.uint8) * 255))
    assert "set mask_channel" in read_mask(path).warnings[0]
    assert np.array_equal(mask_of(path, "green"), x > 2)


def test_a_map_of_noughts_and_ones_inverts(write):
    classes = (HILLS > 0.5).astype(np.uint8)
    assert np.array_equal(mask_of(write("a.tif", classes), invert=True), 1 - classes)


def test_a_small_file_that_claims_a_vast_image_is_refused_unread(write):
    vast = (30_000, 30_000)
    with tifffile.TiffFile(tiff := write("a.tif", DEEP), mode="r+") as file:
        file.pages[0].tags["ImageWidth"].overwrite(2**31)
    for path in (
        tiff,
        write("a.png", png(layered(DEEP, 1), size=vast)),
        write("b.png", png(layered(DEEP, 4), size=(8194, 8193))),
        write("a.exr", exr({"Y": HILLS.astype("f4")}, size=vast)),
    ):
        with pytest.raises(SporelingError, match="over the limit of 67,125,249 pixels"):
            read_heights(path)
    with pytest.raises(SporelingError, match="MB once decoded"):
        read_heights(write("b.exr", exr(dict.fromkeys("RGBAZ", HILLS.astype("f4")), size=(8193, 8193))))


def test_a_file_that_was_cut_short_is_refused(write):
    whole = write("whole.tif", DEEP, compression="zlib", tile=(16, 16)).read_bytes()
    files = {"a.tif": whole, "a.png": png(layered(DEEP, 3)), "a.exr": exr({"Y": HILLS.astype("f4")})}
    for name, data in files.items():
        with pytest.raises(SporelingError, match=name):
            read_heights(write(name, data[: len(data) * 3 // 4]))


def test_without_the_optional_libraries_it_reads_what_it_can_and_names_the_rest(write, monkeypatch):
    common = write("a.tif", DEEP, compression="lzw", extratags=geo_tags())
    rare = write("b.tif", HILLS, compression="lzw")
    stencil = write("c.tif", HILLS > 0.5, photometric="miniswhite")
    monkeypatch.setattr(optional, "find_spec", lambda _: None)
    monkeypatch.setitem(sys.modules, "imagecodecs", None)
    assert np.array_equal(read_heights(common).values, DEEP)
    assert read_heights(common).pixel_size == (2, 2)
    assert np.array_equal(mask_of(stencil), HILLS <= 0.5)
    with pytest.raises(SporelingError, match="pip install imagecodecs"):
        read_heights(rare)
    with pytest.raises(SporelingError, match="pip install OpenEXR"):
        read_heights(write("a.exr", exr({"Y": HILLS.astype("f4")})))
