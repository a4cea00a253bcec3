#!/usr/bin/env python
"""The `niban` command, for a checkout."""

import sys

from recipes_site.cli import main

if __name__ == "__main__":
    sys.exit(main())
