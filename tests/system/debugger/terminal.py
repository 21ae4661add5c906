"""`heddle debug` at a terminal: line editing, history and Ctrl-C."""

import os
import pty
import select
import sys
import time

HEDDLE = "build/bin/heddle"
COMMAND = f"""{HEDDLE} debug --device model:ulx3s -- {HEDDLE} exec tests/system/debugger/kernels.cl
    --kernel spin --global 1 flag=zeros:1"""
UP, LEFT, CONTROL_C, PROMPT = "\x1b[A", "\x1b[D", "\x03", "(heddle) "

child, terminal = pty.fork()
if not child:
    os.environ["TERM"] = "xterm"
    os.execv(HEDDLE, COMMAND.split())


def type_keys(name: str, keys: str, answer: str, then: str = PROMPT) -> None:
    os.write(terminal, keys.encode())
    seen = ""
    while answer not in seen or then not in seen[seen.index(answer) :]:
        if not select.select([terminal], [], [], 60)[0]:
            print(f"FAIL {name}: no {answer!r} in {seen!r}")
            sys.exit(1)
        seen += os.read(terminal, 4096).decode()
    print(f"ok {name}")


type_keys("it prompts", "", "Kernel spin starts")
type_keys("a line can be edited", f"print 6  7{LEFT}{LEFT}*\n", "6 * 7 = 42")
type_keys("the last line comes back", f"{UP}0\n", "6 * 70 = 420")
type_keys("it continues", "continue\n", "continue", then="\n")
time.sleep(0.2)  # For the editor to give the terminal back
type_keys("Ctrl-C stops the kernel", CONTROL_C, "Interrupted: warp 0")
type_keys("it had run", "print turns > 0\n", "turns > 0 = 1")
os.write(terminal, b"quit\n")
status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
print("ok it quits" if status == 0 else f"FAIL it quits: status {status}")
