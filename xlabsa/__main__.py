"""Runs the command line as `python -m xlabsa`."""

from xlabsa.commands.app import main

if __name__ == "__main__":
    main()
