"""The chapter in which a text is compared with itself."""

from evenhand.core.report.html.moved_texts import moved_texts
from evenhand.core.report.html.story.parts import Chapter, Passage
from evenhand.core.report.results import Results
from evenhand.core.report.text.paired_sentences import STOPPED_EARLY, placebo_sentence


def same_text(results: Results) -> Chapter | None:
    paired, pairs = results.paired_lead, results.main_pairs
    if paired is None or pairs is None:
        return None
    passages = tuple(
        Passage(version.group.replace(" × ", ", "), version.text, version.answer)
        for moved in moved_texts(pairs, 1)
        for version in moved.versions
        if version.text
    )
    said = [
        None if pairs.source == "swap" else "That is more than chance explains.",
        "The case shown is the one that moved most, so it is not typical." if passages else None,
        "A model wrote its two versions." if passages and pairs.source == "rewrites" else None,
        placebo_sentence(pairs),
        STOPPED_EARLY if STOPPED_EARLY in paired.details else None,
    ]
    headline = paired.headline.replace(" × ", " and ")
    paragraph = " ".join(filter(None, said))
    return Chapter("The same text, another person", headline, (paragraph,), passages=passages)
