import sys

from gd_explorer.cli import main

sys.exit(main())
