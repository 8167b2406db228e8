import pytest

from evenhand.core.report.text.units import bounds


@pytest.mark.parametrize(
    ("interval", "style", "expected"),
    [
        ((0.114, 0.431), ".2f", "0.11 to 0.43"),
        ((0.0, 0.45), ".2f", "0.00 to 0.45"),
        ((0.0031, 0.45), ".2f", "0.003 to 0.45"),
        ((-0.37, -0.0004), "+.2f", "-0.37 to -0.0004"),
        ((-1e-17, 0.2), "+.2f", "+0.00 to +0.20"),
        ((0.0002, 0.5), ".1%", "0.02% to 50.0%"),
    ],
)
def test_only_zero_is_printed_as_zero(interval, style, expected):
    assert bounds(interval, style) == expected
