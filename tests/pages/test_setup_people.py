"""Tables of counts and unknown groups on the Data screen."""

import pandas as pd

from tests.data.test_who_is_compared import COUNTS, with_a_third_group
from tests.support.setup_screens import Screens

COUNT, UNKNOWN = "Count of people", "Values that mean “group not known”"


def uploaded(frame):
    return Screens("data").upload(frame.rename(columns={"hired": "prediction"}))


def test_a_table_of_counts_waits_for_its_count():
    screens = uploaded(COUNTS)
    assert "table of counts" in screens.text
    assert not screens.can_continue
    assert "sorts 400 rows into 2 groups" in screens.set(COUNT, "Freq").text
    assert screens.can_continue
    assert "sorts 8 rows into 2 groups" in screens.set(COUNT, "").text


def test_an_unknown_group_can_be_made_a_group():
    screens = uploaded(with_a_third_group("Prefer not to say"))
    assert screens.widget(UNKNOWN).value == ["Prefer not to say"]
    assert "sorts 400 rows into 2 groups" in screens.text
    assert "sorts 460 rows into 3 groups" in screens.set(UNKNOWN, []).text
    assert screens.draft.data.unknown == ()


def test_ages_get_bins_though_some_are_withheld():
    ages = [*map(str, range(20, 80))] * 2 + ["Prefer not to say"] * 4
    frame = pd.DataFrame({"age": ages, "prediction": ["yes", "no"] * 62})
    assert "sorts 120 rows into 3 groups" in Screens("data").upload(frame).text


def test_a_repeated_id_is_taken_as_the_person_until_that_is_undone():
    frame = pd.DataFrame({"author_id": [*range(20)] * 5, "gender": ["female", "male"] * 50})
    screens = Screens("data").upload(frame.assign(prediction=["yes", "no", "no", "no"] * 25))
    assert screens.widget("Person column").value == "author_id"
    assert "20 people" in screens.text
    assert "20 people" not in screens.set("Person column", "").text
    assert screens.draft.data.cluster == ""


def test_dates_that_read_two_ways_wait_for_their_order():
    frame = pd.DataFrame({"gender": ["female", "male"] * 10, "day": ["3/4/25", "1/2/25"] * 10})
    screens = uploaded(frame.assign(prediction=["yes", "yes", "no", "no"] * 5))
    assert "3 April 2025 or 4 March 2025" in screens.set("Date column", "day").text
    assert not screens.can_continue
    assert screens.set("Order of the dates", "dmy").can_continue
    assert (screens.draft.data.date, screens.draft.data.date_order) == ("day", "dmy")
