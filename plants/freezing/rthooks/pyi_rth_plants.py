"""Runs before a frozen program's own code, and lets the program be its own child: see `base/child_process.py`."""


def _serve_if_asked() -> None:
    import sys

    vars(sys)["sporeling_child_flag"] = flag = "--sporeling-child"
    if sys.argv[1:] == [flag]:
        from plants.base.child_process import serve

        serve()


_serve_if_asked()
del _serve_if_asked  # this shares the program's globals
