import os

import pytest

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def require(found, reason):
    """Skip on a developer's machine, but never in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found


def require_on_hub(name):
    import huggingface_hub  # slow to load

    try:
        huggingface_hub.hf_hub_download(name, "config.json")
    except Exception:
        require(None, f"{name} cannot be downloaded")
