"""Starts Sporeling from a checkout: the same as the `sporeling` command."""

from editor.launch import main

if __name__ == "__main__":
    main()
