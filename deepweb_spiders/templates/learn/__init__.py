"""Learning a template from a few pages and their values.

`spots` finds where each value stands. `patterns` and `paths` propose rules that would reach those
spots, each with a cost that says how likely it is to fail on another page. `ranking` tries the
frequent ones on the examples and keeps the best.
"""
