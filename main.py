"""Starts Sporeling from a checkout: the same as the `sporeling` command."""

import os

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as plants.cli does, but in time for numpy's copy too
    try:
        from editor.launch import main
    except KeyboardInterrupt:
        raise SystemExit("Aborted!") from None
    main()
