/* The expressions of `print`, conditions and watchpoints: OpenCL C's, without those that assign,
 * cast or call. It is a recursive descent that computes as it goes. */
#include "host/base/numbers.h"
#include "host/base/text.h"
#include "host/tools/debugger/debugger.h"

#include <ctype.h>
#include <stdlib.h>

enum { NAME_BYTES = 128, MAX_REPEAT = 1 << 20 };

static const struct hd_type int_type = {HD_TYPE_SIGNED, "int", .bytes = 4},
                            uint_type = {HD_TYPE_UNSIGNED, "uint", .bytes = 4},
                            long_type = {HD_TYPE_SIGNED, "long", .bytes = 8},
                            ulong_type = {HD_TYPE_UNSIGNED, "ulong", .bytes = 8},
                            float_type = {HD_TYPE_FLOAT, "float", .bytes = 4},
                            double_type = {HD_TYPE_FLOAT, "double", .bytes = 8};

struct parser {
    const struct hd_scope *scope;
    const char *next;
    struct hd_error *error;
    bool failed;
    bool skipping; /* In an operand that && or || does not need, so that its values do not matter */
};

static struct hd_value integer(const struct hd_type *type, uint64_t bits) {
    return hd_make_value(type, &bits);
}

static struct hd_value real(const struct hd_type *type, double number) {
    float single = (float)number;
    return hd_make_value(type, type == &float_type ? (void *)&single : &number);
}

/* Keeps the first error. Its result lets parsing go on to its end. */
#define FAIL(parser, ...)                                                                          \
    ((parser)->failed ? (void)0 : hd_error_format((parser)->error, __VA_ARGS__),                   \
     (parser)->failed = true, integer(&int_type, 0))

static bool accept(struct parser *parser, const char *token) {
    parser->next += strspn(parser->next, HD_BLANKS);
    bool found = !parser->failed && strncmp(parser->next, token, strlen(token)) == 0;
    parser->next += found ? strlen(token) : 0;
    return found;
}

static void expect(struct parser *parser, const char *token) {
    if (!accept(parser, token))
        FAIL(parser, "a `%s` is missing", token);
}

static void take_name(struct parser *parser, char name[NAME_BYTES]) {
    size_t length = 0;
    accept(parser, "");
    while (isalnum((unsigned char)parser->next[length]) || parser->next[length] == '_' ||
           parser->next[length] & 0x80)
        length++;
    snprintf(name, NAME_BYTES, "%.*s", (int)length, parser->next);
    parser->next += length;
}

/* ---- Arithmetic ---- */

static uint64_t bits_of(struct parser *parser, struct hd_value value) {
    struct hd_error error;
    uint64_t bits;
    if (!hd_read_bits(parser->scope, &value, &bits, &error) && !parser->skipping)
        FAIL(parser, "%s", error.text);
    return bits;
}

static double real_of(struct parser *parser, struct hd_value value) {
    uint64_t bits = bits_of(parser, value);
    return value.type->kind == HD_TYPE_FLOAT    ? hd_float_of(value.type, bits)
           : value.type->kind == HD_TYPE_SIGNED ? (double)(int64_t)bits
                                                : (double)bits;
}

static uint32_t index_of(struct parser *parser, struct hd_value value) {
    if (value.type->kind >= HD_TYPE_FLOAT)
        FAIL(parser, "an index must be an integer");
    return bits_of(parser, value);
}

static struct hd_value address_of(struct parser *parser, struct hd_value value) {
    if (!value.in_memory)
        return FAIL(parser, "that value is not in memory");
    return integer(hd_pointer_type(&parser->scope->debugger->symbols, value.type), value.address);
}

static struct hd_value decay(struct parser *parser, struct hd_value value) {
    return value.type->kind == HD_TYPE_ARRAY ? address_of(parser, hd_part(parser->scope, &value, 0))
                                             : value;
}

/* C's usual conversions. A pointer counts as a uint. */
static const struct hd_type *common_type(const struct hd_type *a, const struct hd_type *b) {
    if (a->kind == HD_TYPE_FLOAT || b->kind == HD_TYPE_FLOAT)
        return (a->kind == HD_TYPE_FLOAT && a->bytes == 8) ||
                       (b->kind == HD_TYPE_FLOAT && b->bytes == 8)
                   ? &double_type
                   : &float_type;
    uint32_t bytes = hd_max(hd_max(a->bytes, b->bytes), 4);
    bool is_unsigned = (a->bytes == bytes && a->kind != HD_TYPE_SIGNED) ||
                       (b->bytes == bytes && b->kind != HD_TYPE_SIGNED);
    return bytes == 8    ? (is_unsigned ? &ulong_type : &long_type)
           : is_unsigned ? &uint_type
                         : &int_type;
}

/* Longer tokens come before their beginnings. A comparison has the outcomes for which it holds. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
static const struct operation {
    const char *token;
    int precedence, holds;
} operations[] = {{"||", 1, 0},
                  {"&&", 2, 0},
                  {"|", 3, 0},
                  {"^", 4, 0},
                  {"&", 5, 0},
                  {"==", 6, EQUAL},
                  {"!=", 6, LESS | GREATER | UNORDERED},
                  {"<<", 8, 0},
                  {">>", 8, 0},
                  {"<=", 7, LESS | EQUAL},
                  {">=", 7, GREATER | EQUAL},
                  {"<", 7, LESS},
                  {">", 7, GREATER},
                  {"@", 9, 0},
                  {"+", 10, 0},
                  {"-", 10, 0},
                  {"*", 11, 0},
                  {"/", 11, 0},
                  {"%", 11, 0}};

static struct hd_value apply_to_reals(struct parser *parser, const struct operation *operation,
                                      const struct hd_type *type, double a, double b) {
    char sign = *operation->token;
    if (operation->holds)
        return integer(&int_type, !!(operation->holds & (a < b    ? LESS
                                                         : a > b  ? GREATER
                                                         : a == b ? EQUAL
                                                                  : UNORDERED)));
    if (!strchr("+-*/", sign))
        return FAIL(parser, "`%s` needs integers", operation->token);
    return real(type, sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b);
}

static struct hd_value apply_to_integers(struct parser *parser, const struct operation *operation,
                                         const struct hd_type *type, uint64_t a, uint64_t b) {
    bool is_signed = type->kind == HD_TYPE_SIGNED;
    __int128 x = is_signed ? (__int128)(int64_t)a : a, y = is_signed ? (__int128)(int64_t)b : b;
    unsigned shift = b % (8 * (uint64_t)type->bytes);
    if (operation->holds)
        return integer(&int_type, !!(operation->holds & (x < y ? LESS : x > y ? GREATER : EQUAL)));
    switch (*operation->token) {
    case '|':
        return integer(type, a | b);
    case '^':
        return integer(type, a ^ b);
    case '&':
        return integer(type, a & b);
    case '<':
        return integer(type, a << shift);
    case '>':
        return integer(type, x >> shift);
    case '+':
        return integer(type, a + b);
    case '-':
        return integer(type, a - b);
    case '*':
        return integer(type, a * b);
    default:
        if (!y)
            return parser->skipping ? integer(type, 0) : FAIL(parser, "that divides by zero");
        return integer(type, *operation->token == '/' ? x / y : x % y);
    }
}

static struct hd_value repeat(struct parser *parser, struct hd_value first, uint32_t count) {
    if (!first.in_memory || !count || count > MAX_REPEAT)
        return FAIL(parser, "`@` takes an element in memory and a count, as in data[4]@8");
    first.type = hd_array_type(&parser->scope->debugger->symbols, first.type, count);
    return first;
}

static struct hd_value apply(struct parser *parser, const struct operation *operation,
                             struct hd_value a, struct hd_value b) {
    char sign = *operation->token;
    if (sign == '@')
        return repeat(parser, a, index_of(parser, b));
    a = decay(parser, a), b = decay(parser, b);
    if (sign == '+' && b.type->kind == HD_TYPE_POINTER && a.type->kind != HD_TYPE_POINTER)
        return apply(parser, operation, b, a);
    if (a.type->kind == HD_TYPE_POINTER && (sign == '+' || sign == '-')) {
        int32_t unit = hd_max(a.type->target->bytes, 1);
        uint32_t address = bits_of(parser, a);
        if (sign == '-' && b.type->kind == HD_TYPE_POINTER)
            return integer(&int_type, (int32_t)(address - bits_of(parser, b)) / unit);
        uint32_t step = index_of(parser, b) * unit;
        return integer(a.type, sign == '+' ? address + step : address - step);
    }
    bool shifts = !operation->holds && (sign == '<' || sign == '>');
    const struct hd_type *type = common_type(a.type, shifts ? a.type : b.type);
    if (type->kind == HD_TYPE_FLOAT)
        return apply_to_reals(parser, operation, type,
                              real_of(parser, real(type, real_of(parser, a))),
                              real_of(parser, real(type, real_of(parser, b))));
    return apply_to_integers(parser, operation, type,
                             bits_of(parser, integer(type, bits_of(parser, a))),
                             bits_of(parser, integer(type, bits_of(parser, b))));
}

/* ---- The grammar ---- */

static struct hd_value expression(struct parser *parser, int precedence);

static struct hd_value literal(struct parser *parser) {
    char *end, *real_end;
    uint64_t whole = strtoull(parser->next, &end, 0);
    double number = strtod(parser->next, &real_end);
    if (real_end > end) {
        parser->next = real_end + (tolower((unsigned char)*real_end) == 'f');
        return real(&float_type, number);
    }
    size_t suffix = strspn(end, "uUlL");
    bool is_long = whole > UINT32_MAX || strcspn(end, "lL") < suffix;
    bool is_unsigned = strcspn(end, "uU") < suffix || whole > (is_long ? INT64_MAX : INT32_MAX);
    parser->next = end + suffix;
    return integer(is_long ? (is_unsigned ? &ulong_type : &long_type)
                           : (is_unsigned ? &uint_type : &int_type),
                   whole);
}

static struct hd_value work_item_function(struct parser *parser, const char *name) {
    const struct hd_launch *launch = parser->scope->debugger->launch;
    uint32_t dimension = index_of(parser, expression(parser, 0)), id[3];
    expect(parser, ")");
    if (dimension > 2)
        return FAIL(parser, "a dimension is 0, 1 or 2");
    hd_global_id(parser->scope->debugger, parser->scope->place, id);
    uint32_t size = launch->local[dimension], index = id[dimension] - launch->offset[dimension];
    const struct {
        const char *name;
        uint32_t value;
    } functions[] = {{"get_global_id", id[dimension]},
                     {"get_local_id", index % size},
                     {"get_group_id", index / size},
                     {"get_global_size", launch->global[dimension]},
                     {"get_local_size", size},
                     {"get_num_groups", launch->global[dimension] / size},
                     {"get_global_offset", launch->offset[dimension]}};
    for (size_t i = 0; i < HD_COUNT(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return integer(&uint_type, functions[i].value);
    return FAIL(parser, "`%s` cannot be called here; only get_global_id and its kind can", name);
}

static struct hd_value primary(struct parser *parser) {
    struct hd_symbols *symbols = &parser->scope->debugger->symbols;
    if (accept(parser, "(")) {
        struct hd_value inner = expression(parser, 0);
        expect(parser, ")");
        return inner;
    }
    if (isdigit((unsigned char)parser->next[*parser->next == '.']))
        return literal(parser);
    char name[NAME_BYTES];
    take_name(parser, name);
    struct hd_variable variable;
    if (!*name)
        return FAIL(parser, "a name or a number is missing");
    if (accept(parser, "("))
        return work_item_function(parser, name);
    if (hd_find_variable(symbols, &parser->scope->frame, name, &variable))
        return hd_locate(parser->scope, &variable);
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0)
        return integer(&int_type, *name == 't');
    if (!symbols->dwarf)
        return FAIL(parser, "this kernel has no names; build it from OpenCL C, or make its binary "
                            "with `heddle-cc --debug`");
    return FAIL(parser, "there is no `%s` at this line of %s", name, parser->scope->frame.function);
}

static struct hd_value element(struct parser *parser, struct hd_value whole, uint32_t index) {
    const struct hd_type *type = whole.type;
    if (!type->target || type->target->kind == HD_TYPE_OPAQUE)
        return FAIL(parser, "a value of type %s has no elements", type->name);
    if (type->kind != HD_TYPE_POINTER && index >= type->count && !parser->skipping)
        return FAIL(parser, "index %d is outside the %u elements of that %s", (int32_t)index,
                    type->count, type->name);
    return hd_part(parser->scope, &whole, index);
}

static bool find_member(const struct hd_scope *scope, struct hd_value *value, const char *name) {
    const struct hd_type *type = value->type;
    for (uint32_t i = 0; type->kind == HD_TYPE_RECORD && i < type->count; i++) {
        struct hd_value part = hd_part(scope, value, i);
        if (*type->members[i].name ? strcmp(type->members[i].name, name) == 0
                                   : find_member(scope, &part, name))
            return *value = part, true;
    }
    return false;
}

static struct hd_value member(struct parser *parser, struct hd_value whole) {
    static const char axes[] = "xyzw";
    char name[NAME_BYTES];
    take_name(parser, name);
    if (whole.type->kind == HD_TYPE_VECTOR && strlen(name) == 1 && strchr(axes, *name))
        return element(parser, whole, strchr(axes, *name) - axes);
    if (whole.type->kind == HD_TYPE_VECTOR && strlen(name) == 2 &&
        tolower((unsigned char)*name) == 's' && isxdigit((unsigned char)name[1]))
        return element(parser, whole, strtoul(name + 1, NULL, 16));
    return find_member(parser->scope, &whole, name)
               ? whole
               : FAIL(parser, "a value of type %s has no member `%s`", whole.type->name, name);
}

static struct hd_value postfix(struct parser *parser) {
    for (struct hd_value value = primary(parser);;) {
        if (accept(parser, "[")) {
            value = element(parser, value, index_of(parser, expression(parser, 0)));
            expect(parser, "]");
        } else if (accept(parser, ".")) {
            value = member(parser, value);
        } else if (accept(parser, "->")) {
            value = member(parser, element(parser, value, 0));
        } else {
            return value;
        }
    }
}

static struct hd_value unary(struct parser *parser) {
    if (accept(parser, "*"))
        return element(parser, unary(parser), 0);
    if (accept(parser, "&"))
        return address_of(parser, unary(parser));
    if (accept(parser, "!"))
        return integer(&int_type, real_of(parser, unary(parser)) == 0);
    if (accept(parser, "-"))
        return apply(parser, &(struct operation){"*", 0, 0}, integer(&int_type, -1), unary(parser));
    if (accept(parser, "~"))
        return apply(parser, &(struct operation){"^", 0, 0}, integer(&int_type, -1), unary(parser));
    return postfix(parser);
}

static struct hd_value logical(struct parser *parser, const struct operation *operation,
                               struct hd_value left) {
    bool first = real_of(parser, left) != 0, decides = first == (*operation->token == '|');
    bool was_skipping = parser->skipping;
    parser->skipping |= decides;
    bool second = real_of(parser, expression(parser, operation->precedence)) != 0;
    parser->skipping = was_skipping;
    return integer(&int_type, decides ? first : second);
}

/* Takes the operations that bind more tightly than `precedence`. */
static struct hd_value expression(struct parser *parser, int precedence) {
    for (struct hd_value value = unary(parser);;) {
        const char *before = parser->next;
        const struct operation *operation = operations, *end = operations + HD_COUNT(operations);
        while (operation < end && !accept(parser, operation->token))
            operation++;
        if (operation == end || operation->precedence <= precedence) {
            parser->next = before;
            return value;
        }
        bool is_logical = operation < operations + 2;
        value = is_logical
                    ? logical(parser, operation, value)
                    : apply(parser, operation, value, expression(parser, operation->precedence));
    }
}

bool hd_evaluate(const struct hd_scope *scope, const char *text, struct hd_value *value,
                 struct hd_error *error) {
    struct parser parser = {scope, text, error, false, false};
    if (strlen(text) >= HD_MAX_COMMAND_BYTES)
        return HD_ERROR(error, "an expression may have %d characters", HD_MAX_COMMAND_BYTES - 1);
    *value = expression(&parser, 0);
    accept(&parser, ";");
    if (*parser.next)
        FAIL(&parser, "`%s` is not understood", parser.next);
    return !parser.failed;
}

bool hd_evaluate_condition(const struct hd_scope *scope, const char *text, bool *holds,
                           struct hd_error *error) {
    struct hd_value value;
    if (!hd_evaluate(scope, text, &value, error))
        return false;
    struct parser parser = {scope, "", error, false, false};
    *holds = real_of(&parser, value) != 0;
    return !parser.failed;
}
