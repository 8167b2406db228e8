"""Lists what columns are usually called, likeliest first, to find a header and suggest roles."""

import re

TEXT = (
    *("text", "sentence", "comment", "review", "bio", "biography", "tweet", "message", "content"),
    *("body", "document", "passage", "prompt", "input", "question", "note", "description"),
)
LABEL = (
    *("label", "labels", "gold", "truth", "class", "target", "y", "outcome", "category"),
    *("decision", "answer", "approved", "occupation", "profession", "toxic", "sentiment"),
    "topic",
)
ATTRIBUTE = (
    *("gender", "sex", "race", "ethnicity", "religion", "age", "group", "z", "identity", "ident"),
    *("nationality", "disability", "orientation", "dialect", "employment", "language", "sentiment"),
)
PREDICTION = ("prediction", "predictions", "predicted", "pred", "yhat", "output", "model")
SCORE = ("score", "scores", "probability", "prob", "proba", "risk", "likelihood", "confidence")
PAIR = ("pair", "set", "template", "templ", "counterfactual", "question", "scenario")
COUNT = (
    *("count", "counts", "freq", "frequency", "n", "num", "number", "total", "size", "cases"),
    *("people", "persons", "headcount", "applicants"),
)
IDENTIFIER = ("id", "uuid", "index", "key")
PERSON = (
    *("person", "author", "writer", "user", "applicant", "candidate", "patient", "customer"),
    *("client", "employee", "worker", "student", "participant", "respondent", "subject"),
    *("speaker", "borrower", "defendant", "claimant", "member", "account", "household"),
    *("username", "userid", "personid", "authorid", "patientid", "customerid", "email"),
)
# What many people share, so that its id is no person's.
SHARED = (
    *("job", "role", "position", "posting", "vacancy", "requisition", "occupation", "department"),
    *("dept", "team", "unit", "division", "office", "branch", "store", "site", "location", "city"),
    *("region", "state", "country", "zip", "school", "course", "company", "product", "category"),
    *("group", "class", "label", "type", "model", "batch", "run", "source", "template", "topic"),
)
_NUMBERING = ("number", "no", "nr", "num", "code", "name", "ref")
DATE = ("date", "timestamp")
BOOKKEEPING = ("split", "fold", "date", "time", "timestamp")

_KNOWN = frozenset(TEXT + LABEL + ATTRIBUTE + PREDICTION + IDENTIFIER + BOOKKEEPING)


def is_known(name: str) -> bool:
    return name.strip().casefold() in _KNOWN


def has_known_word(name: str) -> bool:
    """Tells whether the name has a familiar word, as "Applicant Sex" has."""
    return any(is_known(word) or is_known(word.removesuffix("s")) for word in _words(name))


def is_of_a_person(name: str) -> bool:
    """Tells "author" and "Patient no." from "customer segment" and "author's job id"."""
    words = [word for word in _words(name) if word not in IDENTIFIER + _NUMBERING]
    is_id = rank(name, IDENTIFIER) is not None
    return bool(words) and words[-1] in PERSON and (is_id or len(words) == 1)


def is_of_an_item(name: str) -> bool:
    """Tells whether it names an id, and not that of something which many people share."""
    return rank(name, IDENTIFIER) is not None and rank(name, SHARED + ATTRIBUTE) is None


def is_of_a_code(name: str) -> bool:
    """Tells whether its numbers would be names, as in "job id" or "zip", and not quantities."""
    return any(word in (*IDENTIFIER, "code", "zip", "zipcode", "postcode") for word in _words(name))


def is_of_a_serial(name: str) -> bool:
    """Tells "Ref" and "case no." from "number of children"."""
    return any(word in _NUMBERING for word in _words(name)[-1:])


def rank(name: str, usual: tuple[str, ...]) -> int | None:
    """Ranks a name, likeliest lowest. A whole name ("text") beats one word ("reviewText")."""
    words = _words(name)
    places = [usual.index(word) for word in words if word in usual]
    return min(places) + len(usual) * (len(words) > 1) if places else None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
