"""`heddle dap`, as an editor uses it. The client is dap-python, which checks each message's form."""

import json
import os
import select
import subprocess
import sys
import tempfile
import zipfile
from collections import deque
from pathlib import Path
from typing import Any

from dap import Client
from dap.handler import Handler

KERNELS = os.path.realpath("tests/system/debugger/kernels.cl")
HEDDLE = os.path.abspath("build/bin/heddle")
PROJECT = tempfile.TemporaryDirectory()
failed = False


class MendedHandler(Handler):  # type: ignore[misc]
    """dap-python 0.5 looks for a response's own fields in the body of those that have none."""

    def handle_response(self, response: Any) -> Any:
        response.body = response.body or response.model_dump()
        return super().handle_response(response)


def install_extension() -> Path:
    subprocess.run([HEDDLE, "vscode"], cwd=PROJECT.name, check=True, capture_output=True)
    with zipfile.ZipFile(f"{PROJECT.name}/.vscode/heddle.vsix") as package:
        package.extractall(PROJECT.name)
    folder = Path(PROJECT.name, "extension")
    manifest = json.loads((folder / "package.json").read_text())
    return folder / str(manifest["contributes"]["debuggers"][0]["program"])


ADAPTER = install_extension()


class Editor:
    def __init__(self, device: str, *arguments: str, **settings: bool) -> None:
        self.adapter = subprocess.Popen(
            ["/bin/sh", ADAPTER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.client = Client("heddle")
        self.client.handler = MendedHandler(self.client)
        self.messages: deque[Any] = deque()
        self.output = ""
        self.wait("InitializedEvent")
        words = ["exec", KERNELS, *arguments]
        self.client.send_request(
            "launch", {"program": HEDDLE, "args": words, "device": device, **settings}
        )

    def wait(self, kind: str) -> Any:
        assert self.adapter.stdin and self.adapter.stdout
        self.adapter.stdin.write(self.client.send())
        while True:
            while self.messages:
                message = self.messages.popleft()
                if type(message).__name__ == "OutputEvent":
                    self.output += message.output
                if type(message).__name__ == kind:
                    return message
            ready = select.select([self.adapter.stdout], [], [], 300)[0]
            data = self.adapter.stdout.read(65536) if ready else b""
            if not data:
                raise EOFError(f"no {kind} came, after: {self.output}")
            self.messages.extend(self.client.receive(data))

    def frames(self, thread: int) -> Any:
        self.client.stack_trace(thread)
        return self.wait("StackTraceResponse").stackFrames

    def open(self, reference: int) -> dict[str, Any]:
        self.client.variables(reference)
        return {each.name: each for each in self.wait("VariablesResponse").variables}

    def variables(self, frame: Any) -> dict[str, Any]:
        self.client.scopes(frame.id)
        return self.open(self.wait("ScopesResponse").scopes[0].variablesReference)

    def evaluate(self, text: str, frame: Any) -> Any:
        self.client.evaluate(text, frame.id)
        return self.wait("EvaluateResponse").result

    def close(self) -> int:
        assert self.adapter.stdin
        self.client.disconnect()
        self.adapter.stdin.write(self.client.send())
        return self.adapter.wait()


def expect(name: str, got: object, expected: object) -> None:
    global failed
    failed |= got != expected
    print(f"ok {name}" if got == expected else f"FAIL {name}: got {got}, expected {expected}")


def overrun(kind: str) -> None:
    editor = Editor(
        f"{kind}:tests/configs/tiny.ini",
        *"--kernel overrun --global 8 out=zeros:8 stride=1000".split(),
    )
    editor.client.configuration_done()
    stop = editor.wait("StoppedEvent")
    expect(
        f"{kind} stops at the fault", (stop.reason, stop.text[:13]), ("exception", "out of bounds")
    )
    frames = editor.frames(stop.threadId)
    expect(
        f"{kind} gives the calls",
        [(frame.name, frame.line, frame.source.path) for frame in frames],
        [("put", 7, KERNELS), ("spread", 12, KERNELS), ("overrun", 17, KERNELS)],
    )
    expect(f"{kind} gives the index", editor.variables(frames[0])["index"].value, "5000")
    expect(f"{kind} evaluates in a caller", editor.evaluate("slot / stride", frames[1]), "5")
    editor.client.continue_(stop.threadId)
    expect(f"{kind} reports the failure", editor.wait("ExitedEvent").exitCode, 3)
    expect(f"{kind} ends", editor.close(), 0)


def stepping() -> None:
    editor = Editor("model:ulx3s", *"--kernel types --global 8 out=range:8 scale=2".split())
    breakpoints = [{"line": 37, "condition": "id == 6"}]
    editor.client.send_request(
        "setBreakpoints", {"source": {"path": KERNELS}, "breakpoints": breakpoints}
    )
    editor.client.configuration_done()
    thread = editor.wait("StoppedEvent").threadId
    editor.client.threads()
    names = {each.id: each.name for each in editor.wait("ThreadsResponse").threads}
    expect("a thread is a work-item", names[thread], "work-item (6,0,0), group (0,0,0)")
    frame = editor.frames(thread)[0]
    particle = editor.open(editor.variables(frame)["p"].variablesReference)
    expect("a struct opens", particle["position"].value, "(6, 0.1, -2, 2)")
    expect("a command runs", "(7,0,0)  49" in editor.evaluate(":each id * id", frame), True)
    lines = []
    for move in (editor.client.step_in, editor.client.step_out, editor.client.next):
        move(thread)
        lines.append(editor.frames(editor.wait("StoppedEvent").threadId)[0].line)
    expect("steps follow the work-item", lines, [3, 37, 36])
    editor.client.send_request("setBreakpoints", {"source": {"path": KERNELS}, "breakpoints": []})
    editor.client.continue_(thread)
    editor.wait("TerminatedEvent")
    expect("the output comes", editor.output, "out = 49 52 57 64 73 84 97 112\n")
    editor.close()


def pausing() -> None:
    editor = Editor(
        "model:ulx3s", *"--kernel spin --global 1 flag=zeros:1".split(), stopOnEntry=True
    )
    editor.client.configuration_done()
    stop = editor.wait("StoppedEvent")
    editor.client.continue_(stop.threadId)
    editor.client.pause(stop.threadId)
    expect("a kernel pauses", (stop.reason, editor.wait("StoppedEvent").reason), ("entry", "pause"))
    editor.close()


def launch_file() -> None:
    file = Path(PROJECT.name, ".vscode/launch.json")
    kind = json.loads(file.read_text())["configurations"][0]["type"]
    expect("a launch configuration is written", kind, "heddle")
    file.write_text("mine")
    install_extension()
    expect("one's own stays", file.read_text(), "mine")


def moved() -> None:
    ADAPTER.with_name("path").write_text("/moved/bin\n")
    request = Client("heddle").send()
    ended = subprocess.run(["/bin/sh", ADAPTER], input=request, capture_output=True)
    header, body = ended.stdout.split(b"\r\n\r\n")
    reply = json.loads(body)
    expect("the refusal is whole", header.decode(), f"Content-Length: {len(body)}")
    expect("it names the cause", (reply["success"], "moved" in reply["message"]), (False, True))


launch_file()
overrun("model")
overrun("rtl")
stepping()
pausing()
moved()
sys.exit(failed)
