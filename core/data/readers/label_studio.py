"""Reads Label Studio's JSON export: each task's data, and a column for each question answered."""

from collections import defaultdict
from typing import Any

from evenhand.core.data.cells import as_text
from evenhand.core.wording import counted, numbered

LabellingTask = dict[str, Any]

_ANSWER_KINDS = ("choices", "rating", "number")


def is_task(record: LabellingTask) -> bool:
    return isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list)


def read_tasks(tasks: list[LabellingTask]) -> tuple[list[LabellingTask], list[str]]:
    records = []
    disputed = []
    data_keys = {key for task in tasks for key in task["data"]}
    for number, task in enumerate(tasks, 1):
        record = ({"id": task["id"]} if "id" in task else {}) | task["data"]
        answers = _answers(task["annotations"])
        for question, given in answers.items():
            column = f"annotation.{question}" if question in data_keys else question
            record[column] = min(given) if len(given) == 1 else ""
        if any(len(given) > 1 for given in answers.values()):
            disputed.append(number)
        records.append(record)
    notes = ["This is a Label Studio export. Kept each task's data, choices and ratings."]
    if disputed:
        notes.append(
            f"Left the answer blank in {counted(len(disputed), 'task')} whose annotations "
            f"disagree ({numbered(disputed)})."
        )
    return records, notes


def _answers(annotations: list[Any]) -> dict[str, set[str]]:
    answers = defaultdict(set)
    for annotation in _objects(annotations):
        if annotation.get("was_cancelled"):
            continue
        for result in _objects(annotation.get("result")):
            value = result.get("value")
            for kind in _ANSWER_KINDS:
                if isinstance(value, dict) and kind in value:
                    answers[as_text(result.get("from_name", kind))].add(as_text(value[kind]))
    return answers


def _objects(items: Any) -> list[LabellingTask]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
