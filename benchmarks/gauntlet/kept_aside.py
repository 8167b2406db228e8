"""Kinds of text and of bias that nobody develops on. Whoever changes Evenhand does not read on.

They measure whether a change works beyond the cases that it was made for. All is model-written.
"""
