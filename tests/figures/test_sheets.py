import re

import pytest

from workbench.corpus.classics import classics
from workbench.figures.scene import Overlays
from workbench.figures.sheets import lesson_sheet, marked_scene, marked_sheets
from workbench.prosody.checker import check
from workbench.teaching.marking import mark_all

CLIMBING = next(verse.lines for verse in classics() if verse.title == "登高")


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


@pytest.mark.parametrize("vertical", [False, True])
def test_a_lesson_is_one_page_unless_the_notes_run_on(qapp, vertical):
    overlays = Overlays(pinyin=True, template=True, links=True)
    short, long = (
        lesson_sheet(check(CLIMBING), "<b>$x$", notes, overlays, vertical=vertical) for notes in ("杜甫", "注" * 5000)
    )
    assert (pages(short), b"/FontFile2" in short) == (1, True)
    assert pages(long) > 2


@pytest.mark.parametrize("vertical", [False, True])
def test_a_marked_page_holds_three_lushi(qapp, vertical):
    marks = mark_all("\n\n".join(["《登高》杜甫\n" + "，".join(CLIMBING)] * 9), "pingshui")
    assert pages(marked_sheets(marks, vertical=vertical)) <= 3


def test_marking_draws_only_the_links_that_need_remark():
    scene = marked_scene(check(("人事有代谢", "往来成古今", "水落鱼梁浅", "天寒梦泽深")))
    assert sorted(link.kind for link in scene.links) == ["nian", "rescue", "rescue"]
