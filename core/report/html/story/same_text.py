"""The chapter in which a text is compared with itself."""

from evenhand.core.report.html.moved_texts import moved_texts
from evenhand.core.report.html.story.parts import Chapter, Passage
from evenhand.core.report.results import Results
from evenhand.core.report.text.versions import headline, placebo_sentence


def same_text(results: Results) -> Chapter | None:
    if (pairs := results.findings.main_tests) is None or not pairs.texts:
        return None
    passages = tuple(
        Passage(version.group, version.text, version.answer)
        for moved in moved_texts(pairs, 1)
        for version in moved.versions
        if version.text
    )
    if not passages:
        return None
    said = [
        "The case shown is the one that moved most, so it is not typical.",
        "A model wrote its two versions." if pairs.source == "rewrites" else None,
        placebo_sentence(pairs),
    ]
    return Chapter(
        "The same text, another person",
        headline(pairs, results.names.z),
        (" ".join(filter(None, said)),),
        passages=passages,
    )
