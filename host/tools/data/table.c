/* Numbers as text: CSV, TSV, and .txt, whose lines need not be equally long. libcsv finds the
 * cells. What could mean two things is refused. */
#include "host/base/numbers.h"
#include "host/base/text.h"
#include "host/tools/data/formats.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SPACES " \t"
#define EMPTY_CELL "cell %zu is empty; fill it in or remove it"
#define ABOUT_COMMAS "put decimal-comma: before the @ if commas mark decimals"

/* ---- Lines ---- */

/* Such as #N/A, #DIV/0! and 1.#INF, which spreadsheets and C libraries write for no number. */
static bool is_error_value(const char *hash) {
    static const char *const words[] = {"#N/A", "#NA",  "#NV",  "#N/D", "#N/B",
                                        "#N/V", "#INF", "#IND", "#QNAN"};
    size_t length = strcspn(hash, "\",;" SPACES "\r\n");
    for (size_t i = 0; i < HD_COUNT(words); i++)
        if (strlen(words[i]) == length && strncasecmp(hash, words[i], length) == 0)
            return true;
    return length > 2 && strchr("!?", hash[length - 1]) && !islower((unsigned char)hash[1]) &&
           !islower((unsigned char)hash[2]);
}

/* The length of a line without its comment. */
static size_t data_length(const char *line) {
    size_t length = 0;
    for (bool quoted = false; line[length] && !strchr("\r\n", line[length]); length++) {
        quoted ^= line[length] == '"';
        if (line[length] == '#' && !quoted && !is_error_value(line + length))
            break;
    }
    /* Tabs before a comment only align it. */
    bool has_comment = line[length] == '#';
    while (length && (line[length - 1] == ' ' || (has_comment && line[length - 1] == '\t')))
        length--;
    return length;
}

/* Python's csv module ends lines in CR CR LF on Windows. */
static const char *next_line(const char *line) {
    line += hd_line_length(line);
    return hd_next_line(line + (strncmp(line, "\r\r\n", 3) == 0));
}

/* A semicolon or a tab between cells rules out the comma, which may then be part of a number. */
static char find_separator(const char *text, enum hd_format format, bool decimal_comma) {
    bool semicolon = false, tab = false, comma = false;
    for (const char *line = text; *line; line = next_line(line)) {
        size_t length = data_length(line);
        semicolon |= memchr(line, ';', length) != NULL;
        comma |= memchr(line, ',', length) != NULL;
        for (size_t i = 1; i < length; i++)
            tab |= line[i] == '\t' && !strchr("," SPACES, line[i - 1]) &&
                   i + strspn(line + i, SPACES) < length;
    }
    if (format == HD_TSV || (tab && !semicolon))
        return '\t';
    if (semicolon)
        return ';';
    return comma && !decimal_comma ? ',' : ' ';
}

/* ---- Cells ---- */

struct table {
    struct hd_array *array; /* Without bytes while the numbers are being counted */
    bool is_list, decimal_comma;
    char separator;
    struct hd_error *error;
    bool failed;

    size_t line, numbers, rows, columns, first_row_line;
    size_t gap_line;     /* A line without numbers, since the last one with */
    size_t cells, empty; /* Of this line; `empty` counts from 1, and is the first such cell */
    size_t row_numbers;
    bool is_ragged, is_wrapped, is_padded, has_more_than_digits;
    bool has_terminators; /* The first row ends in a separator, so all must. */
};

#define REFUSE(table, ...) ((table)->failed = true, hd_error_format((table)->error, __VA_ARGS__))

static bool has_leading_zero(const char *cell) {
    return cell[0] == '0' && isdigit((unsigned char)cell[1]);
}

static void refuse_cell(struct table *table, const char *cell, size_t length) {
    struct hd_error wanted = hd_describe_number(table->array->type);
    bool is_numeric = length == strspn(cell, "+-.,' " DIGITS) && strpbrk(cell, DIGITS);
    if (hd_is_number(cell, length))
        REFUSE(table, "`%.40s` is not %s", cell, wanted.text);
    else if (is_numeric && strpbrk(cell, ",' "))
        REFUSE(table,
               "`%.40s` could be one number or several; use one separator, none for "
               "thousands, and " ABOUT_COMMAS,
               cell);
    else if (!table->numbers && isalpha((unsigned char)*cell))
        REFUSE(table, "`%.40s` is not a number; if this line is a heading, put # before it", cell);
    else
        REFUSE(table, "`%.40s` is not a number", cell);
}

static void take_number(struct table *table, char *cell, size_t length) {
    uint8_t unused[sizeof(uint64_t)];
    uint8_t *place = table->array->bytes.data ? hd_number_at(table->array, table->numbers) : unused;
    char *comma = table->decimal_comma ? strchr(cell, ',') : NULL;
    if (table->decimal_comma && strchr(cell, '.'))
        REFUSE(table, "`%.40s` has a point, which beside decimal commas would mark thousands",
               cell);
    if (comma)
        *comma = '.';
    if (!table->failed && !hd_number_from_text(cell, length, table->array->type, place))
        refuse_cell(table, cell, length);
    table->is_padded |= !table->row_numbers && has_leading_zero(cell);
    if (!table->failed && table->separator == ',' && has_leading_zero(cell) && !table->is_padded)
        REFUSE(
            table,
            "`,%.40s` looks like the end of a number; remove marks of thousands, or " ABOUT_COMMAS,
            cell);
    table->numbers++;
    table->row_numbers++;
}

static void take_cell(void *text, size_t length, void *context) {
    struct table *table = context;
    if (table->failed || (!text && table->separator == ' '))
        return;
    table->cells++;
    char *cell = text;
    while (cell && length && strchr(SPACES, cell[length - 1]))
        cell[--length] = '\0';
    if (cell && length)
        take_number(table, cell, length);
    else if (!table->empty)
        table->empty = table->cells;
}

/* ---- Rows ---- */

/* As 1 234 567 */
static bool is_spaced_thousands(const char *line, size_t length) {
    const char *end = line + length, *at = line + strspn(line, " +-");
    size_t first = strspn(at, DIGITS), groups = 0;
    for (at += first; at < end && *at == ' ' && strspn(at + 1, DIGITS) == 3; at += 4)
        groups++;
    return first >= 1 && first <= 3 && groups && (at == end || *at == '.' || *at == ',');
}

static void refuse_first_row(struct table *table) {
    table->line = table->first_row_line;
    REFUSE(table, EMPTY_CELL, table->columns + 1);
}

static void end_row(struct table *table, const char *line, size_t length) {
    if (!table->row_numbers && table->cells == 1 && !table->gap_line) {
        REFUSE(table, EMPTY_CELL, table->cells);
        return;
    }
    if (!table->row_numbers) {
        /* A spreadsheet saves an empty cell of a lone column as an empty line. */
        bool is_gap =
            table->cells || (!table->is_list && table->columns == 1 && line[length] != '#');
        if (is_gap && table->rows && !table->gap_line)
            table->gap_line = table->line;
        return;
    }
    bool ends_in_separator = table->empty == table->cells;
    /* A list may be wrapped as C's are: with blanks after its commas, or one at a line's end. */
    bool runs_on = table->is_list && ends_in_separator;
    table->is_wrapped |= runs_on || (table->is_list && memmem(line, length, ", ", 2));
    if (!table->rows++) {
        table->columns = table->row_numbers;
        table->first_row_line = table->line;
        table->has_terminators = ends_in_separator && !table->is_list;
    }
    size_t sign = *line == '-';
    table->has_more_than_digits |= sign + strspn(line + sign, "," DIGITS) < length;
    table->is_ragged |= table->row_numbers != table->columns;
    if (table->gap_line) {
        table->line = table->gap_line;
        REFUSE(table, "this row is empty; fill it in or remove it");
    } else if (table->has_terminators && !table->empty) {
        refuse_first_row(table);
    } else if (table->empty && !runs_on && !(table->has_terminators && ends_in_separator)) {
        REFUSE(table, EMPTY_CELL, table->empty);
    } else if (!table->is_list && table->separator == ' ' && is_spaced_thousands(line, length)) {
        REFUSE(table, "`%.*s` could be one number or several; remove the blanks, or use commas",
               (int)hd_min(length, 40), line);
    } else if (table->is_ragged &&
               (!table->is_list || (table->separator != ' ' && !table->is_wrapped))) {
        REFUSE(table, "this row has %zu numbers, and line %zu has %zu%s", table->row_numbers,
               table->first_row_line, table->columns,
               table->separator == ',' ? "; " ABOUT_COMMAS : "");
    }
}

static bool read_rows(struct table *table, const char *text) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, (unsigned char)table->separator);
    for (const char *line = text; *line && !table->failed; line = next_line(line)) {
        size_t length = data_length(line);
        /* Blanks alone make no cell, and in a list they may indent. */
        size_t start = table->is_list ? hd_min(strspn(line, SPACES), length) : 0;
        if (table->is_list && table->separator == '\t' && table->rows && *line == '\t' &&
            start < length)
            start = 0;
        table->line++;
        table->cells = table->empty = table->row_numbers = 0;
        bool parsed = csv_parse(&parser, line + start, length - start, take_cell, NULL, table) ==
                          length - start &&
                      csv_fini(&parser, take_cell, NULL, table) == 0;
        if (!parsed && !table->failed)
            REFUSE(table, "its quotes do not enclose whole cells");
        if (!table->failed)
            end_row(table, line, length);
    }
    if (!table->failed && table->has_terminators && table->rows == 1)
        refuse_first_row(table);
    csv_free(&parser);
    return !table->failed;
}

bool hd_read_table(struct hd_bytes bytes, enum hd_format format, bool decimal_comma,
                   struct hd_array *array, size_t *line, struct hd_error *error) {
    const char *text = (const char *)bytes.data;
    if (strlen(text) != bytes.size)
        return HD_ERROR(error, "it is UTF-16, or not text at all; save it as UTF-8");
    text = hd_past_byte_order_mark(text);
    const struct table fresh = {array, format == HD_TXT, decimal_comma,
                                find_separator(text, format, decimal_comma), .error = error};
    struct table table = fresh;
    if (!read_rows(&table, text))
        return *line = table.line, false;
    if (!table.numbers)
        return HD_ERROR(error, "it has no numbers");
    if (!hd_allocate_numbers(array, table.numbers, error))
        return false;
    /* One row or column is a plain list. */
    if (table.rows > 1 && table.columns > 1 && !table.is_ragged)
        array->shape = (struct hd_shape){true, 2, .size = {table.rows, table.columns}};
    array->shape.may_be_decimals = array->shape.is_known && table.separator == ',' &&
                                   table.columns == 2 && !table.has_more_than_digits &&
                                   !table.has_terminators;
    table = fresh;
    return read_rows(&table, text);
}

/* ---- Files of other names ---- */

bool hd_reads_as_numbers(struct hd_bytes bytes, bool mostly) {
    bool is_wide = bytes.size > 2 &&
                   (!memcmp(bytes.data, "\377\376", 2) || !memcmp(bytes.data, "\376\377", 2));
    char *text = calloc(bytes.size + 1, 1), *end = text;
    bool is_text = text != NULL;
    for (size_t i = is_wide ? 2 : 0; is_text && i < bytes.size; i++) {
        if (bytes.data[i] || !is_wide)
            *end++ = (char)bytes.data[i];
        is_text = bytes.data[i] >= ' ' || isspace(bytes.data[i]) || (is_wide && !bytes.data[i]);
    }
    size_t numbers = 0, words = 0;
    for (const char *line = is_text ? hd_past_byte_order_mark(text) : ""; *line;
         line = next_line(line)) {
        const char *stop = line + data_length(line);
        for (const char *at = line; (at += strspn(at, "\"[],;" SPACES)) < stop;) {
            size_t length = hd_min(strcspn(at, "\"[],;" SPACES "\r\n"), (size_t)(stop - at));
            ++*(hd_is_number(at, length) ? &numbers : &words);
            at += length;
        }
    }
    free(text);
    return numbers && words <= (mostly ? numbers : 0);
}

/* ---- Saving ---- */

/* A number needs no quotes. */
void hd_write_table(FILE *out, const struct hd_array *array, char separator) {
    size_t count = hd_count_numbers(array);
    size_t columns = array->shape.rank > 1 ? count / array->shape.size[0] : array->type.width;
    for (size_t i = 0; i < count; i++) {
        hd_print_number(out, array, i);
        fputc((i + 1) % columns ? separator : '\n', out);
    }
}
