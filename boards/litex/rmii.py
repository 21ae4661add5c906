"""Usage: rmii.py FILE.v. Writes LiteEth's RMII PHY, fixed at 100 Mbit/s, as the module liteeth_rmii.

Its pins' side has plain registers, so a board adds those of its pads.
"""

import sys
from pathlib import Path

from liteeth.phy.rmii import LiteEthPHYRMIIRX, LiteEthPHYRMIITX
from litex.build.generic_platform import GenericPlatform
from litex.gen.fhdl.verilog import convert
from migen import ClockDomain, Module, Record, Signal

WAIVERS = "".join(f"// verilator lint_off {rule}\n" for rule in ("COMBDLY", "UNUSED", "WIDTH"))


def main() -> None:
    top = Module()
    top.clock_domains.cd_sys = domain = ClockDomain("sys")
    pads = Record([("crs_dv", 1), ("rx_data", 2), ("tx_en", 1), ("tx_data", 2)])
    top.submodules.rx = rx = LiteEthPHYRMIIRX(pads, domain.clk)
    top.submodules.tx = tx = LiteEthPHYRMIITX(pads, domain.clk)
    top.comb += [rx.speed.eq(1), tx.speed.eq(1), rx.source.ready.eq(1)]

    inputs = {
        "clk_i": domain.clk,
        "rst_i": domain.rst,
        "crs_dv_i": pads.crs_dv,
        "rxd_i": pads.rx_data,
        "tx_valid_i": tx.sink.valid,
        "tx_data_i": tx.sink.data,
    }
    outputs = {
        "tx_en_o": pads.tx_en,
        "txd_o": pads.tx_data,
        "tx_ready_o": tx.sink.ready,
        "rx_valid_o": rx.source.valid,
        "rx_last_o": rx.source.last,
        "rx_data_o": rx.source.data,
    }
    ports = set()
    for name, inner in (inputs | outputs).items():
        port = Signal(len(inner), name_override=name)
        top.comb += inner.eq(port) if name in inputs else port.eq(inner)
        ports.add(port)

    verilog = str(convert(top, ports, "liteeth_rmii", GenericPlatform("", [], name="rmii")))
    # Either all modules of a design have a time scale, or none.
    Path(sys.argv[1]).write_text(WAIVERS + verilog.replace("`timescale", "// `timescale"))


if __name__ == "__main__":
    main()
