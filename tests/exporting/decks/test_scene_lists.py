"""Several scenes in one deck."""

from pathlib import Path

import pytest
from pptx import Presentation
from pypdf import PdfReader

import gd_explorer as gd

SLOW = gd.Scene(runs=(gd.Run(max_steps=7),))
FAST = gd.Scene(runs=(gd.Run(learning_rate=0.5, max_steps=9),))
ENTRIES = [SLOW, {"scene": FAST, "title": "Too fast", "notes": "Ask why.", "steps": [0, 3], "panels": "loss"}]


def test_each_scene_has_its_own_title_notes_and_options():
    gd.export(ENTRIES, "a.pptx", size="640x360")
    slides = Presentation("a.pptx").slides
    assert [slide.shapes.title.text for slide in slides] == ["Gradient descent: step 7", "Too fast", "Too fast"]
    notes = [slide.notes_slide.notes_text_frame.text for slide in slides]
    assert [text.startswith("Ask why.") for text in notes] == [False, True, True]
    assert "step 3 of" in notes[2]


def test_a_pdf_has_the_pages_that_each_scene_has_alone_and_then_the_notes():
    def texts(exported, **options):
        return [
            " ".join(page.extract_text().split()) for page in PdfReader(*gd.export(exported, "a.pdf", **options)).pages
        ]

    *slides, notes = texts(ENTRIES, caption=True, notes=True)
    assert slides == texts(SLOW, caption=True) + texts(
        FAST, caption=True, title="Too fast", steps=[0, 3], panels="loss"
    )
    assert "2–3 Too fast Ask why." in notes


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("a.toml", "Expected a Scene"),
        ({"title": "Words alone"}, "has no scene"),
        ({"scene": SLOW, "titel": "x"}, 'Did you mean "title"'),
        ({"scene": SLOW, "size": "4k"}, "whole deck"),
        ({"scene": SLOW, "notes": 3}, "must be text"),
        ({"scene": SLOW, "steps": 8}, "past the end"),
        ({"scene": SLOW, "movie": True}, ".pptx"),
        ({"scene": SLOW, "beamer": True}, "one scene"),
    ],
)
def test_a_bad_entry_is_named_by_its_place(entry, cause):
    with pytest.raises(gd.InputError, match=cause) as refusal:
        gd.export([SLOW, entry], "a.pdf")
    assert refusal.value.page == 2
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("entries", "name", "cause"), [([], "a.pdf", "from 1 to"), ([SLOW], "a.png", ".pdf, .pptx")])
def test_a_list_needs_scenes_and_a_deck(entries, name, cause):
    with pytest.raises(gd.InputError, match=cause):
        gd.export(entries, name)
