"""Settings of lit for the tests of generated code. run.sh runs them."""

import os
from pathlib import Path

import lit.formats

config = globals()["config"]
root = Path(__file__).resolve().parents[4]

config.name = "heddle"
config.suffixes = [".ll", ".cl"]
config.test_format = lit.formats.ShTest()
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(root / "build/tests/unit/compiler/lit")
config.environment["PATH"] = os.pathsep.join(
    [str(root / "build/bin"), "/usr/lib/llvm-19/bin", config.environment["PATH"]]
)
# Labels, line tables and comments would stand between the instructions of CHECK-NEXT.
config.substitutions += [
    ("%cc", "heddle-cc --verify -S"),
    ("%plain", "sed -e '/^ *[.]source_line/d' -e 's/ *#.*//' -e '/^$/d'"),
    ("%root", str(root)),
]
