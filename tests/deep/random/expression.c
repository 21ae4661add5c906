/* Expressions. Each rule is defined for every value of its operands. */
#include "tests/deep/random/grammar.h"

#include <inttypes.h>
#include <stdarg.h>

/* A divisor is made 1 or 2 modulo 4, so it is neither 0 nor -1. OpenCL reduces shift counts. */
static const struct rule integer_rules[] = {
    {8, 0, "($T)(($U)$e + ($U)$e)"},
    {5, 0, "($T)(($U)$e - ($U)$e)"},
    {6, 0, "($T)(($U)$e * ($U)$e)"},
    {2, 0, "($T)(($U)$e * $n + ($U)$e)"},
    {1, 0, "($T)(-($U)$e)"},
    {2, 0, "($T)((short)$a * (char)$a + (ushort)$a)"},
    {5, 0, "($T)($e ^ $e)"},
    {2, 0, "($T)($e & $e)"},
    {2, 0, "($T)($e | $e)"},
    {1, 0, "($T)~$e"},
    {2, 0, "($T)($e << $a)"},
    {2, 0, "($T)($e >> $a)"},
    {2, 0, "($T)($e << $n)"},
    {2, 0, "($T)($e >> $n)"},
    {1, 0, "($T)($e / ($T)((($e >> $n) | 1) & ~2))"},
    {1, 0, "($T)($e % ($T)((($e >> $n) | 2) & ~1))"},
    {1, 0, "($T)($e / $d)"},
    {1, 0, "($T)($e % $d)"},
    {3, 0, "($T)($c ? $e : $e)"},
    {2, 0, "($T)(($U)$e + $c)"},
    {6, 0, "($T)$a"},
    {2, LONGS, "($T)((long)(int)$a * (int)$a >> $n)"},
    {2, LONGS, "($T)((ulong)$a >> 32)"},
    {2, BUILT_INS, "min($e, $e)"},
    {2, BUILT_INS, "max($e, $e)"},
    {2, BUILT_INS, "rotate($e, $e)"},
    {2, BUILT_INS, "mul_hi($e, $e)"},
    {1, BUILT_INS, "clz($e)"},
    {1, BUILT_INS, "popcount($e)"},
    {1, BUILT_INS, "add_sat($e, $e)"},
    {1, BUILT_INS, "sub_sat($e, $e)"},
    {1, BUILT_INS, "hadd($e, $e)"},
    {1, BUILT_INS, "convert_$T_sat($a)"},
    {4, FLOATS, "($T)as_uint($f)"},
    {3, FLOATS, "($T)(int)tame($f)"},
    {1, FLOATS, "($T)(uint)fabs(tame($f))"},
    {2, FLOATS, "($T)as_uint((float)$a)"},
    {2, FLOATS | LONGS, "($T)(long)(tame($f) * 0x1p30f)"},
};

static const struct rule integer_leaves[] = {
    {3, 0, "($T)h"},
    {3, 0, "$k"},
    {1, 0, "($T)in[$i & 63]"},
    {1, 0, "($T)table[$i & 7]"},
    {1, IN_KERNEL, "($T)id"},
    {2, IN_LOOP, "($T)i0"},
    {4, IN_KERNEL | BARRIERS, "($T)theirs[(id + $n) % size]"},
    {2, IN_KERNEL | BARRIERS, "($T)theirs[(uchar)$i * size >> 8]"},
};

static const struct rule indices[] = {
    {3, 0, "(h >> $n)"}, {2, 0, "v0"}, {3, IN_LOOP, "i0"}, {1, IN_KERNEL, "id"}};

static const struct rule conditions[] = {
    {6, 0, "((h >> $n & 1) != 0)"}, {2, 0, "(($e & 3) == 1)"},   {2, 0, "($e < $e)"},
    {1, 0, "($e <= $e)"},           {1, 0, "($e > $e)"},         {1, 0, "($e >= $e)"},
    {1, 0, "($e != $e)"},           {1, 0, "(in[$n] < in[$n])"}, {2, IN_KERNEL, "(id < $n)"},
    {2, FLOATS, "($f < $f)"},       {1, FLOATS, "($f >= $f)"},   {1, VECTORS, "any($v < $v)"},
};

static const struct rule compound_conditions[] = {
    {2, 0, "($c && $c)"}, {2, 0, "($c || $c)"}, {1, 0, "(!$c)"}};

/* A leaf is 0 or from 2^-10 to 2^31 in size, so two levels of these neither overflow nor reach the
 * denormals. OpenCL rounds each of them correctly; it does not promise that of division. */
static const struct rule float_rules[] = {
    {3, 0, "($f + $f)"}, {3, 0, "($f - $f)"}, {4, 0, "($f * $f)"},      {3, 0, "fma($f, $f, $f)"},
    {1, 0, "(-$f)"},     {1, 0, "fabs($f)"},  {1, 0, "($c ? $f : $f)"},
};

static const struct rule float_leaves[] = {
    {5, 0, "f"},
    {1, 0, "$n.$nf"},
    {1, 0, "(float)(int)$a"},
    {2, 0, "((short)$a * 0.0625f)"},
};

static const struct rule vector_rules[] = {
    {3, 0, "($v + $v)"},
    {2, 0, "($v - $v)"},
    {3, 0, "($v * $v)"},
    {2, 0, "($v ^ $v)"},
    {1, 0, "($v << $v)"},
    {1, 0, "($v >> $v)"},
    {1, 0, "as_$V(as_$S($v) >> as_$S($v))"},
    {1, 0, "($v / ($V)($d))"},
    {1, 0, "as_$V(as_$S($v) < as_$S($v))"},
    {1, 0, "($v > $v ? $v : $v)"},
    {3, 0, "($v).$w"},
    {2, BUILT_INS, "max($v, $v)"},
    {2, BUILT_INS, "rotate($v, $v)"},
};

static const struct rule vector_leaves[] = {
    {4, 0, "w"}, {2, 0, "w.$w"}, {1, 0, "($V)($e)"}, {1, 0, "($V)($x)"}};

const char *type_name(enum type type) {
    static const char *const names[] = {"char", "uchar", "short", "ushort",
                                        "int",  "uint",  "long",  "ulong"};
    return names[type];
}

static unsigned bits_of(enum type type) {
    return 8U << (type / 2);
}

enum type random_type(struct generator *g) {
    return (enum type)below(g, has(g, LONGS) ? ULONG + 1 : UINT + 1);
}

const struct place *random_place(struct generator *g) {
    return &g->places[below(g, g->place_count)];
}

const char *pick_rule(struct generator *g, const struct rule *rules, size_t count) {
    const char *picked = NULL;
    unsigned total = 0;
    for (const struct rule *rule = rules; rule < rules + count; rule++) {
        if (!has(g, rule->needs))
            continue;
        total += rule->weight;
        if (below(g, total) < rule->weight)
            picked = rule->text;
    }
    return picked;
}

/* Favours the values at which an encoding or a carry changes. */
static void emit_constant(struct generator *g, enum type type) {
    uint64_t value = rng_u64(&g->rng);
    uint64_t power = 1ULL << below(g, bits_of(type));
    const uint64_t choices[] = {value, value % 80 - 40, power, power - 1, -power, value % power};
    value = choices[below(g, COUNT_OF(choices))] & (UINT64_MAX >> (64 - bits_of(type)));
    fprintf(g->out, "(%s)0x%" PRIx64 "%s", type_name(type), value, type >= LONG ? "ul" : "u");
}

static void emit_divisor(struct generator *g, enum type type) {
    int magnitude = rng_percent(&g->rng, 25) ? 2 << below(g, 6) : 2 + (int)below(g, 120);
    fprintf(g->out, "(%s)%d", type_name(type), rng_percent(&g->rng, 20) ? -magnitude : magnitude);
}

static bool stops_at(struct generator *g, int depth) {
    return depth <= 0 || (depth == 1 && rng_percent(&g->rng, 45));
}

static void emit_integer(struct generator *g, enum type type, int depth) {
    if (!stops_at(g, depth))
        emit(g, type, depth - 1, "%s", PICK(g, integer_rules));
    else if (rng_percent(&g->rng, 55))
        emit(g, type, 0, "($T)%s", random_place(g)->text);
    else
        emit(g, type, 0, "%s", PICK(g, integer_leaves));
}

static void emit_condition(struct generator *g, int depth) {
    enum type type = random_type(g);
    /* With no depth left, leave out the rules that could lead back to a condition. */
    if (depth <= 0)
        emit(g, type, 0, "%s", pick_rule(g, conditions, 4));
    else if (rng_percent(&g->rng, 20))
        emit(g, type, depth - 1, "%s", PICK(g, compound_conditions));
    else
        emit(g, type, depth - 1, "%s", PICK(g, conditions));
}

static void emit_float(struct generator *g, int depth) {
    if (stops_at(g, depth))
        emit(g, INT, 0, "%s", PICK(g, float_leaves));
    else
        emit(g, INT, depth - 1, "%s", PICK(g, float_rules));
}

static void emit_vector(struct generator *g, int depth) {
    if (stops_at(g, depth))
        emit(g, g->vector_element, 0, "%s", PICK(g, vector_leaves));
    else
        emit(g, g->vector_element, depth - 1, "%s", PICK(g, vector_rules));
}

static void emit_vector_mark(struct generator *g, char mark, int depth) {
    switch (mark) {
    case 'v':
        emit_vector(g, depth);
        break;
    case 'V':
    case 'S':
        fprintf(g->out, "%s%u", type_name(g->vector_element - (mark == 'S')), g->vector_width);
        break;
    case 'w':
        fputc('s', g->out);
        for (unsigned i = 0; i < g->vector_width; i++)
            fprintf(g->out, "%x", below(g, g->vector_width));
        break;
    default:
        REQUIRE(mark == 'x', "a template has the unknown mark $%c", mark);
        for (unsigned i = 0; i < g->vector_width; i++)
            emit(g, g->vector_element, 0, "%s($T)(h >> $n)", i ? ", " : "");
    }
}

static void emit_mark(struct generator *g, char mark, enum type type, int depth) {
    switch (mark) {
    case 'T':
        fputs(type_name(type), g->out);
        break;
    case 'U':
        fputs(type_name(type >= LONG ? ULONG : UINT), g->out);
        break;
    case 'e':
        emit_integer(g, type, depth);
        break;
    case 'a':
        emit_integer(g, random_type(g), depth);
        break;
    case 'k':
        emit_constant(g, type);
        break;
    case 'd':
        emit_divisor(g, type);
        break;
    case 'n':
        fprintf(g->out, "%u", 1 + below(g, 31));
        break;
    case 'i':
        emit(g, UINT, 0, "%s", PICK(g, indices));
        break;
    case 'c':
        emit_condition(g, depth);
        break;
    case 'f':
        emit_float(g, depth);
        break;
    default:
        emit_vector_mark(g, mark, depth);
    }
}

void emit(struct generator *g, enum type type, int depth, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    REQUIRE(length < (int)sizeof text, "a template is too long: %s", text);
    for (const char *at = text; *at; at++) {
        if (*at == '$')
            emit_mark(g, *++at, type, depth);
        else
            fputc(*at, g->out);
    }
}
