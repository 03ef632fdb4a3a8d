"""Pictures as people save them."""

import io

import pytest
from PIL import Image

from gd_explorer.base.errors import InputError
from gd_explorer.plotting.image_file import read_image


@pytest.mark.parametrize(
    ("name", "kind", "mime"),
    [("a.png", "PNG", "png"), ("a.JPG", "JPEG", "jpeg"), ("a.bmp", "BMP", "png"), ("misnamed.png", "JPEG", "jpeg")],
)
def test_any_picture_comes_as_png_or_jpeg(qapp, tmp_path, name, kind, mime):
    Image.new("RGB", (30, 20), "red").save(tmp_path / name, kind)
    image = read_image(tmp_path / name)
    handed_on = Image.open(io.BytesIO(image.data))
    assert (image.mime, handed_on.format.lower(), handed_on.size) == (f"image/{mime}", mime, (30, 20))


def test_a_telephones_photograph_is_turned_upright(qapp, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # a quarter turn
    Image.new("RGB", (30, 20)).save(tmp_path / "a.jpg", exif=exif)
    image = read_image(tmp_path / "a.jpg")
    assert image.size.toTuple() == Image.open(io.BytesIO(image.data)).size == (20, 30)


def test_a_drawing_stays_one(qapp, tmp_path):
    (tmp_path / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 10"/>')
    image = read_image(tmp_path / "a.svg")
    assert (image.mime, image.size.toTuple()) == ("image/svg+xml", (40, 10))


@pytest.mark.parametrize("name", ["gone.png", "words.png", "words.svg", "."])
def test_what_is_no_picture_is_refused_by_name(qapp, tmp_path, name):
    for each in ("words.png", "words.svg"):
        (tmp_path / each).write_text("hello")
    with pytest.raises(InputError) as caught:
        read_image(tmp_path / name)
    assert caught.value.path == tmp_path / name
