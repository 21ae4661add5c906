# Takes the results of the integer benchmarks, and then each link's rates. A kernel's time with its
# transfers is its own, that of its launch, and that of its inputs and outputs at those rates.
def with_transfers($link):
  .ms + ($link.launch_us + .input_bytes / $link.write_mb_s + .output_bytes / $link.read_mb_s) / 1000;

def geometric_mean: map(log) | add / length | exp;

input.benchmarks as $benchmarks
| [inputs | . as $link
   | .integer_speedup //= ($benchmarks | map(.peer_ms / with_transfers($link)) | geometric_mean)]
