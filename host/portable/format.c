/* Each conversion is parsed here, and libc sees only a specification built from its checked parts.
 * One that is invalid, or has no argument, is copied as it stands. */
#include "host/portable/format.h"

#include "host/base/numbers.h"

#include <math.h>
#include <string.h>

enum { MAX_FIELD = 1 << 16 }; /* Of a width or precision */

static const char flag_characters[] = "-+ #0";

struct conversion {
    unsigned flags; /* Bit n is flag_characters[n]. */
    int width, precision;
    uint32_t elements; /* 0 for a scalar */
    uint32_t bytes;    /* 0 without a length modifier */
    char letter;
};

/* What is left of a record. */
struct arguments {
    const struct hd_format_tables *tables;
    const struct hd_binary_value *values;
    size_t value_count;
    const uint32_t *words;
    size_t word_count;
};

struct argument {
    const struct hd_binary_value *type;
    const uint32_t *words;
};

static bool take_argument(struct arguments *arguments, struct argument *argument) {
    if (!arguments->value_count)
        return false;
    const struct hd_binary_value *type = arguments->values;
    uint64_t words = type->elements * hd_divide_up(type->element_bytes, 4);
    if (words > arguments->word_count)
        return false;
    *argument = (struct argument){type, arguments->words};
    arguments->values++;
    arguments->value_count--;
    arguments->words += words;
    arguments->word_count -= words;
    return true;
}

static uint64_t element_bits(struct argument argument, size_t index) {
    if (argument.type->element_bytes < 8)
        return argument.words[index];
    return (uint64_t)argument.words[2 * index + 1] << 32 | argument.words[2 * index];
}

static uint64_t extend(uint64_t bits, uint32_t bytes, bool is_signed) {
    unsigned unused = 64 - 8 * bytes;
    return is_signed ? (uint64_t)((int64_t)(bits << unused) >> unused) : bits << unused >> unused;
}

static double half_magnitude(int exponent, int fraction) {
    if (exponent == 31)
        return fraction ? NAN : INFINITY;
    return exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
}

static double as_double(uint64_t bits, uint32_t bytes) {
    union {
        uint64_t bits;
        double wide;
        float single;
    } number = {bits};
    if (bytes == 2)
        return copysign(half_magnitude(bits >> 10 & 31, bits & 1023), bits & 0x8000 ? -1 : 1);
    return bytes == 8 ? number.wide : number.single;
}

static const char *string_of(const struct hd_format_tables *tables, uint32_t offset) {
    return offset < tables->strings_count ? tables->strings + offset : "";
}

/* A string of the kernel's constant data, which is never read past its end. */
static const char *string_at(const struct hd_format_tables *tables, uint32_t address) {
    uint32_t offset = address - tables->data_address, size = tables->kernel->data.count;
    if (offset >= size)
        return NULL;
    const char *text = (const char *)tables->data + tables->kernel->data.first + offset;
    return memchr(text, '\0', size - offset) ? text : NULL;
}

static int parse_digits(const char **cursor) {
    int number = 0;
    for (; **cursor >= '0' && **cursor <= '9'; ++*cursor)
        number = (int)hd_min(number * 10 + (**cursor - '0'), MAX_FIELD + 1);
    return number;
}

static bool parse_field(const char **cursor, struct arguments *arguments, int *field) {
    struct argument argument;
    if (**cursor != '*') {
        *field = parse_digits(cursor);
    } else if (++*cursor, take_argument(arguments, &argument)) {
        *field = (int32_t)argument.words[0];
    } else {
        return false;
    }
    return *field >= -MAX_FIELD && *field <= MAX_FIELD;
}

static uint32_t parse_length(const char **cursor) {
    static const struct {
        const char *text;
        uint32_t bytes;
    } lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 4}, {"t", 4}};
    for (size_t i = 0; i < HD_COUNT(lengths); i++) {
        size_t size = strlen(lengths[i].text);
        if (strncmp(*cursor, lengths[i].text, size) == 0) {
            *cursor += size;
            return lengths[i].bytes;
        }
    }
    return 0;
}

/* Starts after the percent sign. */
static bool parse_conversion(const char **cursor, struct arguments *arguments,
                             struct conversion *conversion) {
    *conversion = (struct conversion){.precision = -1};
    for (const char *flag; **cursor && (flag = strchr(flag_characters, **cursor)); ++*cursor)
        conversion->flags |= 1u << (flag - flag_characters);
    bool valid = parse_field(cursor, arguments, &conversion->width);
    if (**cursor == '.') {
        ++*cursor;
        valid &= parse_field(cursor, arguments, &conversion->precision);
    }
    if (**cursor == 'v') {
        ++*cursor;
        int n = parse_digits(cursor);
        valid &= n == 2 || n == 3 || n == 4 || n == 8 || n == 16;
        conversion->elements = (uint32_t)n;
    }
    conversion->bytes = parse_length(cursor);
    conversion->letter = **cursor;
    if (!conversion->letter)
        return false;
    ++*cursor;
    return valid && strchr(conversion->elements ? "diouxXfFeEgGaA" : "diouxXfFeEgGaAcsp",
                           conversion->letter);
}

enum { SPECIFICATION_SIZE = sizeof "%-+ #0*.*lld" };

static const char *specify(char text[SPECIFICATION_SIZE], const struct conversion *conversion,
                           const char *length) {
    char *end = text;
    *end++ = '%';
    for (size_t i = 0; flag_characters[i]; i++)
        if (conversion->flags >> i & 1)
            *end++ = flag_characters[i];
    end = stpcpy(stpcpy(end, "*.*"), length);
    *end++ = conversion->letter;
    *end = '\0';
    return text;
}

static void print_text(FILE *out, const struct conversion *conversion, const char *text,
                       size_t size) {
    bool left = conversion->flags & 1 || conversion->width < 0;
    int width = conversion->width < 0 ? -conversion->width : conversion->width;
    int padding = (size_t)width > size ? width - (int)size : 0;
    fprintf(out, "%*s", left ? 0 : padding, "");
    fwrite(text, 1, size, out);
    fprintf(out, "%*s", left ? padding : 0, "");
}

static void print_string(FILE *out, const struct conversion *conversion,
                         const struct hd_format_tables *tables, struct argument argument) {
    const char *text =
        argument.type->kind == HD_VALUE_POINTER ? string_at(tables, argument.words[0]) : NULL;
    if (!text)
        text = argument.words[0] ? "(not a string)" : "(null)";
    print_text(out, conversion, text,
               conversion->precision < 0 ? strlen(text) : strnlen(text, conversion->precision));
}

static void print_element(FILE *out, const struct conversion *conversion, uint64_t bits,
                          uint32_t element_bytes) {
    char text[sizeof "0x0123456789abcdef"];
    if (conversion->letter == 'c') {
        print_text(out, conversion, &(char){(char)bits}, 1);
    } else if (conversion->letter == 'p') {
        print_text(out, conversion, text,
                   (size_t)snprintf(text, sizeof text, "0x%llx", (unsigned long long)bits));
    } else if (strchr("diouxX", conversion->letter)) {
        bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
        uint32_t bytes = conversion->elements ? element_bytes : 4;
        bits = extend(bits, hd_min(conversion->bytes ? conversion->bytes : bytes, element_bytes),
                      is_signed);
        fprintf(out, specify(text, conversion, "ll"), conversion->width, conversion->precision,
                (long long)bits);
    } else {
        fprintf(out, specify(text, conversion, ""), conversion->width, conversion->precision,
                as_double(bits, element_bytes));
    }
}

static bool convert(FILE *out, const char **cursor, struct arguments *arguments) {
    struct conversion conversion;
    struct argument argument;
    if (!parse_conversion(cursor, arguments, &conversion) || !take_argument(arguments, &argument) ||
        conversion.elements > argument.type->elements)
        return false;
    if (conversion.letter == 's') {
        print_string(out, &conversion, arguments->tables, argument);
        return true;
    }
    for (size_t i = 0; i < hd_max(conversion.elements, 1); i++) {
        if (i)
            fputc(',', out);
        print_element(out, &conversion, element_bits(argument, i), argument.type->element_bytes);
    }
    return true;
}

static void format_text(FILE *out, const char *cursor, struct arguments *arguments) {
    while (*cursor) {
        const char *start = cursor++;
        if (*start != '%')
            fputc(*start, out);
        else if (*cursor == '%')
            fputc(*cursor++, out);
        else if (!convert(out, &cursor, arguments))
            fwrite(start, 1, (size_t)(cursor - start), out);
    }
}

void hd_print_record(const struct hd_format_tables *tables, const uint32_t *words, size_t count,
                     FILE *out) {
    if (!count || words[0] >= tables->kernel->formats.count) {
        fputs("(not a printf record)\n", out);
        return;
    }
    const struct hd_binary_format *format =
        &tables->formats[tables->kernel->formats.first + words[0]];
    size_t header = format->text == HD_FORMAT_IN_DATA ? 2 : 1;
    const char *text = header == 1  ? string_of(tables, format->text)
                       : count >= 2 ? string_at(tables, words[1])
                                    : NULL;
    if (!text) {
        fputs("(not a printf format)\n", out);
        return;
    }
    struct arguments arguments = {tables, tables->values + format->values.first,
                                  format->values.count, words + header, count - header};
    format_text(out, text, &arguments);
}
