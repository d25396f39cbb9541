"""`python -m phonascope`."""

import sys

from phonascope.cli import main

sys.exit(main())
