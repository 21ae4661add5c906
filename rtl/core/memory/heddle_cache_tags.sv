// The data cache's directory: four ways, write-back, oldest line out first. It takes a lookup in
// every cycle, and answers with a hit, a miss, or neither, which means that the warp replays.
//
// A miss takes a way at once and reserves it for the warp, which sleeps until the line is there.
// The reservation ends when that warp replays its access. So a line is used at least once before it
// can be replaced, and a refill never has to write the tags.
module heddle_cache_tags
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic     clk_i,
    // X3
    input  logic     store_i,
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

    // In X3 the sweeper may clear a set, or probe it in place of a lookup.
    input  logic     clear_i,
    input  logic     probe_i,
    input  set_t     sweep_set_i,
    // X6 of a probe: the set had no dirty line, or refill_o writes one back. With neither, the
    // probe read stale tags and must be repeated.
    output logic     clean_o,
    output logic     evicts_o
);
  typedef struct packed {
    logic  probe;
    logic  store;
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

  logic [WAYS-1:0] present_q, usable_q;
  logic [2:0] same_set_q;
  logic valid_q;
  way_t first_dirty, victim_q;

  assign first_dirty = tags.ways[0].dirty ? 0 : tags.ways[1].dirty ? 1 : tags.ways[2].dirty ? 2 : 3;

  always_ff @(posedge clk_i) begin
    x4 <= '{probe: probe_i, store: store_i, warp: warp_i, line: line_i};
    x5 <= x4;
    valid_q <= valid_i;
    tags_q <= tags;
    for (int w = 0; w < WAYS; w++) begin
      present_q[w] <= tags.ways[w].valid && tags.ways[w].tag == tag_of(x4.line);
      usable_q[w]  <= !tags.ways[w].reserved || tags.ways[w].owner == x4.warp;
    end
    victim_q <= x4.probe ? first_dirty : tags.oldest;
    {set4, set5} <= {set3, set4};
    same_set_q <= {set7 == set4, set6 == set4, set5 == set4};
  end

  // ---- X5: decide ----

  // There is no bypass. If one of the three lookups ahead has changed this set, the tags that were
  // read are stale, and the lookup neither hits nor misses.
  logic current, fresh, allocates, changes, evicts;
  tag_set_t new_tags;

  assign current = (same_set_q & wrote_q) == '0;
  assign fresh = valid_q && current;
  assign evicts = x5.probe && current && tags_q.ways[victim_q].dirty;
  assign hit_o = fresh && (present_q & usable_q) != '0;
  assign set_way_o =
      '{index: set5, way: {present_q[3] || present_q[2], present_q[3] || present_q[1]}};
  assign allocates = fresh && present_q == '0 && !tags_q.ways[tags_q.oldest].reserved;

  always_comb begin
    new_tags = tags_q;
    changes  = 1'b0;
    if (present_q == '0 && !x5.probe) new_tags.oldest = tags_q.oldest + 1'b1;
    for (int w = 0; w < WAYS; w++)
      if (x5.probe) new_tags.ways[w].dirty &= victim_q != way_t'(w);
      else if (present_q[w]) begin
        new_tags.ways[w].reserved = 1'b0;
        new_tags.ways[w].dirty |= x5.store;
        changes |= tags_q.ways[w].reserved || (x5.store && !tags_q.ways[w].dirty);
      end else if (present_q == '0 && tags_q.oldest == way_t'(w))
        new_tags.ways[w] = '{
            valid: 1'b1, dirty: 1'b0, reserved: 1'b1, owner: x5.warp, tag: tag_of(x5.line)
        };
  end

  always_ff @(posedge clk_i) begin
    new_tags_q <= clear_i ? '0 : new_tags;
    wrote_q <= {wrote_q[1:0], clear_i || evicts || allocates || (hit_o && changes)};
    set6 <= clear_i ? sweep_set_i : set5;
    set7 <= set6;
    miss_o <= fresh && !hit_o;
    evicts_o <= evicts;
    clean_o <= x5.probe && current && !evicts;
    refill_o <= '{
        evict: (allocates || x5.probe) && tags_q.ways[victim_q].dirty,
        fill: allocates,
        set_way: '{index: set5, way: victim_q},
        old_line: line_at(set5, tags_q.ways[victim_q].tag),
        new_line: x5.line
    };
  end

  if (WAYS != 4) begin : g_bad_ways
    $error("first_dirty and set_way_o are written for four ways");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (valid_q) at_most_one_way_hits: assert ($onehot0(present_q));
    if (hit_o && tags_q.ways[set_way_o.way].reserved)
      only_its_owner_uses_a_reserved_line: assert (tags_q.ways[set_way_o.way].owner == x5.warp);
    if (allocates) reserved_line_is_never_replaced: assert (!tags_q.ways[victim_q].reserved);
    if (hit_o && x5.store) store_leaves_its_line_dirty: assert (new_tags.ways[set_way_o.way].dirty);
    if (valid_q) sweeper_and_lookup_never_meet: assert (!x5.probe && !clear_i);
  end
`endif
endmodule
