import pytest

from evenhand.core.errors import InputError, RunError
from evenhand.core.spec import OutputSpec
from evenhand.pages.ui import wording


def test_a_key_becomes_its_label_and_a_users_words_stay():
    way_out = InputError("or use this.", key="swap.groups")
    error = InputError("'swap.add' is no group", key="swap.compare", others=[way_out])
    assert str(error) == "swap.compare: 'swap.add' is no group; swap.groups: or use this."
    assert wording.of_error(error) == (
        "“Groups to compare”: 'swap.add' is no group; “My own word lists”: or use this."
    )


def test_a_section_that_is_checked_alone_is_labelled():
    with pytest.raises(InputError) as refusal:
        OutputSpec.parse({"labels": ["yes", "yes"]})
    assert wording.of_error(refusal.value) == "“Possible answers”: 'yes' is listed twice"


def test_a_stored_pause_is_labelled_only_if_it_opens_with_a_key():
    paused = str(RunError("name it.", key="output.positive"))
    assert wording.of_pause(paused) == "“Positive class”: name it."
    assert (
        wording.of_pause("The server said: output.positive") == "The server said: output.positive"
    )
