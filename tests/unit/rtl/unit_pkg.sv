// What the testbenches of single units share.
package unit_pkg;
  localparam int LAST_CYCLE = 20000;
  localparam int ENOUGH = 20;  // Times that the stimulus must reach each case

  function automatic int below(int limit);
    return int'($urandom % limit);
  endfunction

  function automatic void require(logic holds, string unit, string rule);
    // verilator no_inline_task
    if (!holds) begin
      $display("FAIL %s: at time %0d, it is not true that %s", unit, $time, rule);
      $stop;
    end
  endfunction

  // `rarest` counts the case that the random stimulus reached least often.
  function automatic void finish(string unit, int rarest);
    require(rarest >= ENOUGH, unit, "the stimulus reaches every case");
    $display("ok %s", unit);
  endfunction

  function automatic int least(int a, int b, int c, int d = ENOUGH, int e = ENOUGH, int f = ENOUGH, int g = ENOUGH);
    int counts[7] = '{a, b, c, d, e, f, g};
    least = a;
    foreach (counts[n]) if (counts[n] < least) least = counts[n];
  endfunction
endpackage
