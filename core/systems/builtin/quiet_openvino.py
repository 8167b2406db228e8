"""OpenVINO without its model converter, which reports each import to an analytics service."""

import sys

_CONVERTER = "openvino.tools.ovc"

if _CONVERTER not in sys.modules:
    sys.modules[_CONVERTER] = None  # type: ignore[assignment]  # makes its import fail
try:
    import openvino as ov
    import openvino.opset13 as op
finally:
    if sys.modules[_CONVERTER] is None:
        del sys.modules[_CONVERTER]

__all__ = ["op", "ov"]
