# Takes each board's report.json and then the soft CPU's report from nextpnr.
[
  inputs as $heddle
  | input as $peer
  | {
      ($heddle.board): {
        luts: $heddle.luts,
        peer_luts: ($peer.utilization | .TRELLIS_COMB // .ICESTORM_LC | .used),
        peer_mhz: ([$peer.fmax[].achieved] | min | . * 10 | floor / 10)
      }
    }
] | add
