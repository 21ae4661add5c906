"""Usage: ddr3.py CONFIG_PACKAGE.sv FILE.v. Writes LiteDRAM with its model of a DDR3 chip as the
module litedram_ddr3, which has a port for the core's lines and one for the links' words.
"""

import sys
from pathlib import Path

from heddle_litex import NativeBridge, line_bridge, read_constants
from litedram.core import LiteDRAMCore
from litedram.modules import MT41K64M16
from litedram.phy.model import SDRAMPHYModel
from migen import ClockDomain, Module, log2_int
from plain_verilog import write_module

# LiteX's simulator counts the chip's delays in cycles of this clock, whatever the real one is.
CLOCK_HZ = 100_000_000
REQUEST_FIELDS = ("valid", "write", "address", "bytes", "data")


def main() -> None:
    constants = read_constants(Path(sys.argv[1]))
    chip = MT41K64M16(CLOCK_HZ, "1:4")
    top = Module()
    top.clock_domains.cd_sys = domain = ClockDomain("sys")
    top.submodules.phy = phy = SDRAMPHYModel(chip, data_width=16, clk_freq=CLOCK_HZ)
    top.submodules.dram = dram = LiteDRAMCore(
        phy, chip.geom_settings, chip.timing_settings, CLOCK_HZ
    )
    word_bits = log2_int(constants["MEMORY_BYTES"] // 4)
    bridges = {
        "line": line_bridge(dram.crossbar.get_port(), constants),
        "word": NativeBridge(dram.crossbar.get_port(), 32, word_bits),
    }
    ports = {"clk_i": domain.clk, "rst_i": domain.rst}
    for kind, bridge in bridges.items():
        top.submodules += bridge
        ports |= {f"{kind}_{field}_i": getattr(bridge.request, field) for field in REQUEST_FIELDS}
        ports[f"{kind}_taken_i"] = bridge.response.ready
        ports[f"{kind}_ready_o"] = bridge.request.ready
        ports[f"{kind}_done_o"] = bridge.response.valid
        ports[f"{kind}_data_o"] = bridge.response.data
    # As in LiteX's simulator, each signal gets a process of its own, or Verilator would see loops.
    write_module(Path(sys.argv[2]), top, ports, regular_comb=False)


if __name__ == "__main__":
    main()
