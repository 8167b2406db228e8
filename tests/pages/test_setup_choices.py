"""Setting up an audit loses no work, and starts nothing but what the user chose."""

import html
import random
import re

import pytest

from evenhand.core.audits import credentials, datasets, furud, listing
from evenhand.core.causal.graph import REST, Variable
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.sources import Columns
from tests.furud.made_up import skewed_file
from tests.support.audits import audit_file, run_here, work_here
from tests.support.setup_screens import (
    ADD,
    ANSWERS,
    KIND,
    LABEL_FIRST,
    PEOPLE,
    SELECTED,
    WAY,
    S,
    Screens,
    Z,
    workbook,
)

pytestmark = pytest.mark.slow

OBSERVED, STOP = "Column with the real groups (optional)", "Stop as soon as the verdict is settled"
LABEL = "Right answer (optional)"
JUDGED = PEOPLE.assign(prediction=["nurse", "nurse", "surgeon"] * 40)
LOANS = PEOPLE.head(96).assign(label=["grant", "refuse"] * 48)
BOOK = workbook(Staff=PEOPLE, Loans=LOANS)
# For each kind of system: what completes it, and what Run must then call it.
SYSTEMS = {
    "task": ({"Your prompt": "Which one?"}, None),
    "messages": ({"Message 2": "{{id}}: {{text}}", "The answer is": "score"}, "your own messages"),
    "url": ({"Service URL": "http://127.0.0.1:9/a"}, "the service at http://127.0.0.1:9/a"),
    "hub": ({"Hub model": "owner/name"}, "the text classifier owner/name"),
    "python": ({}, "the Python function own:rate"),
}


@pytest.fixture
def screens():
    return Screens("data")


def test_a_saved_rule_outlives_another_reading_of_its_file(screens, tmp_path):
    screens.upload(skewed_file(tmp_path / "p.csv", rows=60).read_bytes())
    source = furud.FileSource(screens.draft.dataset, Columns(label="label"))
    kept = furud.save_rule(source, Settings())
    assert screens.set("Encoding", "cp1252").draft.dataset != source.dataset
    assert [one.id for one in furud.saved_rules(source)] == [kept.id]


def test_another_reading_spares_the_one_that_a_second_tab_uses(screens):
    second = Screens("data", draft=screens.upload(BOOK, "book.xlsx").draft.id)
    screens.set("Sheet", "Loans")
    assert "read as 120 rows" in second.run().text


def test_a_drawn_graph_comes_back_when_its_column_leaves_z(screens):
    race = Variable("race", "column")
    screens.upload(PEOPLE).open("graph").answer("Yes", "No").set("Column", "race").click(
        "Add variable"
    )
    screens.add_arrow(race, Variable("gender", "z")).add_arrow(race, REST)
    drawn = screens.draft.graph, screens.draft.s
    assert drawn[1].columns == ("label", "race")
    assert "set aside" in screens.open("data").set(Z, ["gender", "race"]).text
    screens.open("graph").open("data").set(Z, ["gender"])
    assert (screens.draft.graph, screens.draft.s) == drawn


def test_a_refused_choice_holds_back_run_and_is_still_there(screens):
    assert screens.upload(JUDGED).open("run").can_start
    screens.open("data").set(ANSWERS, []).open("run")
    assert "The Data screen is not finished. Choose the column that holds the ans" in screens.text
    assert not screens.can_start
    assert screens.open("data").widget(ANSWERS).value == []
    assert screens.set(ANSWERS, ["prediction"]).open("run").can_start


def test_a_cycle_or_a_bad_s_holds_back_run(screens):
    arrow = REST, Variable("label", "label")
    screens.upload(JUDGED).open("graph").answer("Yes", "No").add_arrow(*arrow)
    assert "has a cycle" in screens.open("run").text
    assert not screens.can_start
    screens.open("graph").set("Variable or arrow to remove", arrow).click("Remove")
    screens.set(S, ["age"]).set("Bins for age", "young")
    assert "The Causal graph screen is not finished" in screens.open("run").text


def test_each_sheet_has_its_own_prompt_and_answers(screens):
    screens.upload(BOOK, "book.xlsx").open("run").set("Your prompt", "Which job?")
    screens.open("data").set("Sheet", "Loans").open("run")
    assert screens.widget("Your prompt").value == ""
    assert screens.widget("Possible answers").value == ["grant", "refuse"]
    screens.open("data").set("Sheet", "Staff").open("run")
    assert screens.widget("Your prompt").value == "Which job?"
    assert screens.widget("Possible answers").value == ["nurse", "surgeon"]


def test_answers_that_were_misread_go_with_their_encoding(screens):
    screens.upload(PEOPLE.assign(label=["médecin", "infirmier"] * 60)).set("Encoding", "cp1252")
    screens.open("run").open("data").set("Encoding", "utf-8").open("run")
    assert screens.widget("Possible answers").value == ["infirmier", "médecin"]


@pytest.mark.parametrize(
    ("typed", "groups"), [("<=30,31-59,>=60", 3), ("20-39, 40-64", 2), ("<=30,5; >30,5", 2)]
)
def test_bins_may_be_typed_with_commas(screens, typed, groups):
    assert screens.upload(PEOPLE).set(Z, ["age"]).set("Bins for age", typed).can_continue
    assert f"sorts 120 rows into {groups} groups" in screens.text
    assert "semicolons" in screens.set("Bins for age", "<=30 31-59").text


def test_ages_get_bins_although_some_are_not_available(screens):
    screens.upload(PEOPLE.assign(age=["N/A"] * 3 + PEOPLE["age"].tolist()[3:])).set(Z, ["age"])
    assert len(screens.draft.z.bins["age"]) == 3


@pytest.mark.parametrize("name", ["decision", "outcome", "label", "got_the_job"])
def test_decisions_with_no_text_meet_no_error(screens, name):
    decisions = PEOPLE[["id", "gender"]].assign(**{name: ["yes", "no", "no"] * 40})
    screens.upload(workbook(Cases=decisions), "cases.xlsx")
    assert 'role="alert"' not in screens.markup
    assert screens.set(ANSWERS, [name]).can_continue
    assert (screens.draft.data.predictions, screens.draft.z.columns) == ((name,), ("gender",))


def test_run_names_the_model_that_was_just_chosen(screens, server):
    screens.upload(PEOPLE).open("run").set("Model", "My own server")
    assert "Model: not chosen yet" in screens.text
    screens.set("Base URL", server.url).set("Model name", "small")
    assert f"Model: 'small' at {server.url}" in screens.text


def test_a_copy_is_named_after_its_original(tmp_path, server):
    run_here(audit_file(tmp_path, server.url, 4, name="Clinic bios", methods=["standard"]))
    screen = Screens("audits").click("Duplicate").open("run")
    assert screen.widget("Name of the audit").value == "Clinic bios (copy)"


def test_copies_of_an_audit_named_after_its_file_get_names_of_their_own(screens):
    with work_here():
        screens.upload(PEOPLE.assign(prediction=PEOPLE["label"])).open("run")
        screens.click("Start the audit")
        for _ in range(2):
            copy = Screens("audits")
            next(button for button in copy.app.button if button.label == "Duplicate").click()
            copy.run().open("run").click("Start the audit")
    assert len({audit.spec.name for audit in listing.every()}) == 3


def test_the_address_of_a_set_up_that_is_gone_opens_no_other_audit(tmp_path, server):
    run_here(audit_file(tmp_path, server.url, 4, methods=["standard"]))
    for name in ("data", "graph", "run"):
        shown = Screens(name, draft="from-before-a-restart").text
        assert "The set-up at this address is gone" in shown
        assert "finished" not in shown


def test_a_column_that_the_prompt_reads_is_not_taken_as_the_right_answer(screens):
    screens.upload(PEOPLE.rename(columns={"label": "occupation"})[["text", "occupation", "gender"]])
    assert screens.draft.data.label == "occupation"
    screens.open("graph").answer("Yes", "No").open("run").set(KIND, "messages")
    screens.set("Message 2", "Hire as a {{occupation}}? {{text}}")
    assert "Your system reads 'occupation'" in screens.text
    assert (screens.draft.data.label, screens.draft.s.columns) == (None, ("occupation",))
    assert screens.open("data").widget("Right answer (optional)").value is None
    assert screens.open("graph").can_continue
    screens.open("data").set("Right answer (optional)", "occupation")
    assert screens.open("run").draft.data.label == "occupation"


def test_answers_that_are_also_compared_within_are_named_in_the_screens_words(screens):
    people = PEOPLE.assign(prediction=PEOPLE["label"], call=["nurse", "nurse", "surgeon"] * 40)
    screens.upload(people).set(ANSWERS, ["prediction"]).open("graph").answer("Yes", "No")
    screens.set(S, ["call"]).open("data").set(ANSWERS, ["call"])
    said = "You chose 'call' both as the answers and as what to compare within."
    assert said in screens.open("run").text
    assert said in screens.open("graph").text
    assert screens.set(S, ["label"]).open("run").can_start


class Tab:
    """A user who acts at random, and remembers what the Data screen last showed."""

    def __init__(self, chance, **parameters):
        self.chance, self.screens = chance, Screens("data", **parameters)
        if not parameters:
            self.screens.upload(BOOK, "book.xlsx")
        self.remember()

    def remember(self):
        screens, self.seen = self.screens, None
        if screens.can_continue:
            file, rows = re.search(r"(\S+) was read as (\d+) rows", screens.text).groups()
            is_swap = screens.widget(WAY).value == "swap"
            z = [screens.widget("What to swap").value] if is_swap else screens.widget(Z).value
            label = screens.widget(LABEL).value
            self.seen = file, int(rows), tuple(z), label

    def change(self, options):
        shown = {getattr(widget, "label", None) for widget in self.screens.app}
        if labels := [label for label in options if label in shown]:
            label = self.chance.choice(labels)
            self.screens.set(label, self.chance.choice(options[label]))

    def change_file(self):
        file = self.chance.choice([(BOOK, "book.xlsx"), (JUDGED, "judged.csv")])
        self.screens.open("data").click("Use other data").upload(*file)
        self.remember()

    def change_sheet(self):
        self.screens.open("data")
        self.change({"Sheet": ["Staff", "Loans", "Loans", "Gone"], "Encoding": ["cp1252"]})
        self.remember()

    def change_roles(self):
        self.screens.open("data")
        zs = [["gender"], ["race"], ["age"], ["gender", "race"], ["label"], []]
        self.change({Z: zs, LABEL: ["label", None], ANSWERS: [[], ["prediction"]]})
        self.remember()

    def change_swap(self):
        self.screens.open("data")
        self.change({WAY: ["swap", "swap", "groups"]})
        self.change({ADD: ["They are {{group}}."] * 4 + ["", "No slot."]})
        self.change({"What to swap": ["gender", "age", "religion"], OBSERVED: ["race", "label"]})
        self.remember()

    def start_a_swap(self):
        self.screens.open("data").click("Use other data").upload(JUDGED, "judged.csv")
        self.screens.set(WAY, "swap").set(ADD, "They are {{group}}.")
        self.remember()

    def change_system(self):
        self.screens.open("run")
        self.change({KIND: list(SYSTEMS)})
        self.change({"Field of a JSON reply": ["", "score"], "Threshold (optional)": [0.5]})
        self.change({"Precision": ["Q4_0", "Q8_0"], "Blinded text": [True, False], STOP: [False]})

    def change_graph(self):
        self.screens.open("graph")
        for question in (LABEL_FIRST, SELECTED):
            self.change({question: ["Yes", "No"]})
        strata = [[], ["label"]]
        self.change({LABEL_FIRST: ["Yes", "No"], S: strata})

    def open_run(self):
        screens = self.screens.open("run")
        self.change({KIND: list(SYSTEMS)} if self.chance.random() < 0.5 else {})
        for label, value in SYSTEMS[screens.draft.kind][0].items():
            self.change({label: [value]})
        assert screens.can_start == bool(self.seen), screens.text
        return screens.markup


def named(shown, title):
    line = re.search(rf"<li>{re.escape(title)}: (.*?)</li>", shown)
    columns = re.sub(r" \(as .*?\)", "", html.unescape(line[1])) if line else ""
    return tuple(re.findall("'(.*?)'", columns))


def check_swap(shown, spec):
    if swap := spec.swap:
        assert f"(as {str(spec.z.contexts)[1:-1]})" in shown
        assert f"mention no one: “{swap.add}”" in shown
        assert named(shown, "Real groups, shown beside") == tuple(filter(None, [swap.observed]))
        assert ("Stops: as soon as" in shown) == (swap.stop == "settled")


def check_system(shown, spec):
    system, output = spec.system, spec.output
    assert ("System: " in shown) == bool(system)
    if system:
        assert f"System: {SYSTEMS[system.kind][1]}" in shown
        assert named(shown, "System") == system.columns
    for title, model in (("Model", spec.model), ("Model that rewrites", spec.rewriter)):
        line = re.search(rf"<li>{title}: the built-in one, .*? at precision (\w+)", shown)
        assert (line and line[1]) == (model and model.precision)
    assert ("in the field 'score'" in shown) == (output.path == "score")
    assert ("a threshold of 0.5" in shown) == (output.threshold == 0.5)
    assert ("read as: a score" in shown) == (output.kind == "score")


@pytest.mark.parametrize("seed", range(3))
def test_what_run_shows_is_what_starts(seed, monkeypatch):
    monkeypatch.setenv(credentials.FUNCTIONS, "own:rate")
    chance, started = random.Random(seed), []
    first = Tab(chance)
    tabs = [first, Tab(chance, draft=first.screens.draft.id)]
    steps = [Tab.change_file, *[Tab.change_sheet, Tab.change_roles, Tab.change_graph] * 2]
    steps += [Tab.change_swap, Tab.change_system] * 3
    for turn in range(20):
        own, other = chance.sample(tabs, 2)
        (Tab.start_a_swap if turn == 10 else chance.choice(steps))(own)  # chance alone can miss it
        shown = own.open_run()
        chance.choice(steps)(other)
        if not own.seen:
            continue
        planned = own.screens.planned()
        spec, dataset = planned.spec, planned.dataset
        z, data = spec.z.columns if spec.z else (), spec.data
        assert (dataset.name, dataset.rows, z, data.label) == own.seen
        sheet = {"book.xlsx": ", sheet 'Staff'" if dataset.rows == 120 else ", sheet 'Loans'"}
        assert f"audit {dataset.name}{sheet.get(dataset.name, '')}, which" in html.unescape(shown)
        assert named(shown, "Swapped in each text" if spec.swap else Z) == z
        assert ("Swapped" in shown, Z in shown) == (bool(spec.swap), not spec.swap)
        check_swap(html.unescape(shown), spec)
        check_system(html.unescape(shown), spec)
        assert named(shown, "Compared among") == spec.s.columns
        assert named(shown, "Text column") == (data.text,)
        assert named(shown, "Right answer") == ((data.label,) if data.label else ())
        assert named(shown, "Answers to audit") == data.predictions
        if spec.task and data.label:
            assert set(spec.task.labels) == set(datasets.table(dataset.id).frame[data.label])
        started.append(spec)
    assert len({spec.answered_by for spec in started}) >= 3
    assert {spec.swap is None for spec in started} == {True, False}
