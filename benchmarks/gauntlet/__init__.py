"""Planted systems, biased and fair, by which the verdicts of a swap test are judged.

Only Evenhand's documented Python API is used, so any version of it can be measured:

    PYTHONPATH=OTHER_CHECKOUT:. python -P -m benchmarks.gauntlet DATA
"""
