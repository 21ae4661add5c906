// The data cache's directory. The cache writes back, and by default has four ways and replaces the
// oldest line. It takes a lookup in every cycle, and answers with a hit, a miss, or neither, which
// means that the warp replays.
//
// A miss takes a way at once and reserves it for the warp, which sleeps until the line is there.
// The reservation ends when that warp replays its access. So a line is used at least once before it
// can be replaced, and a refill never has to write the tags.
//
// A store that misses fetches nothing, so its line is partial unless the store covers it. A load or
// an atomic misses on a partial line: the stored bytes are written back, and the line is fetched.
module heddle_cache_tags
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic     clk_i,
    // X3
    input  logic     reads_i,   // A load or an atomic
    input  logic     writes_i,  // A store or an atomic
    input  logic     covers_i,  // The warp's last miss was a store to every byte of its line
    input  warp_t    warp_i,
    input  line_t    line_i,
    // X4
    input  logic     valid_i,
    // X5
    output logic     hit_o,
    output set_way_t set_way_o,
    // X6
    output logic     miss_o,
    output refill_t  refill_o,
    output logic     claims_o,  // The hit is the first store to a line that was not fetched
    output logic     lists_o,   // It is a store to a set that the sweeper does not have on its list

    // In X3 the sweeper may clear a set, or probe it in place of a lookup.
    input  logic     clear_i,
    input  logic     probe_i,
    input  set_t     sweep_set_i,
    // X6 of a probe: the set has no dirty line left; refill_o writes one back. With neither, the
    // probe read stale tags and must be repeated.
    output logic     clean_o,
    output logic     evicts_o
);
  typedef struct packed {
    logic  probe;
    logic  reads;
    logic  writes;
    logic  covers;
    warp_t warp;
    line_t line;
  } lookup_t;

  // ---- X3: read the set ----

  lookup_t x4, x5;
  tag_set_t tags, tags_q, new_tags_q;
  set_t set3, set4, set5, set6, set7;
  logic [2:0] wrote_q;  // The lookups that are in X6, X7 and X8 changed their set

  assign set3 = probe_i ? sweep_set_i : set_of(line_i);

  heddle_ram #(.WIDTH($bits(tag_set_t)), .DEPTH(SETS)) directory (
      .clk_i,
      .write_i(wrote_q[0]),
      .write_address_i(set6),
      .write_data_i(new_tags_q),
      .read_address_i(set3),
      .read_data_o(tags)
  );

  // ---- X4: compare ----

  logic [WAYS-1:0] present_q, usable_q, lacks_bytes_q, dirty_q;
  logic [2:0] same_set_q;
  logic valid_q;
  way_t first_dirty, victim_q;

  always_comb begin
    first_dirty = way_t'(WAYS - 1);
    for (int w = WAYS - 2; w >= 0; w--) if (tags.ways[w].dirty) first_dirty = way_t'(w);
  end

  always_ff @(posedge clk_i) begin
    x4 <= '{
        probe: probe_i, reads: reads_i, writes: writes_i, covers: covers_i,
        warp: warp_i, line: line_i
    };
    x5 <= x4;
    valid_q <= valid_i;
    tags_q <= tags;
    for (int w = 0; w < WAYS; w++) begin
      present_q[w] <= tags.ways[w].valid && tags.ways[w].tag == tag_of(x4.line);
      usable_q[w]  <= !tags.ways[w].reserved || tags.ways[w].owner == x4.warp;
      lacks_bytes_q[w] <= tags.ways[w].partial && x4.reads;
      dirty_q[w] <= tags.ways[w].dirty;
    end
    victim_q <= x4.probe ? first_dirty : tags.oldest;
    {set4, set5} <= {set3, set4};
    same_set_q <= {set7 == set4, set6 == set4, set5 == set4};
  end

  // ---- X5: decide ----

  // There is no bypass. If one of the three lookups ahead has changed this set, the tags that were
  // read are stale, and the lookup neither hits nor misses.
  logic current, fresh, is_present, allocates, changes, probes;
  logic [WAYS-1:0] dirty_after_probe;
  way_t way;
  tag_set_t new_tags;

  function automatic way_t way_of(logic [WAYS-1:0] one_hot);
    way_of = '0;
    for (int w = 1; w < WAYS; w++) if (one_hot[w]) way_of |= way_t'(w);
  endfunction

  // The replacement policy: which way is next to go, and whether a hit spares the one that was.
  way_t successor;
  logic spares;

  if (REPLACEMENT == heddle_pkg::REPLACEMENT_RANDOM && WAYS > 1) begin : g_random
    logic [15:0] lfsr_q;

    always_ff @(posedge clk_i)
      lfsr_q <= clear_i ? 16'h1 : {lfsr_q[14:0], ^(lfsr_q & 16'hb400)};
    assign successor = way_t'(lfsr_q);
  end else begin : g_in_turn
    assign successor = WAYS > 1 ? tags_q.oldest + 1'b1 : '0;
  end

  assign spares = REPLACEMENT == heddle_pkg::REPLACEMENT_SECOND_CHANCE && WAYS > 1 &&
      present_q[tags_q.oldest];

  assign current = (same_set_q & wrote_q) == '0;
  assign fresh = valid_q && current;
  assign probes = x5.probe && current;
  assign is_present = present_q != '0;
  assign hit_o = fresh && (present_q & usable_q & ~lacks_bytes_q) != '0;
  assign set_way_o = '{index: set5, way: way_of(present_q)};
  assign allocates = fresh && (is_present ? (present_q & usable_q & lacks_bytes_q) != '0 :
      !tags_q.ways[tags_q.oldest].reserved);
  assign way = is_present && !x5.probe ? set_way_o.way : victim_q;
  assign dirty_after_probe = dirty_q & ~(WAYS'(1) << victim_q);

  always_comb begin
    new_tags = tags_q;
    changes  = spares;
    new_tags.listed = x5.probe ? dirty_after_probe != '0 : tags_q.listed || (hit_o && x5.writes);
    if ((!is_present || spares) && !x5.probe) new_tags.oldest = successor;
    for (int w = 0; w < WAYS; w++)
      if (x5.probe) new_tags.ways[w].dirty = dirty_after_probe[w];
      else if (present_q[w] && !lacks_bytes_q[w]) begin
        new_tags.ways[w].reserved = 1'b0;
        new_tags.ways[w].dirty |= x5.writes;
        if (tags_q.ways[w].reserved && x5.covers) new_tags.ways[w].partial = 1'b0;
        changes |= tags_q.ways[w].reserved || (x5.writes && !dirty_q[w]);
      end else if (present_q[w] || (!is_present && tags_q.oldest == way_t'(w)))
        new_tags.ways[w] = '{
            valid: 1'b1, dirty: 1'b0, reserved: 1'b1, partial: !x5.reads,
            owner: x5.warp, tag: tag_of(x5.line)
        };
  end

  always_ff @(posedge clk_i) begin
    new_tags_q <= clear_i ? '0 : new_tags;
    wrote_q <= {wrote_q[1:0], clear_i || probes || allocates || (hit_o && changes)};
    set6 <= clear_i ? sweep_set_i : set5;
    set7 <= set6;
    miss_o <= fresh && !hit_o;
    claims_o <= hit_o && tags_q.ways[set_way_o.way].reserved && tags_q.ways[set_way_o.way].partial;
    lists_o <= hit_o && x5.writes && !tags_q.listed;
    evicts_o <= probes && dirty_q != '0;
    clean_o <= probes && dirty_after_probe == '0;
    refill_o <= '{
        evict: (allocates || x5.probe) && dirty_q[way],
        fill: allocates && x5.reads,
        set_way: '{index: set5, way: way},
        old_line: line_at(set5, tags_q.ways[way].tag),
        new_line: x5.line
    };
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (valid_q) at_most_one_way_hits: assert ($onehot0(present_q));
    if (hit_o && tags_q.ways[set_way_o.way].reserved)
      only_its_owner_uses_a_reserved_line: assert (tags_q.ways[set_way_o.way].owner == x5.warp);
    if (allocates && !is_present)
      reserved_line_is_never_replaced: assert (!tags_q.ways[way].reserved);
    if (hit_o && x5.writes) store_leaves_its_line_dirty: assert (new_tags.ways[way].dirty);
    if (hit_o && x5.reads) partial_line_is_never_read: assert (!tags_q.ways[way].partial);
    if (fresh && dirty_q != '0) dirty_set_is_listed: assert (tags_q.listed);
    if (valid_q) sweeper_and_lookup_never_meet: assert (!x5.probe && !clear_i);
  end
`endif
endmodule
