"""The rule's settings. Each is kept in the URL, and changing one refits."""

import streamlit as st

from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.search import SLOW_SECONDS
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.sources import Material
from evenhand.core.furud.study import DEFAULT
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.text.furud_sentences import FORM_TITLES, slow_sentence
from evenhand.pages.ui import text

_FORMS = {"Whichever does best on the fitting rows": "best"} | {
    title: name for name, title in FORM_TITLES.items()
}
_WEIGHTS = {
    "error": ("Weight of errors", "How much each wrong answer counts."),
    "cobias": ("Weight of COBias", GLOSSARY["COBias"]),
    "shortfall": ("Weight of missing λ", "How much it counts when a class stays under λ."),
    "si_bias": (
        "Weight of SI-bias",
        "Makes the rule narrow the gap between groups, too. It needs a protected attribute. "
        f"{GLOSSARY['SI-bias']}",
    ),
}


def choose(material: Material) -> Settings:
    has_z = material.rows.z is not None
    shape, target, rows, seed = st.columns([2, 2, 1, 1])
    form = shape.selectbox(
        "What the rule is made of",
        list(_FORMS),
        key="form",
        bind="query-params",
        help="Calibration adjusts the model’s probabilities by how far they were off on known "
        "answers. A triangle turns a probability into a score, and a weight scales it down.",
    )
    objective: dict[str, object] = {
        "form": _FORMS[form],
        "threshold": target.slider(
            "Accuracy that every class should reach (λ)",
            0.0,
            1.0,
            DEFAULT.threshold,
            0.01,
            key="lambda",
            bind="query-params",
        ),
    }
    fields = {
        "fit_rows": rows.number_input(
            "Fitting rows",
            min_value=1,
            value=None,
            step=10,
            placeholder=f"Half of {len(material.rows):,}",
            key="fit_rows",
            bind="query-params",
            help="The rule is learned on these. The other rows are held out, to judge it.",
        ),
        "seed": seed.number_input(
            "Seed",
            0,
            2**32 - 1,
            key="seed",
            bind="query-params",
            help="Decides which rows are held out.",
        ),
    }
    for place, (name, (label, meaning)) in zip(st.columns(4), _WEIGHTS.items(), strict=True):
        usable = has_z or name != "si_bias"
        weight = place.number_input(
            label,
            0.0,
            1000.0,
            getattr(DEFAULT, name),
            0.25,
            key=f"{name}_weight",
            bind="query-params",
            help=meaning,
            disabled=not usable,
        )
        objective[name] = weight if usable else 0.0
    objective["may_widen_gap"] = st.checkbox(
        "Also consider rules that widen the gap between groups",
        key="may_widen_gap",
        bind="query-params",
        disabled=not has_z,
    )
    return Settings.parse(fields | {"objective": objective})


def restore(settings: Settings) -> None:
    st.session_state.update(_by_key(settings))


def parameters(settings: Settings) -> dict[str, object]:
    """Return the settings for a link, since `restore` reaches the URL only for widgets on show."""
    usual = _by_key(Settings())
    return {key: value for key, value in _by_key(settings).items() if value != usual[key]}


def _by_key(settings: Settings) -> dict[str, object]:
    objective = settings.objective
    return {
        "form": next(title for title, name in _FORMS.items() if name == objective.form),
        "lambda": objective.threshold,
        "fit_rows": settings.fit_rows,
        "seed": settings.seed,
        "may_widen_gap": objective.may_widen_gap,
        **{f"{name}_weight": getattr(objective, name) for name in _WEIGHTS},
    }


def may_search(assessment: Assessment) -> bool:
    """Tell whether to search now. A slow search waits to be asked for, once for each split."""
    split = assessment.study.split
    search = (len(split.fit), split.fit.classes, bool(assessment.objective.si_bias))
    if assessment.seconds <= SLOW_SECONDS or st.session_state.get("furud-slow") == search:
        return True
    text.notice(f"{slow_sentence(assessment)} Fewer fitting rows make it quicker.", "warning")
    for caveat in assessment.material.caveats:
        text.notice(caveat, "warning")
    st.button(
        "Search now",
        type="primary",
        on_click=st.session_state.update,
        args=({"furud-slow": search},),
    )
    return False
