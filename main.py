"""Runs Tuiqiao from a checkout: `uv run main.py`."""

from workbench.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
