"""The clustering engine: matrices in, clusters out."""
