"""Measurements beside peers.

`python -m benchmarks` times the whole product. `python -m benchmarks.NAME` studies one part.
"""
