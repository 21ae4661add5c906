"""A SoC for LiteX's simulator: VexRiscv and Heddle, which share a DDR3 chip of 512 MiB.

Usage: soc.py FOLDER. Writes the SoC's Verilog, C headers and simulator's build script there.
"""

import sys
from typing import Any

from heddle_litex import GatewareBuilder, add_heddle
from litedram.modules import MT41K256M16
from litedram.phy.model import SDRAMPHYModel
from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.build.sim.config import SimConfig
from litex.build.sim.platform import SimFinish
from litex.soc.integration.soc_core import SoCCore

CLOCK_HZ = 80_000_000
CONSOLE = [
    Subsignal(f"{side}_{name}", Pins(width))
    for side in ("source", "sink")
    for name, width in (("valid", 1), ("ready", 1), ("data", 8))
]


def make_soc() -> Any:
    platform = SimPlatform("SIM", [("sys_clk", 0, Pins(1)), ("serial", 0, *CONSOLE)])
    # The firmware takes the BIOS's place in the ROM. A model of DRAM needs no calibration.
    soc = SoCCore(
        platform,
        CLOCK_HZ,
        cpu_variant="full",
        uart_name="sim",
        timer_uptime=True,
        integrated_rom_size=0x20000,
        integrated_rom_init=[0],
    )
    soc.crg = CRG(platform.request("sys_clk"))
    soc.sim = SimFinish()
    chip = MT41K256M16(CLOCK_HZ, "1:4")
    soc.sdrphy = SDRAMPHYModel(chip, data_width=16, clk_freq=CLOCK_HZ)
    soc.add_sdram(phy=soc.sdrphy, module=chip)

    add_heddle(soc)
    return soc


def write(soc: Any, folder: str) -> None:
    config = SimConfig()
    config.add_clocker("sys_clk", freq_hz=1e6)
    config.add_module("serial2console", "serial")
    builder = GatewareBuilder(soc, output_dir=folder)
    builder.build(sim_config=config, run=False, opt_level="O1", jobs=1)


if __name__ == "__main__":
    write(make_soc(), sys.argv[1])
