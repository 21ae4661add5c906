/* The generator's state, and the template language in which its grammar is written. */
#ifndef HEDDLE_TESTS_RANDOM_GRAMMAR_H
#define HEDDLE_TESTS_RANDOM_GRAMMAR_H

#include "tests/support/check.h"
#include "tests/support/rng.h"

#include <stdio.h>

/* Bit 0 is set in the unsigned types. */
enum type { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG };

/* Each kernel uses a random few of these, which finds more than using all of them in each. */
enum feature {
    LONGS = 1 << 0,
    FLOATS = 1 << 1,
    VECTORS = 1 << 2,
    ARRAYS = 1 << 3,
    RECORDS = 1 << 4,
    BUILT_INS = 1 << 5,
    GOTOS = 1 << 6,
    CALLS = 1 << 7,
    ATOMICS = 1 << 8,
    BARRIERS = 1 << 9,
    OPEN_VALUES = 1 << 10,
    COMPONENTS = 1 << 11,
    /* These describe the place in the text, and change as it is written. */
    IN_KERNEL = 1 << 12,
    IN_LOOP = 1 << 13,
    MAY_RETURN = 1 << 14,
};

enum { MAX_PLACES = 64, MAX_HELPERS = 3, LIST_LENGTH = 3, MAX_LOOP_DEPTH = 2 };

/* Something that can be read and assigned. Its text is a template. */
struct place {
    char text[32];
    enum type type;
};

struct helper {
    enum type result, parameter;
    bool copies_record;
};

struct generator {
    struct rng rng;
    FILE *out;
    uint32_t seed;
    unsigned features;

    enum type element;        /* Of private and local arrays. */
    enum type vector_element; /* Always unsigned, so that arithmetic wraps. */
    unsigned vector_width;
    enum type members[2];
    unsigned counter_operations[4];
    struct helper helpers[MAX_HELPERS];
    unsigned helper_count; /* Those written so far, which are the ones that may be called. */

    struct place places[MAX_PLACES];
    unsigned place_count;
    unsigned indent, loop_depth;
    int statements_left;
    unsigned first_label, next_label, end_label; /* Labels between two barriers. */
};

/* One alternative of the grammar, open to a kernel that has all of `needs`. */
struct rule {
    unsigned weight, needs;
    const char *text;
};

#define PICK(g, rules) pick_rule(g, rules, COUNT_OF(rules))
const char *pick_rule(struct generator *g, const struct rule *rules, size_t count);

/* Writes a template after formatting it as printf does. Expressions in it have no side effects and
 * nest at most `depth` deep. Marks expand from left to right:
 *
 *   $T  `type`                         $U  the unsigned type in which `type` wraps
 *   $e  an expression of `type`        $a  an expression of any integer type
 *   $k  a constant of `type`           $d  a constant that is safe to divide by
 *   $n  a number from 1 to 31          $i  a uint that is good for an index
 *   $c  a condition                    $f  a float expression
 *   $v  a vector expression            $V, $S  the vector type, unsigned and signed
 *   $w  a swizzle                      $x  a value for each of the vector's components
 *
 * C leaves the order of arguments open, so at most one of them may draw a random number. */
void emit(struct generator *g, enum type type, int depth, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

const char *type_name(enum type type);
enum type random_type(struct generator *g);
const struct place *random_place(struct generator *g);

/* Writes about `statements` statements that contain no barrier, with labels of their own. */
void emit_region(struct generator *g, int statements);

/* Starts a line at the current indentation, and writes a template that ends it. */
#define LINE(g, type, ...)                                                                         \
    (fprintf((g)->out, "%*s", (int)(4 * (g)->indent), ""), emit(g, type, 2, __VA_ARGS__),          \
     fputc('\n', (g)->out))

static inline bool has(const struct generator *g, unsigned features) {
    return (g->features & features) == features;
}

static inline uint32_t below(struct generator *g, uint32_t limit) {
    return rng_below(&g->rng, limit);
}

#endif
