#!/usr/bin/env python
"""The `niban` command, for a checkout."""

from recipes_site.cli import run

if __name__ == "__main__":
    run()
