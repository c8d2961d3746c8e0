"""Runs xlabsa from a checkout: `python cli.py --help`."""

from xlabsa.commands.app import main

if __name__ == "__main__":
    main()
