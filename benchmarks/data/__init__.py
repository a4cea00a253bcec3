"""What the benchmarks measure on: real corpora, labels and invented recipes."""
