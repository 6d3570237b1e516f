"""Small sites of our own, for the demo, the tests and the benchmarks."""
