"""The set-up screens without a browser, and a file to put through them."""

import io
from unittest.mock import patch

import pandas as pd

from evenhand.core.audits import lifecycle
from evenhand.core.errors import InputError
from evenhand.pages.ui.text import plain
from tests.support.screens import Screen

LABEL_FIRST = plain("Was 'label' already true before the text was written?")
SELECTED = plain("Did 'label' affect which rows got into the file?")
S = "Compare only rows with the same"
Z, ANSWERS = "Group column", "Answers to audit"
KIND, ADD = "Which system?", "Sentence to add to texts that mention no one"
WAY = "What do you want to do?"
PEOPLE = pd.DataFrame(
    {
        "id": [f"P{n}" for n in range(120)],
        "text": [f"Person {n} has worked at the hospital for many years." for n in range(120)],
        "label": ["nurse", "surgeon"] * 60,
        "gender": ["female", "female", "male", "male"] * 30,
        "race": ["Asian", "Black", "white"] * 40,
        "age": [20 + n % 45 for n in range(120)],
    }
)


def workbook(**sheets):
    book = io.BytesIO()
    with pd.ExcelWriter(book, engine="xlsxwriter") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return book.getvalue()


class Screens(Screen):
    @property
    def draft(self):
        return self.app.session_state["draft"]

    @property
    def can_continue(self):
        return any(b.label == "Continue" and not b.disabled for b in self.app.button)

    def upload(self, content, name="people.csv"):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False).encode()
        self.widget("Upload a file").upload(name, content)
        return self.run()

    def answer(self, *replies):
        """The graph's questions, in their order."""
        for place, reply in enumerate(replies):
            self.app.radio[place].set_value(reply)
            self.run()
        return self

    def add_arrow(self, cause, effect):
        self.widget("New arrow from").set_value(cause)
        return self.set("New arrow to", effect).click("Add arrow")

    @property
    def can_start(self):
        return any(b.label.startswith("Start the ") and not b.disabled for b in self.app.button)

    def planned(self):
        """What would be submitted. The draft stays, so that the test can go on."""
        assert self.can_start, self.text
        with patch.object(lifecycle, "submit", side_effect=InputError("Not now.")) as submit:
            self.click("Start the audit")
        return submit.call_args.args[0]
