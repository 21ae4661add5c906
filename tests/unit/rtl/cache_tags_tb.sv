// heddle_cache_tags against a cache kept as plain lists of lines, with random lookups and probes.
module cache_tags_tb
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
  import unit_pkg::*;
(
    input logic clk_i,
    input int   cycle_i
);
  localparam int CLEAR_START = 8, FIRST_LOOKUP = CLEAR_START + SETS + 8;
  // A lookup that comes within this many cycles of a change to its set is turned away.
  localparam int SETTLE_CYCLES = 3;

  typedef struct packed {
    logic  lookup, probe, reads, writes, covers;
    warp_t warp;
    line_t line;
  } request_t;

  typedef struct packed {
    logic     hit, miss, clean, evicts, claims, lists;
    refill_t  refill;
  } answer_t;

  request_t x3, x4;
  answer_t x4_answer, x5_answer, x6_answer;
  logic hit, miss, clean, evicts, claims, lists, clear;
  set_way_t set_way;
  refill_t refill;

  assign clear = cycle_i >= CLEAR_START && cycle_i < CLEAR_START + SETS;

  heddle_cache_tags tags (
      .clk_i,
      .reads_i(x3.reads),
      .writes_i(x3.writes),
      .covers_i(x3.covers),
      .warp_i(x3.warp),
      .line_i(x3.line),
      .valid_i(x4.lookup),
      .hit_o(hit),
      .set_way_o(set_way),
      .miss_o(miss),
      .refill_o(refill),
      .claims_o(claims),
      .lists_o(lists),
      .clear_i(clear),
      .probe_i(x3.probe),
      .sweep_set_i(clear ? set_t'(cycle_i) : set_of(x3.line)),
      .clean_o(clean),
      .evicts_o(evicts)
  );

  // ---- What it must do ----

  line_t lines[SETS][WAYS];
  bit dirty[SETS][WAYS], partial[SETS][WAYS], listed[SETS];
  int owner[SETS][WAYS];  // The warp that missed and has not come back, or -1
  int fills[SETS], changed[SETS];
  int hits, evictions, refusals, retries, write_backs, cleans, refetches;

  function automatic answer_t answer(request_t request);
    set_t s = set_of(request.line);
    int way = -1, oldest = fills[s] % WAYS;
    answer_t a = '0;
    if (!request.lookup && !request.probe) return a;
    if (cycle_i - changed[s] <= SETTLE_CYCLES) begin
      retries++;
      return a;
    end

    for (int w = WAYS - 1; w >= 0; w--)
      if (request.probe ? dirty[s][w] : w < fills[s] && lines[s][w] == request.line) way = w;

    if (request.probe) begin
      {a.evicts, a.refill.evict} = {2{way >= 0}};
      if (way < 0) cleans++;
      else begin
        a.refill.old_line = lines[s][way];
        dirty[s][way] = 0;
        write_backs++;
      end
      listed[s] = 0;
      for (int w = 0; w < WAYS; w++) listed[s] |= dirty[s][w];
      a.clean = !listed[s];
      changed[s] = cycle_i;
    end else if (way >= 0 ? owner[s][way] >= 0 && owner[s][way] != int'(request.warp) :
                 fills[s] >= WAYS && owner[s][oldest] >= 0) begin
      a.miss = 1;
      refusals++;
    end else if (way >= 0 && !(partial[s][way] && request.reads)) begin
      a.hit = 1;
      a.claims = owner[s][way] >= 0 && partial[s][way];
      a.lists = request.writes && !listed[s];
      if (owner[s][way] >= 0 || (request.writes && !dirty[s][way])) changed[s] = cycle_i;
      if (a.claims && request.covers) partial[s][way] = 0;
      owner[s][way] = -1;
      dirty[s][way] |= request.writes;
      listed[s] |= request.writes;
      hits++;
    end else begin
      if (way >= 0) refetches++;
      else begin
        way = oldest;
        fills[s]++;
      end
      {a.miss, a.refill.fill, a.refill.evict} = {1'b1, request.reads, dirty[s][way]};
      {a.refill.old_line, a.refill.new_line} = {lines[s][way], request.line};
      if (dirty[s][way]) evictions++;
      lines[s][way] = request.line;
      {dirty[s][way], partial[s][way]} = {1'b0, !request.reads};
      owner[s][way] = int'(request.warp);
      changed[s] = cycle_i;
    end
    a.refill.set_way = '{index: s, way: way_t'(way)};
    return a;
  endfunction

  // A few warps fight over a few more lines than two sets hold.
  line_t wanted[3 * WAYS];

  initial
    foreach (wanted[n])
      do wanted[n] = line_t'($urandom); while (set_of(wanted[n]) != set_t'(n % 2 * (SETS - 1)));

  always @(posedge clk_i) begin
    automatic int kind = cycle_i < FIRST_LOOKUP ? 0 : below(16), access = below(5);
    x3 <= '{
        lookup: kind > 3, probe: kind == 3, reads: access > 1, writes: access < 3, covers: below(2) == 0,
        warp: warp_t'(below(3)), line: wanted[below($size(wanted))]
    };
    x4 <= x3;
    {x4_answer, x5_answer, x6_answer} <= {answer(x3), x4_answer, x5_answer};

    if (cycle_i >= FIRST_LOOKUP) begin
      require(hit == x5_answer.hit, "cache_tags", "a line hits if it is there and not another warp's");
      require(!hit || set_way == x5_answer.refill.set_way, "cache_tags", "a hit names its set and way");
      require(miss == x6_answer.miss, "cache_tags", "any other settled lookup misses");
      require({clean, evicts} == {x6_answer.clean, x6_answer.evicts}, "cache_tags", "a probe finds dirty lines");
      require(claims == x6_answer.claims, "cache_tags", "the first store claims an unfetched line");
      require(lists == x6_answer.lists, "cache_tags", "a set is listed once");
      require(refill.fill == x6_answer.refill.fill, "cache_tags", "a miss fills the oldest way unless reserved");
      require((refill.evict && (miss || evicts)) == x6_answer.refill.evict, "cache_tags",
              "just the dirty lines are written back");
      require(!(refill.fill || evicts) || refill.set_way == x6_answer.refill.set_way, "cache_tags",
              "a refill names its set and way");
      require(!refill.fill || refill.new_line == x6_answer.refill.new_line, "cache_tags", "the right line comes");
      require(!x6_answer.refill.evict || refill.old_line == x6_answer.refill.old_line, "cache_tags", "the right line goes");
    end
    if (cycle_i == LAST_CYCLE) finish("cache_tags", least(hits, evictions, refusals, retries, write_backs, cleans, refetches));
  end
endmodule
