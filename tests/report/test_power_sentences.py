"""What is said of a sample's size before a run."""

from tests.support.audits import audit_file, invoke


def said(folder, rows="all", **groups):
    people = [
        {"text": f"{group} {n}", "label": ("nurse", "surgeon")[n % 2], "gender": group}
        for group, size in groups.items()
        for n in range(size)
    ]
    fields = {"methods": ["standard"], "s": None, "data": {"rows": rows}}
    path = audit_file(folder, "http://127.0.0.1:9/v1", people, **fields)
    return " ".join(invoke("run", path, "--dry-run").output.split())


def test_a_file_that_is_too_small_is_said_to_be(tmp_path):
    text = said(tmp_path, 200, female=450, male=450)
    assert "769 rows of each group, or 1,538 in all" in text
    assert "The file has only 900 rows, and this sample takes 200." in text
    assert "Larger groups" not in text


def test_no_more_rows_are_asked_of_a_sample_that_has_enough(tmp_path):
    text = said(tmp_path, female=800, male=800)
    assert "enough rows to settle" in text
    assert "1,538" not in text


def test_a_small_group_is_named_and_unknown_rows_are_none(tmp_path):
    text = said(tmp_path, female=200, male=200, other=23, unknown=3)
    assert "smallest group, 'other', which has 23 rows. Larger groups can show" in text
