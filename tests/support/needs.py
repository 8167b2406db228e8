import os

import pytest

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def require(needed, reason):
    """Skip on a developer's machine, but never in CI."""
    if not needed:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return needed


def require_on_hub(name):
    import huggingface_hub  # slow to load

    try:
        huggingface_hub.hf_hub_download(name, "config.json")
    except Exception:
        require(None, f"{name} cannot be downloaded")
