"""The wheel's commands. Each becomes the real program, with the wheel's stand-ins for what the
machine lacks. This is no part of the package, whose import would change the environment."""

import os
import signal
import sys

PREFIX = os.path.join(os.path.dirname(os.path.abspath(__file__)), "heddle")


def _append(variable: str, folder: str) -> None:
    os.environ[variable] = ":".join(filter(None, [os.environ.get(variable), folder]))


def _has_opencl_loader() -> bool:
    import ctypes

    try:
        return bool(ctypes.CDLL("libOpenCL.so.1"))
    except OSError:
        return False


def _become(program: str) -> None:
    # Python ignores these, and that would pass on to users' programs.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(f"{PREFIX}/bin/{program}", [program, *sys.argv[1:]])


def heddle() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else ""
    if command in ("run", "debug", "dap", "sweep") and not _has_opencl_loader():
        _append("LD_LIBRARY_PATH", f"{PREFIX}/lib/heddle/opencl")
    if command in ("lab", "area", "vscode"):
        _append("PATH", f"{PREFIX}/lib/heddle/tools")
    if command == "debug" and os.path.isdir(f"{PREFIX}/lib/heddle/terminfo"):
        _append("TERMINFO_DIRS", f"{PREFIX}/lib/heddle/terminfo")
    _become("heddle")


def heddle_cc() -> None:
    _become("heddle-cc")
