/* Statements and control flow.
 *
 * Every variable is declared and set at the top of its function, so a goto may land anywhere, even
 * inside a loop. A backward goto burns fuel and each loop counts to a small bound, so everything
 * ends. `h` is a hash of the path taken, and steers much of what follows. */
#include "tests/deep/random/generator.h"
#include "tests/deep/random/grammar.h"

enum { MAX_INDENT = 6 };

static const struct rule simple_statements[] = {
    {3, 0, "h = h * 33 + (uint)$a;"},
    {6, FLOATS, "f = tame($f);"},
    {6, VECTORS, "w += $v;"},
    {2, RECORDS | IN_KERNEL, "if ($c) *s = saved; else saved = *s;"},
    {5, BARRIERS | IN_KERNEL, "mine[id] ^= $e;"},
};

/* Each sets `open`, which OpenCL specifies only if `known`. */
static const struct rule open_values[] = {
    {4, 0,
     "$T by = $c ? 0 : $e, open = $e / EITHER(by, (by == ($T)-1 || !by ? 1 : by));"
     " int known = by != 0 && by != ($T)-1;"},
    {3, 0, "$T by = ($T)($e & 6), open = $e % EITHER(by, (by ? by : 1)); int known = by != 0;"},
    {1, 0, "$T by = 0, open = $e / EITHER(by, 1); int known = 0;"},
    {1, 0,
     "int by = $c ? -1 : $n, open = INT_MIN / EITHER(by, (by > 0 ? by : 1)), known = by > 0;"},
    {1, 0,
     "$T2 by = ($T2)(($T)$c, ($T)3); $T open = (($T2)($e) / EITHER(by, (by | ($T)1))).x; int known "
     "= by.x;"},
    {3, 0,
     "float x = $c ? -1e20f : $n.5f; int known = x > 0; $T open = ($T)EITHER(x, (known ? x : 0));"},
    {2, 0,
     "float x = (uint)$a * 0x1p-20f; x *= x * x; int known = x < 100;"
     " $T open = EITHER(convert_$T(x), ($T)(known ? x : 0));"},
    {2, 0, "$T open = ($T)EITHER($ne30f, 0); int known = 0;"},
    {2, 0,
     "$T unset[2] EITHER(, = {0}); int known = $c; unset[0] = $e; if (known) unset[1] = $e;"
     " $T open = unset[1];"},
};

/* Neighbouring work-items own the components of one vector. */
static const struct rule component_stores[] = {
    {3, IN_KERNEL, "EITHER(((global uint4 *)parts)[id / 4][id & 3], parts[id]) += part;"},
    {3, IN_KERNEL,
     "global uint2 *pair = (global uint2 *)parts + id / 2;"
     " EITHER(if (id & 1) pair->y ^= part; else pair->lo ^= part, parts[id] ^= part);"},
    {2, IN_KERNEL,
     "global ushort4 *quad = (global ushort4 *)parts + id / 2; ushort2 two = as_ushort2(part);"
     " EITHER(if (id & 1) quad->wz = two.yx; else quad->xy = two, parts[id] = part);"},
    {3, IN_KERNEL | BARRIERS, "EITHER(((local $T2 *)mine)[id / 2][id & 1], mine[id]) ^= ($T)part;"},
    {2, VECTORS, "w[part & 1] += h;"},
    {2, VECTORS, "w.s10 = ($v).s01; w.s0 ^= part;"},
    {1, 0,
     "uchar4 bytes = as_uchar4(h); bytes.odd += as_uchar4(part).lo; bytes.z++; h = "
     "as_uint(bytes);"},
};

static const struct rule loop_exits[] = {{1, 0, "if ($c) break;"}, {1, 0, "if ($c) continue;"}};

static void emit_statement(struct generator *g);

static void emit_assignment(struct generator *g) {
    const struct place *place = random_place(g);
    const char *operators[] = {"=", "^=", place->type % 2 ? "+=" : "^="};
    LINE(g, place->type, "%s %s $e;", place->text, operators[below(g, COUNT_OF(operators))]);
}

/* Each counter sees one commutative operation, and nobody uses the value returned. */
static void emit_atomic(struct generator *g) {
    static const char *const operations[][2] = {
        {"add", "uint"}, {"sub", "uint"}, {"xor", "uint"}, {"or", "uint"},
        {"max", "uint"}, {"max", "int"},  {"min", "int"},
    };
    unsigned counter = below(g, COUNTERS);
    const char *const *operation =
        operations[g->counter_operations[counter] % COUNT_OF(operations)];
    /* A work-item that returns early is past the last barrier, where the tallies are read. */
    bool local = has(g, BARRIERS) && !has(g, MAY_RETURN) && rng_percent(&g->rng, 70);
    LINE(g, UINT, "atomic_%s((%s %s *)%s + %u, (%s)$e);", operation[0], local ? "local" : "global",
         operation[1], local ? "tallies" : "out", counter, operation[1]);
}

static void emit_call(struct generator *g) {
    static const struct rule words[] = {{1, 0, "&h"}, {2, 0, "&v0"}, {1, 0, "$c ? &h : &v0"}};
    static const struct rule lists[] = {{2, 0, ", a"},
                                        {2, IN_KERNEL, ", a + ($i & 1)"},
                                        {2, RECORDS, ", s->list"},
                                        {1, RECORDS, ", $c ? a : s->list"}};
    unsigned index = below(g, g->helper_count);
    const struct helper *helper = &g->helpers[index];
    const char *word = PICK(g, words);
    const char *list = has(g, ARRAYS) ? PICK(g, lists) : "";
    const char *record = !has(g, RECORDS) ? "" : helper->copies_record ? ", *s" : ", s";
    /* The helper may change h and v0, so the statement does not read them beside the call. */
    LINE(g, helper->parameter, "{ $U got = f%u_%u(h, $e, in, %s%s%s%s%s); h += (uint)got; }",
         g->seed, index, word, list, record, has(g, FLOATS) ? ", f" : "",
         has(g, VECTORS) ? ", w" : "");
}

static void emit_block(struct generator *g) {
    g->indent++;
    if (rng_percent(&g->rng, 60))
        LINE(g, UINT, "h = h * 0x%xu + $n;", rng_u32(&g->rng) | 1);
    unsigned count = 1 + below(g, 3);
    do
        emit_statement(g);
    while (--count && g->statements_left > 0);
    g->indent--;
}

static void emit_if(struct generator *g) {
    LINE(g, UINT, "if ($c) {");
    emit_block(g);
    if (rng_percent(&g->rng, 50)) {
        LINE(g, UINT, "} else {");
        emit_block(g);
    }
    LINE(g, UINT, "}");
}

static void emit_loop(struct generator *g) {
    unsigned outer_features = g->features, counter = g->loop_depth++, form = below(g, 5);
    /* A second way in makes the loop irreducible. */
    bool side_door = g->next_label < g->end_label && rng_percent(&g->rng, 60);
    unsigned door = side_door ? g->next_label++ : 0;
    if (side_door)
        LINE(g, UINT, "if ($c) goto l%u;", door);
    if (form == 0)
        LINE(g, UINT, "for (i%u = 0; i%u < 2; i%u++) {", counter, counter, counter);
    else if (form == 1)
        LINE(g, UINT, "for (i%u = $i %% 3; i%u - 1 < 3; i%u--) {", counter, counter, counter);
    else if (form == 2)
        LINE(g, UINT, "for (i%u = 0; i%u < ($i & 3); i%u++) {", counter, counter, counter);
    else if (form == 3)
        LINE(g, UINT, "i%u = 0; while (i%u++ < 3 && $c) {", counter, counter);
    else
        LINE(g, UINT, "i%u = 0; do {", counter);
    g->features |= IN_LOOP;
    if (side_door) {
        LINE(g, UINT, "    h ^= $e;");
        LINE(g, UINT, "l%u:", door);
    }
    emit_block(g);
    if (form == 4)
        LINE(g, UINT, "} while (++i%u < 3 && $c);", counter);
    else
        LINE(g, UINT, "}");
    g->features = outer_features;
    g->loop_depth--;
}

static void emit_switch(struct generator *g) {
    unsigned stride = rng_percent(&g->rng, 70) ? 1 : 37, cases = 2 + below(g, 4);
    LINE(g, UINT, "switch ((h >> $n & 7) * %u) {", stride);
    for (unsigned i = 0, value = below(g, 2); i < cases; i++, value += 1 + below(g, 2)) {
        if (i == cases - 1 && rng_percent(&g->rng, 60))
            LINE(g, UINT, "default:");
        else
            LINE(g, UINT, "case %u:", value * stride);
        if (g->statements_left > 0 && rng_percent(&g->rng, 50))
            emit_block(g);
        else
            LINE(g, UINT, "    h ^= $k;");
        if (rng_percent(&g->rng, 70))
            LINE(g, UINT, "    break;");
    }
    LINE(g, UINT, "}");
}

static void emit_goto(struct generator *g) {
    LINE(g, UINT, "if (fuel > 0 && $c) { fuel--; goto l%u; }",
         g->first_label + below(g, g->end_label - g->first_label));
}

static void emit_return(struct generator *g) {
    if (has(g, IN_KERNEL))
        LINE(g, UINT, "if ((h >> $n & 3) == 1) { result[0] = h; result[1] = $e; return; }");
    else
        LINE(g, g->helpers[g->helper_count].result, "if ($c) return $e;");
}

static void emit_loop_exit(struct generator *g) {
    LINE(g, UINT, "%s", PICK(g, loop_exits));
}

static void emit_simple(struct generator *g) {
    LINE(g, g->element, "%s", PICK(g, simple_statements));
}

/* The two tests of the open value must agree, and exactly one of them adds to h. */
static void emit_open_value(struct generator *g) {
    enum type type = random_type(g);
    uint32_t step = rng_u32(&g->rng);
    LINE(g, type, "{ %s", PICK(g, open_values));
    LINE(g, type, "  h = h * 33 + (known ? (uint)open : $n);");
    if (rng_percent(&g->rng, 60))
        LINE(g, type, "  if (open > 3) h += 0x%xu; v0 += $n; if (open <= 3) h += 0x%xu;", step,
             step);
    LINE(g, type, "}");
}

static void emit_component_store(struct generator *g) {
    LINE(g, UINT, "{ uint part = $e;");
    LINE(g, g->element, "  %s }", PICK(g, component_stores));
}

static void emit_statement(struct generator *g) {
    if (g->next_label < g->end_label && rng_percent(&g->rng, 10 * g->indent))
        LINE(g, UINT, "l%u:", g->next_label++);
    bool nests = --g->statements_left > 0 && g->indent < MAX_INDENT;
    const struct {
        unsigned weight;
        bool allowed;
        void (*write)(struct generator *);
    } kinds[] = {
        {8, true, emit_assignment},
        {6, true, emit_simple},
        {3, has(g, ATOMICS | IN_KERNEL), emit_atomic},
        {4, has(g, OPEN_VALUES), emit_open_value},
        {4, has(g, COMPONENTS), emit_component_store},
        {5, g->helper_count > 0, emit_call},
        {5, nests, emit_if},
        {6, nests && g->loop_depth < MAX_LOOP_DEPTH, emit_loop},
        {2, nests, emit_switch},
        {6, g->first_label < g->end_label, emit_goto},
        {2, has(g, MAY_RETURN), emit_return},
        {3, has(g, IN_LOOP), emit_loop_exit},
    };
    for (;;) {
        unsigned kind = below(g, COUNT_OF(kinds));
        if (kinds[kind].allowed && below(g, 8) < kinds[kind].weight) {
            kinds[kind].write(g);
            return;
        }
    }
}

void emit_region(struct generator *g, int statements) {
    g->first_label = g->next_label;
    g->end_label = g->first_label + (has(g, GOTOS) ? 1 + below(g, 2) : 0);
    for (g->statements_left = statements; g->statements_left > 0;)
        emit_statement(g);
    while (g->next_label < g->end_label)
        LINE(g, UINT, "l%u:;", g->next_label++);
}
