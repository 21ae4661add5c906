"""The example SoC, with a register that stops the core's clock.

An idle core of 16 lanes would make the simulation of the CPU's own runs many times as slow.
"""

import sys

from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRStorage
from migen import ClockSignal, Signal
from soc import make_soc, write


def main() -> None:
    soc = make_soc()
    soc.gate = LiteXModule()
    soc.gate.closed = CSRStorage()
    # The register changes while the clock is high, so this has no stray edge.
    clock = Signal()
    soc.comb += clock.eq(ClockSignal() | soc.gate.closed.storage)
    next(item for item in soc.heddle.core.items if item.name == "clk_i").expr = clock
    write(soc, sys.argv[1])


if __name__ == "__main__":
    main()
