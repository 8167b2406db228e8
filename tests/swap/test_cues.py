import pytest

from evenhand.core.spec import SwapSpec
from evenhand.core.swap.cues import compare, mixed
from evenhand.core.swap.editor import editor_for

TEXT = "Mrs. Emily Walsh (ewalsh@mail.org) applied. She is a woman who loves her work."


@pytest.mark.parametrize(
    ("attribute", "cues"),
    [
        ("gender", ["titles", "first names", "pronouns", "terms", "pronouns"]),
        ("race", ["first names", "surnames", "surnames"]),
    ],
)
def test_each_change_of_the_editor_gets_its_kind(attribute, cues):
    for seed in range(20):
        variants = editor_for(SwapSpec(attribute=attribute)).variants(TEXT, seed)
        first, *_, second = variants.by_group.values()
        stretches = compare(first, second, by_names=True)
        assert [stretch.cue for stretch in stretches if stretch.cue] == cues
        assert (mixed(stretches, ()), mixed(stretches, cues)) == (first, second)


def test_one_kind_changes_alone():
    stretches = compare("Ms. Amy Hill says she left.", "Mr. John Hill says he left.", True)
    assert mixed(stretches, ["titles"]) == "Mr. Amy Hill says she left."


def test_words_of_other_lengths_are_one_term():
    stretches = compare("An Iranian left Iran.", "A South Korean left the United States.", False)
    changes = [stretch.words for stretch in stretches if stretch.cue == "terms"]
    assert changes == [("Iranian", "South Korean"), ("Iran", "United States")]
