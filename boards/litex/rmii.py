"""Usage: rmii.py FILE.v. Writes LiteEth's RMII PHY, fixed at 100 Mbit/s, as a Verilog module.

Its pins' side has plain registers, so a board adds those of its pads.
"""

import sys
from pathlib import Path

from liteeth.phy.rmii import LiteEthPHYRMIIRX, LiteEthPHYRMIITX
from migen import ClockDomain, Module, Record
from plain_verilog import write_module


def main() -> None:
    top = Module()
    top.clock_domains.cd_sys = domain = ClockDomain("sys")
    pads = Record([("crs_dv", 1), ("rx_data", 2), ("tx_en", 1), ("tx_data", 2)])
    top.submodules.rx = rx = LiteEthPHYRMIIRX(pads, domain.clk)
    top.submodules.tx = tx = LiteEthPHYRMIITX(pads, domain.clk)
    top.comb += [rx.speed.eq(1), tx.speed.eq(1), rx.source.ready.eq(1)]

    ports = {
        "clk_i": domain.clk,
        "rst_i": domain.rst,
        "crs_dv_i": pads.crs_dv,
        "rxd_i": pads.rx_data,
        "tx_valid_i": tx.sink.valid,
        "tx_data_i": tx.sink.data,
        "tx_en_o": pads.tx_en,
        "txd_o": pads.tx_data,
        "tx_ready_o": tx.sink.ready,
        "rx_valid_o": rx.source.valid,
        "rx_last_o": rx.source.last,
        "rx_data_o": rx.source.data,
    }
    write_module(Path(sys.argv[1]), top, ports)


if __name__ == "__main__":
    main()
