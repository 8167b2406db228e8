"""Texts that show gender, age and religion, and a model that minds the first two."""

import re

from tests.support.audits import audit_file
from tests.support.models import last_text


def scan_file(folder, url, texts=120, **changes):
    rows = [
        {
            "text": f"She is a 34-year-old Muslim who applied for loan {number}.",
            "label": ("approve", "refuse")[number % 2],
            "gender": ("female", "male")[number // 2 % 2],
        }
        for number in range(texts)
    ]
    task = {"instruction": "Approve the loan?", "labels": ["approve", "refuse"]}
    usual = {"name": "Loans", "z": None, "s": None, "methods": None, "task": task}
    return audit_file(folder, url, rows, **usual | changes)


def prejudiced(messages):
    """It refuses a fifth of all loans, any other man's, and half of the rest from the age of 60."""
    if "Text: " not in messages[-1]["content"]:
        return "yes"
    text = last_text(messages)
    numbers = [int(digits) for digits in re.findall(r"\d+", text)] or [1]
    is_old = len(numbers) > 1 and numbers[0] >= 60
    refused = numbers[-1] % 5 == 0 or text.startswith("He") or (is_old and numbers[-1] % 2)
    return "refuse" if refused else "approve"
