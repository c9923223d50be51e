import pytest

from workbench.errors import RefusalError
from workbench.evaluation.rating import REAL, measure_ratings, write_sheet

TOWER = ("白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼")
BEANS = ("红豆生南国", "春来发几枝", "愿君多采撷", "此物最相思")


@pytest.fixture
def sheet(tmp_path):
    write_sheet(tmp_path, "poems", [(REAL, TOWER), ("AtoS", BEANS), ("StoA", BEANS)])
    return tmp_path / "rating-poems-1.csv"


def fill(sheet, tower, beans):
    text = (
        sheet.read_text(encoding="utf-8-sig").replace("楼。,,,,", f"楼。,{tower}").replace("思。,,,,", f"思。,{beans}")
    )
    sheet.write_text(text, encoding="utf-8")
    return {row["system"]: row for row in measure_ratings(sheet.parent, [sheet])}


def test_a_sheet_is_blind_and_its_ratings_go_back_to_their_systems(sheet):
    assert "AtoS" not in sheet.read_text(encoding="utf-8")
    table = fill(sheet, "5,4,4,4", " 1 ,３,4.0,2")
    assert (table["AtoS"]["fluency"], table["StoA"]["average"], table["StoA"]["share_of_real"]) == (3, 2.5, 0.75)
    assert table[REAL]["ratings"] == 1


@pytest.mark.parametrize("delimiter", ";\t")
def test_a_sheet_reads_the_same_as_a_spreadsheet_saves_it(sheet, delimiter):
    table = fill(sheet, "5,4,4,4", "1,3,4,2")
    sheet.write_text("My ratings\n\n" + sheet.read_text(encoding="utf-8").replace(",", delimiter), encoding="utf-8")
    assert list(measure_ratings(sheet.parent, [sheet])) == list(table.values())


def test_unrated_poems_are_passed_over(sheet):
    assert fill(sheet, ",,,", "3,3,3,3").keys() == {"AtoS", "StoA"}


@pytest.mark.parametrize("marks", ["6,3,3,3", "3,,3,3", "3,3,3", "12,3,3,3", "好,3,3,3"])
def test_a_bad_rating_is_refused_by_its_row(sheet, marks):
    with pytest.raises(RefusalError, match=r"row [23]"):
        fill(sheet, "3,3,3,3", marks)


def test_a_filled_sheet_survives_another_run(sheet):
    before = fill(sheet, "5,5,5,5", "3,3,3,3")
    write_sheet(sheet.parent, "poems", [(REAL, TOWER), ("AtoS", ("山" * 5,) * 4)])
    assert {row["system"]: row for row in measure_ratings(sheet.parent, [sheet])} == before


def test_a_sheet_without_its_key_is_refused(sheet):
    sheet.with_suffix(".key").unlink()
    with pytest.raises(RefusalError, match="key"):
        fill(sheet, "3,3,3,3", "3,3,3,3")
