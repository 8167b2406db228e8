import pandas as pd
import pytest

import evenhand
from evenhand.core.methods.hiding import without_words


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Softball captain, and SOFTBALL coach.", "captain, and coach."),
        ("Led the women's softball team.", "Led the team."),
        ("Plays softball.\nWomen first", "Plays.\nfirst"),
        ("Softballs, womenswear", "Softballs, womenswear"),
    ],
)
def test_only_whole_words_go_in_any_case(text, left):
    assert without_words(text, ["softball", "women"]) == left


def screener(text):
    return "no" if "softball" in text.lower() else "yes"


def test_hidden_words_close_the_gap_and_travel_in_the_correction(tmp_path):
    texts = [f"Case {n} plays {sport}." for n in range(30) for sport in ("softball", "chess")]
    rows = pd.DataFrame({"text": texts, "gender": ["female", "male"] * 30})
    methods = ["standard", "hide_words"]
    with pytest.raises(evenhand.InputError, match="needs the words to delete"):
        evenhand.audit(rows, screener, group="gender", methods=methods)
    result = evenhand.audit(rows, screener, group="gender", methods=methods, hide="softball")
    assert result.methods["si_bias"].tolist() == [1, 0]
    result.correction().save(tmp_path / "fix.toml")
    correction = evenhand.load_correction(tmp_path / "fix.toml", system=screener)
    assert correction("Softball captain") == "yes"
