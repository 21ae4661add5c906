/* A kernel's outline: its types, helper functions, variables, barriers and results. */
#include "tests/deep/random/generator.h"

#include "tests/deep/random/grammar.h"

/* Other drivers have their own trouble with open values and with components, so they get the second
 * argument of EITHER: a plain way to the same results. */
const char kernel_prelude[] =
    "#ifdef __HEDDLE__\n"
    "#define EITHER(risky, plain) risky\n"
    "#else\n"
    "#define EITHER(risky, plain) plain\n"
    "#endif\n"
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "constant short table[8] = {3, -1, 32767, 100, -32768, 0, 255, -77};\n"
    "float tame(float x) { return fabs(x) < 0x1p20f && fabs(x) > 0x1p-10f ? x : 1.5f; }\n"
    "__attribute__((noinline)) void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }\n";

enum { ARRAY_LENGTH = LIST_LENGTH + 1 };

static void add_place(struct generator *g, enum type type, const char *format, unsigned number) {
    struct place *place = &g->places[g->place_count++];
    place->type = type;
    snprintf(place->text, sizeof place->text, format, number);
}

static void choose_features(struct generator *g) {
    static const struct {
        enum feature feature;
        unsigned percent;
    } chances[] = {{LONGS, 40},   {FLOATS, 30},    {VECTORS, 25},     {ARRAYS, 40},
                   {RECORDS, 30}, {BUILT_INS, 40}, {GOTOS, 60},       {CALLS, 50},
                   {ATOMICS, 30}, {BARRIERS, 35},  {OPEN_VALUES, 45}, {COMPONENTS, 35}};
    static const unsigned widths[] = {2, 2, 2, 3, 3, 4, 4, 8};
    for (size_t i = 0; i < COUNT_OF(chances); i++)
        if (rng_percent(&g->rng, chances[i].percent))
            g->features |= chances[i].feature;
    g->element = random_type(g);
    g->vector_element = random_type(g) | 1;
    g->vector_width = widths[below(g, COUNT_OF(widths) - (g->vector_element == ULONG))];
    for (size_t i = 0; i < COUNT_OF(g->members); i++)
        g->members[i] = random_type(g);
    for (size_t i = 0; i < COUNTERS; i++)
        g->counter_operations[i] = rng_u32(&g->rng);
}

/* Declares what kernel and helpers have in common, and lists it as the places to assign. */
static void declare_variables(struct generator *g, unsigned scalars) {
    g->place_count = 0;
    LINE(g, UINT, "uint v0 = h * 0x9e3779b1u >> 7, i0 = 0, i1 = 0, fuel = 2;");
    add_place(g, UINT, "v%u", 0);
    for (unsigned i = 1; i <= scalars; i++) {
        enum type type = random_type(g);
        LINE(g, type, "$T v%u = ($T)(h * ($U)0x%llxul);", i, (unsigned long long)rng_u64(&g->rng));
        add_place(g, type, "v%u", i);
    }
    if (has(g, ARRAYS))
        add_place(g, g->element, has(g, IN_KERNEL) ? "a[$i %% %u]" : "a[$i & 1]", ARRAY_LENGTH);
    if (has(g, RECORDS)) {
        add_place(g, g->members[0], "s->m%u", 0);
        add_place(g, g->members[1], "s->m%u", 1);
        add_place(g, g->element, "s->list[$i %% %u]", LIST_LENGTH);
    }
    if (has(g, VECTORS))
        add_place(g, g->vector_element, "w.s%u", below(g, g->vector_width));
}

static void emit_helper(struct generator *g, int statements) {
    struct helper *helper = &g->helpers[g->helper_count];
    helper->result = random_type(g);
    helper->parameter = random_type(g);
    helper->copies_record = has(g, RECORDS) && rng_percent(&g->rng, 30);

    emit(g, helper->result, 0, "%s$T f%u_%u(uint h, %s p, global const uint *in, uint *q",
         rng_percent(&g->rng, 60) ? "__attribute__((noinline)) " : "", g->seed, g->helper_count,
         type_name(helper->parameter));
    if (has(g, ARRAYS))
        emit(g, g->element, 0, ", $T *a");
    if (has(g, RECORDS))
        emit(g, UINT, 0, ", record%u %s", g->seed, helper->copies_record ? "copy" : "*s");
    emit(g, UINT, 0, "%s%s) {\n", has(g, FLOATS) ? ", float f" : "",
         has(g, VECTORS) ? ", $V w" : "");

    if (helper->copies_record)
        LINE(g, UINT, "record%u *s = &copy;", g->seed);
    declare_variables(g, 1);
    add_place(g, helper->parameter, "p", 0);
    add_place(g, UINT, "q[%u]", 0);
    emit_region(g, statements);
    LINE(g, helper->result, "return ($T)(h ^ v0 ^ v1 ^ p ^ $e);");
    fputs("}\n", g->out);
    g->helper_count++;
}

/* Between two barriers a work-item writes only its own element of `mine`, and nobody writes
 * `theirs`. The two change places at each barrier. */
static void emit_barrier(struct generator *g) {
    LINE(g, g->element, "mine[id] ^= ($T)h;");
    LINE(g, UINT, "%s;", rng_percent(&g->rng, 25) ? "meet()" : "barrier(CLK_LOCAL_MEM_FENCE)");
    LINE(g, g->element, "{ local $T *other = mine; mine = theirs; theirs = other; }");
    LINE(g, UINT, "h += (uint)theirs[(id + $n) %% size];");
}

/* A stretch that ends at a barrier, perhaps under a branch or loop that is the same for all. */
static void emit_phase(struct generator *g, int statements) {
    static const struct rule heads[] = {
        {2, 0, "{"},
        {1, 0, "if (in[$n] & 3) {"},
        {2, 0, "for (uint round = in[$n] & 1; round < 2; round++) {"},
    };
    LINE(g, UINT, "%s", PICK(g, heads));
    g->indent++;
    emit_region(g, statements);
    emit_barrier(g);
    g->indent--;
    LINE(g, UINT, "}");
}

static void emit_shared_part(struct generator *g, int statements) {
    LINE(g, g->element, "local $T *mine = (local $T *)scratch, *theirs = mine + %d;",
         MAX_GROUP_SIZE);
    LINE(g, UINT, "local uint *tallies = (local uint *)(scratch + %d);", 2 * MAX_GROUP_SIZE);
    LINE(g, g->element, "mine[id] = ($T)id, theirs[id] = ($T)h;");
    LINE(g, UINT, "if (id < %d) tallies[id] = in[id];", COUNTERS);
    LINE(g, UINT, "barrier(CLK_LOCAL_MEM_FENCE);");
    int phases = 1 + (int)below(g, 2);
    for (int i = 0; i < phases; i++)
        emit_phase(g, statements / phases);
    if (has(g, ATOMICS))
        LINE(g, UINT, "h += tallies[id %% %d];", COUNTERS);
}

static void emit_aggregates(struct generator *g) {
    if (has(g, ARRAYS))
        LINE(g, g->element, "$T a[%d] = {($T)h, $k, ($T)(h >> $n), $k};", ARRAY_LENGTH);
    if (has(g, RECORDS))
        LINE(g, g->element,
             "record%u own = {h, {$k, ($T)(h >> $n), $k}, id}, saved = own, *s = &own;", g->seed);
    if (has(g, FLOATS))
        LINE(g, UINT, "float f = tame((short)h * 0.01f);");
    if (has(g, VECTORS))
        LINE(g, UINT, "$V w = ($V)($x);");
}

static void fold(struct generator *g, enum type type, const char *format, unsigned number) {
    char name[32];
    snprintf(name, sizeof name, format, number);
    if (type >= LONG)
        LINE(g, type, "sum = sum * 31 + (uint)(%s >> 32);", name);
    LINE(g, type, "sum = sum * 31 + (uint)%s;", name);
}

static void emit_results(struct generator *g, unsigned scalars) {
    LINE(g, UINT, "uint sum = 0;");
    for (unsigned i = 0; i <= scalars; i++)
        fold(g, g->places[i].type, "v%u", i);
    LINE(g, UINT, "result[0] = h, result[1] = sum, sum = %s;", has(g, FLOATS) ? "as_uint(f)" : "1");
    for (unsigned i = 0; has(g, ARRAYS) && i < ARRAY_LENGTH; i++)
        fold(g, g->element, "a[%u]", i);
    for (unsigned i = 0; has(g, RECORDS) && i < COUNT_OF(g->members); i++)
        fold(g, g->members[i], "own.m%u", i);
    for (unsigned i = 0; has(g, RECORDS) && i < LIST_LENGTH; i++)
        fold(g, g->element, "own.list[%u]", i);
    for (unsigned i = 0; has(g, VECTORS) && i < g->vector_width; i++)
        fold(g, g->vector_element, "w.s%u", i);
    if (has(g, BARRIERS))
        fold(g, g->element, "mine[id]", 0);
    LINE(g, UINT, "result[2] = sum;");
}

static void emit_kernel(struct generator *g, int statements, unsigned scalars) {
    fprintf(g->out, "KERNEL void k%u(global uint *out, global const uint *in, ", g->seed);
    fputs("local ulong *scratch) {\n", g->out);
    LINE(g, UINT, "uint id = get_local_id(0), size = get_local_size(0), h = in[id + $n];");
    LINE(g, UINT, "global uint *result = out + %d + id * %d;", COUNTERS, ITEM_WORDS);
    if (has(g, COMPONENTS))
        LINE(g, UINT, "global uint *parts = out + %d;", FIRST_COMPONENT);
    emit_aggregates(g);
    declare_variables(g, scalars);
    if (has(g, BARRIERS)) {
        emit_shared_part(g, statements * 2 / 3);
        statements /= 3;
    }
    g->features |= MAY_RETURN;
    emit_region(g, statements);
    emit_results(g, scalars);
    fputs("}\n", g->out);
}

char *generate_kernel(uint32_t seed, bool large) {
    char *text;
    size_t length;
    struct generator state = {.rng = {seed}, .seed = seed, .indent = 1}, *g = &state;
    g->out = open_memstream(&text, &length);
    REQUIRE(g->out, "no memory for a kernel");

    choose_features(g);
    if (has(g, RECORDS))
        emit(g, g->element, 0, "typedef struct { %s m0; $T list[%d]; %s m1; } record%u;\n",
             type_name(g->members[0]), LIST_LENGTH, type_name(g->members[1]), seed);
    g->features |= MAY_RETURN;
    for (unsigned left = has(g, CALLS) ? 1 + below(g, 2) : 0; left > 0; left--)
        emit_helper(g, 1 + (int)below(g, 4));
    g->features ^= MAY_RETURN | IN_KERNEL;
    /* PoCL 3.1 crashes on an irreducible loop beside a barrier. The helpers keep their gotos. */
    if (has(g, BARRIERS))
        g->features &= ~GOTOS;
    emit_kernel(g, large ? 24 : 7 + (int)below(g, 6), large ? 28 : 3);

    REQUIRE(fclose(g->out) == 0, "no memory for a kernel");
    return text;
}
