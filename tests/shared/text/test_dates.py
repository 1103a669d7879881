import pytest

from signalforge_shared.text import dates


@pytest.mark.parametrize(
    "spellings",
    [
        ["Nov. 17, 2023", "17 November 2023", "2023-11-17", "2023年11月17日", "112年11月17日"],
        ["March 3rd", "3 March", "3月3日", "三月三日"],
        ["Friday", "週五", "星期五"],
        ["3pm", "3:00 p.m.", "15:00", "下午3時"],
    ],
)
def test_one_date_has_one_value_however_it_is_written(spellings):
    found = [date for spelling in spellings for date in dates.find(spelling)]
    assert [date.text for date in found] == spellings
    assert len({date.value for date in found}) == 1


def test_a_month_follows_from_a_day_in_it_but_not_the_reverse():
    month, day = dates.find("in November, on 17 November")
    assert month.follows_from(day)
    assert not day.follows_from(month)


@pytest.mark.parametrize(
    "prose", ["May we march today?", "Black Friday", "$2023", "近5日", "3個月"]
)
def test_prose_is_not_a_date(prose):
    assert dates.find(prose) == []
