"""The real screens without a browser, their widgets found by label as a user finds them."""

import html
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

import app  # noqa: F401  (loaded from the checkout now, or it would be through a link that goes)
from evenhand.core.report.render.html import DECISION_SCRIPT
from tests.support.audits import ROOT


class Screen:
    def __init__(self, name=None, state=None, user=None, **parameters):
        self.state = dict(state or {})  # set before every run: AppTest cannot click tabs or cells
        self._entry = TemporaryDirectory()
        folder = Path(self._entry.name)
        (folder / "pages").symlink_to(ROOT / "pages")
        (folder / "entry.py").write_text("from app import main\nmain()\n")
        self.app = AppTest.from_file(folder / "entry.py", default_timeout=120)
        if user:
            self.app.user = {"is_logged_in": True, **user}
        self.run()
        if name:
            self.open(name, **parameters)

    @property
    def markup(self):
        shown = (block.value for block in self.app.html if "<style>" not in block.value)
        return " ".join(block for block in shown if DECISION_SCRIPT.read_text("utf-8") not in block)

    @property
    def text(self):
        return html.unescape(re.sub("<[^>]+>", " ", self.markup))

    @property
    def figures(self):
        return [json.loads(chart.proto.spec) for chart in self.app.get("plotly_chart")]

    def run(self):
        for key, value in self.state.items():
            self.app.session_state[key] = value
        for box in self.app.selectbox:  # AppTest cannot send an option that the user typed
            if box.proto.accept_new_options and box.value not in (None, *box.options):
                box.options.append(box.value)
        with (
            # As under `st.App`. AppTest alone would run a page without app.py's checks.
            patch.object(PagesManager, "is_pages_directory_enabled", False),
            # It would read every installed package's metadata, for components that no screen has.
            patch.object(BidiComponentManager, "discover_and_register_components"),
        ):
            assert not self.app.run().exception
        return self

    def open(self, name, **parameters):
        self.app.switch_page(f"pages/{name}.py").query_params.update(parameters)
        return self.run()

    def widget(self, label):
        (widget,) = (w for w in self.app if getattr(w, "label", None) == label and w.type != "tab")
        return widget

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget(label).click()
        return self.run()
