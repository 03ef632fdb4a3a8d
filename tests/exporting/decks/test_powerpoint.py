"""PowerPoint decks, read back as their XML."""

import io
import subprocess
import zipfile
from pathlib import Path

import av
import numpy as np
import pytest
from lxml import etree
from outside import needs
from PIL import Image
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Inches

import gd_explorer as gd
from gd_explorer.exporting.formats.latex import NeedsDrawing
from gd_explorer.exporting.formats.maths_runs import runs_of

SAMPLE = Path(__file__).parents[2] / "lecture.toml"
TEMPLATES = pytest.mark.parametrize("template", ["classic", "dark", "odd"], indirect=True)


def exported(source=SAMPLE, **options):
    return Presentation(*gd.export(source, "deck.pptx", size="640x360", **options))


def plots_of(slide):
    return next(shape for shape in slide.shapes if shape.name == "Plots")


def test_the_notes_master_is_listed_where_keynote_looks():
    deck = exported()
    assert [etree.QName(part).localname for part in deck.element][:3] == [
        "sldMasterIdLst",
        "notesMasterIdLst",
        "sldIdLst",
    ]
    (key,) = deck.element.xpath("p:notesMasterIdLst/p:notesMasterId/@r:id")
    assert "notesMaster" in deck.part.related_part(key).partname


def test_the_fallback_has_a_palette_in_which_the_paper_is_exact():
    fallback = Image.open(io.BytesIO(plots_of(exported().slides[2]).image.blob))
    assert fallback.mode == "P"
    assert fallback.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("has_logo", [False, True])
def test_plots_outgrow_a_small_placeholder_but_keep_off_the_artwork(has_logo):
    template = Presentation()
    body = template.slide_master.placeholders[1]
    body.left, body.top, body.width, body.height = map(Inches, (1.5, 2, 7, 4))
    if has_logo:
        logo = template.slides.add_slide(template.slide_layouts[6]).shapes.add_shape(1, *map(Inches, (0.3, 3, 0.9, 1)))
        template.slide_master.element.cSld.spTree.insert(2, logo.element)
    template.save("small.pptx")
    (slide,) = exported(gd.Scene(), template="small.pptx").slides
    plots = plots_of(slide)
    assert plots.left + plots.width > Inches(9.2) and plots.height > Inches(4.5)
    assert (plots.left > Inches(1.2)) == has_logo


@TEMPLATES
def test_a_deck_on_a_template_has_its_view_properties(template):
    assert exported(gd.Scene(), template=template).part.part_related_by(RELATIONSHIP_TYPE.VIEW_PROPS).blob


@pytest.mark.parametrize("template", ["classic"], indirect=True)
def test_labels_stand_on_the_templates_paper(template):
    (slide,) = exported(gd.Scene(), template=template, panels="contour").slides
    (key,) = plots_of(slide).element.xpath(".//*[local-name()='svgBlip']/@r:embed")
    assert b'fill="#faf6ee" fill-opacity="0.8"' in slide.part.related_part(key).blob


@needs("rsvg-convert")
def test_plots_are_svg_and_their_fallback_is_the_same_picture():
    slide = Presentation(*gd.export(SAMPLE, "deck.pptx", size="720p")).slides[2]
    (key,) = plots_of(slide).element.xpath(".//*[local-name()='svgBlip']/@r:embed")
    vector = slide.part.related_part(key)
    assert vector.content_type == "image/svg+xml"
    drawn = subprocess.run(["rsvg-convert"], input=vector.blob, capture_output=True, check=True).stdout
    first, second = (Image.open(io.BytesIO(data)).convert("L") for data in (drawn, plots_of(slide).image.blob))
    assert first.size == second.size
    assert np.abs(np.subtract(first, second, dtype=float)).mean() < 3


@TEMPLATES
def test_a_template_gives_its_master_and_nothing_is_set_over_it(template):
    deck = exported(template=template)
    assert len(deck.slides) == 7
    with zipfile.ZipFile("deck.pptx") as archive, zipfile.ZipFile(template) as own:
        assert len(set(archive.namelist())) == len(archive.namelist())
        assert not any(b"Sample" in archive.read(name) for name in archive.namelist())
        assert archive.read("ppt/theme/theme1.xml") == own.read("ppt/theme/theme1.xml")
    for slide in deck.slides:
        assert not slide.element.xpath(
            ".//p:bg | .//a:latin | .//p:sp[.//p:ph]//a:srgbClr | .//p:sp[.//p:ph]//@sz[. > 0]"
        )
        assert not slide.shapes.title.element.xpath("p:spPr/* | .//a:rPr/@b")
        assert all(shape.text for shape in slide.placeholders)
        for shape in slide.shapes:
            assert 0 <= shape.left <= deck.slide_width - shape.width
            assert 0 <= shape.top <= deck.slide_height - shape.height
    for slide in list(deck.slides)[1:]:
        assert plots_of(slide).top >= slide.shapes.title.top + slide.shapes.title.height
    exported(template=template)  # an export is known as one, whoever saved the template


@TEMPLATES
def test_plots_suit_the_templates_background(template):
    pixels = np.array(Image.open(io.BytesIO(plots_of(exported(template=template).slides[1]).image.blob)))
    heading = pixels[:25].reshape(-1, 4)
    assert pixels[0, 0, 3] == 0
    assert (heading[heading[:, 3] > 200, :3].mean() > 128) == (template.stem != "classic")


@pytest.mark.parametrize("template", ["classic"], indirect=True)
def test_a_template_keeps_its_footer_and_is_never_replaced(template):
    slide = exported(template=template).slides[4]
    assert [shape.text for shape in slide.placeholders][-2:] == ["University of Somewhere", "5"]
    assert "What will the loss do?" in slide.placeholders[1].text
    with pytest.raises(gd.InputError, match="is the template"):
        exported(template="deck.pptx", force=True)


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "Cannot read"), (b"", "not a PowerPoint"), ("zip", "not a PowerPoint")]
)
def test_what_is_no_template_is_refused(content, cause):
    if content == "zip":
        with zipfile.ZipFile("t.potx", "w") as archive:
            archive.writestr("word/document.xml", "<w/>")
    elif content is not None:
        Path("t.potx").write_bytes(content)
    with pytest.raises(gd.InputError, match=cause) as refusal:
        exported(template="t.potx")
    assert refusal.value.key == "template" and not Path("deck.pptx").exists()


def test_next_plays_a_page_from_one_stop_to_the_next():
    slides = exported(movie=True, frames=4).slides
    assert len(slides) == 8
    played = [slide for slide in slides if slide.element.xpath("p:timing")]
    assert [slide.shapes.title.text for slide in played] == ["Small steps", "The edge"]
    slide = played[0]
    movie = next(shape for shape in slide.shapes if shape.name == "Movie")
    effect = ".//p:cTn[@nodeType='mainSeq']//p:cTn[@nodeType='clickEffect']//p:cmd[@cmd='playFrom(0.0)']"
    assert slide.element.xpath(f"{effect}//p:spTgt/@spid") == [str(movie.shape_id)]
    (key,) = movie.element.xpath(".//a:videoFile/@r:link")
    with av.open(io.BytesIO(slide.part.related_part(key).blob)) as film:
        frames = [frame.to_ndarray(format="gray").astype(float) for frame in film.decode(video=0)]
    end = np.array(Image.open(io.BytesIO(plots_of(slides[3]).image.blob)).convert("L"))
    assert np.abs(frames[-1] - end).mean() < np.abs(frames[0] - end).mean()


def test_simple_maths_stays_text_and_stacked_maths_is_drawn():
    Path("m.toml").write_text("[[pages]]\ntitle = 'Row $x^{(i)}$'\nline = 'So $\\frac{1}{2}$'")
    (slide,) = exported("m.toml").slides
    assert slide.shapes.title.text == "Row x(i)"
    assert len(slide.shapes.title.element.xpath(".//a:rPr[@baseline > 0]")) == 3
    assert "Formula" in [shape.name for shape in slide.shapes]
    names = [part.partname for part in slide.part.package.iter_parts()]
    assert sum(name.endswith(".svg") for name in set(names)) == 2


@pytest.mark.parametrize(
    ("latex", "text"), [(r"\theta_0 := -\alpha", "θ0 := −α"), (r"\hat{y} = w\,x+b", "ŷ = w x + b"), (r"\nabla L", "∇L")]
)
def test_runs_spell_the_maths(latex, text):
    assert " ".join("".join(run.text for run in runs_of(latex)).split()) == text


@pytest.mark.parametrize("latex", [r"\frac12", "x_i^2", "e^{x_i}", "x^", r"\sqrt{2}"])
def test_what_stacks_has_no_runs(latex):
    with pytest.raises(NeedsDrawing):
        runs_of(latex)


def test_a_4k_movie_keeps_its_length_within_the_level_that_windows_plays():
    gd.export(gd.Scene(), "a.mp4", size="4k", frames=5, seconds=0.1, hold=0, panels="loss")
    with av.open("a.mp4") as film:
        stream = film.streams.video[0]
        assert stream.codec_context.extradata[3] <= 51  # the level, in tenths
        assert float(stream.frames / stream.average_rate) == pytest.approx(0.1)
