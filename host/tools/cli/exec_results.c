#include "host/tools/cli/exec_results.h"

#include "host/base/numbers.h"
#include "host/tools/cli/commands.h"
#include "host/tools/cli/outputs.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RESULTS = 64, PREVIEW_ELEMENTS = 256 };

static struct result {
    const char *word; /* NAME to print, or NAME=FILE to save */
    struct hd_data_file file;
    struct hd_output *output;
    struct hd_exec_argument *argument;
    struct hd_array
        array; /* The argument's bytes, with the type and shape that they are shown in */
    char *contents;
    size_t size;
} results[MAX_RESULTS];
static size_t result_count;

/* ---- Options ---- */

static bool add_result(struct result result) {
    if (result_count == MAX_RESULTS)
        return hd_complain(false, "at most %d buffers can be printed or saved", MAX_RESULTS);
    results[result_count++] = result;
    return true;
}

bool hd_take_print(const char *text) {
    return strchr(text, '=') ? hd_complain(false, "--print takes only a buffer's name")
                             : add_result((struct result){.word = text});
}

bool hd_take_save(const char *text) {
    struct result result = {.word = text};
    const char *path = strchr(text, '=');
    if (!path++)
        return hd_complain(false, "--save takes NAME=FILE");
    size_t length = strcspn(path, ":");
    result.file.path =
        path[length] && hd_take_format(&result.file, path, length) ? path + length + 1 : path;
    return (result.output = hd_add_output("--save", result.file.path)) && add_result(result);
}

/* ---- Shapes ---- */

/* A buffer of an unknown type is shown as bytes. */
static struct hd_array as_shown(const struct hd_exec_argument *argument) {
    struct hd_array array = argument->array;
    if (!array.type.bytes)
        array.type = (struct hd_type){HD_UNSIGNED, 1, 1};
    return array;
}

static bool same_shape(const struct hd_shape *a, const struct hd_shape *b) {
    return a->rank == b->rank && memcmp(a->size, b->size, a->rank * sizeof *a->size) == 0;
}

/* The shape of the other arguments with this many numbers, if they agree on it. */
static struct hd_shape shape_of_peers(const struct hd_exec_arguments *arguments, size_t count) {
    struct hd_shape shape = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        const struct hd_shape *other = &arguments->each[i].array.shape;
        if (!other->is_known || other->rank < 2 || hd_shape_numbers(other) != count)
            continue;
        if (shape.is_known && !same_shape(&shape, other))
            return (struct hd_shape){0};
        shape = *other;
    }
    return shape;
}

/* Gives each point of `grid` an equal share of the numbers, if there is one. */
static struct hd_shape spread(struct hd_shape grid, const struct hd_array *array) {
    uint64_t points = hd_shape_numbers(&grid), count = hd_count_numbers(array);
    grid.is_known = grid.rank > 1 && count % points == 0 && count / points % array->type.width == 0;
    if (count > points)
        grid.size[grid.rank++] = count / points;
    return grid;
}

static struct hd_shape shape_of_pixels(const struct hd_exec_arguments *arguments,
                                       const struct hd_array *array) {
    for (size_t i = 0; i < arguments->count; i++) {
        struct hd_shape grid = arguments->each[i].array.shape;
        grid.rank = 2;
        if (grid.sample_bits && (grid = spread(grid, array)).is_known)
            return grid;
    }
    return (struct hd_shape){0};
}

static struct hd_shape choose_shape(const struct hd_exec_arguments *arguments,
                                    const struct hd_array *array, struct hd_shape range) {
    size_t count = hd_count_numbers(array), width = array->type.width;
    struct hd_shape shape = array->shape;
    if (!shape.is_known)
        shape = shape_of_peers(arguments, count);
    if (!shape.is_known)
        shape = spread(range, array);
    if (!shape.is_known)
        shape = shape_of_pixels(arguments, array);
    return shape.is_known
               ? shape
               : (struct hd_shape){false, width > 1 ? 2 : 1, .size = {count / width, width}};
}

bool hd_plan_results(struct hd_exec_arguments *arguments, unsigned dimensions,
                     const size_t range[3]) {
    struct hd_shape grid = {0};
    struct hd_error error;
    while (dimensions > 2 && range[dimensions - 1] == 1)
        dimensions--;
    while (dimensions)
        grid.size[grid.rank++] = range[--dimensions];
    for (struct result *result = results; result < results + result_count; result++) {
        struct hd_exec_argument *argument = hd_find_argument(arguments, result->word, &error);
        if (!argument)
            return hd_complain(false, "%s", error.text);
        if (!hd_is_buffer(argument) || !argument->array.bytes.data)
            return hd_complain(false, "`%s` is not a buffer, so it has no result", argument->name);
        result->argument = argument;
        result->array = as_shown(argument);
        result->array.shape = choose_shape(arguments, &result->array, grid);
        if (result->output && !hd_can_save_array(&result->file, &result->array, &error))
            return hd_complain(false, "%s", error.text);
    }
    return true;
}

/* ---- After the launch ---- */

static bool fetch(cl_command_queue queue, const struct hd_exec_argument *argument) {
    return clEnqueueReadBuffer(queue, argument->buffer, CL_TRUE, 0, argument->array.bytes.size,
                               argument->array.bytes.data, 0, NULL, NULL) == CL_SUCCESS;
}

static void print(const struct hd_exec_argument *argument, size_t limit) {
    struct hd_array array = as_shown(argument);
    printf("%s = ", argument->name);
    if (!hd_print_values(stdout, &array, ' ', limit))
        printf(" ... (--print %s shows all)", argument->name);
    putchar('\n');
}

static bool preview(cl_command_queue queue, const struct hd_exec_arguments *arguments) {
    for (const struct hd_exec_argument *argument = arguments->each;
         argument < arguments->each + arguments->count; argument++) {
        if (!argument->buffer || argument->access == CL_MEM_READ_ONLY ||
            argument->declared->kind != HD_ARGUMENT_GLOBAL ||
            argument->declared->qualifiers & HD_QUALIFIER_CONST)
            continue;
        if (!fetch(queue, argument))
            return false;
        print(argument, PREVIEW_ELEMENTS);
    }
    return true;
}

static bool make_contents(struct result *result) {
    struct hd_error error;
    FILE *out = open_memstream(&result->contents, &result->size);
    bool made = out && hd_save_array(out, &result->file, &result->array, &error);
    if (!out || ferror(out) | (fclose(out) != 0))
        made = HD_NO_MEMORY(&error);
    return made || hd_complain(false, "%s", error.text);
}

static bool save(const struct result *result) {
    FILE *out = hd_begin_output(result->output);
    if (out)
        fwrite(result->contents, 1, result->size, out);
    return out && hd_end_output(result->output, HD_REPLACE);
}

bool hd_deliver_results(cl_command_queue queue, struct hd_exec_arguments *arguments) {
    if (!result_count)
        return preview(queue, arguments);
    bool delivered = true;
    struct result *end = results + result_count;
    for (struct result *result = results; delivered && result < end; result++)
        delivered = fetch(queue, result->argument) && (!result->output || make_contents(result));
    for (struct result *result = results; result < end; result++) {
        if (delivered && result->output)
            delivered = save(result);
        else if (delivered)
            print(result->argument, SIZE_MAX);
        free(result->contents);
    }
    return delivered;
}
