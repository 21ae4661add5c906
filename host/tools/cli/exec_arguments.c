#include "host/tools/cli/exec_arguments.h"

#include "host/base/text.h"

#include <stdlib.h>
#include <string.h>

struct hd_exec_argument *hd_find_argument(const struct hd_exec_arguments *arguments,
                                          const char *word, struct hd_error *error) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < arguments->count; i++)
        if (strlen(arguments->each[i].name) == length &&
            !strncmp(arguments->each[i].name, word, length))
            return &arguments->each[i];
    hd_error_format(error, "the kernel has no argument `%.*s`; it has%s", (int)length, word,
                    arguments->count ? ":" : " none");
    for (size_t i = 0; i < arguments->count; i++)
        hd_error_append(error, " %s", arguments->each[i].name);
    return NULL;
}

/* Takes a type, an access and a format from the start of a value. */
static const char *past_prefixes(struct hd_exec_argument *argument, const char *text) {
    for (size_t length; text[length = strcspn(text, ":")]; text += length + 1) {
        struct hd_type type = hd_find_type(text, length);
        if (type.bytes)
            argument->array.type = type;
        else if (hd_is_buffer(argument) && strncmp(text, "ro:", 3) == 0)
            argument->access = CL_MEM_READ_ONLY;
        else if (hd_is_buffer(argument) && strncmp(text, "wo:", 3) == 0)
            argument->access = CL_MEM_WRITE_ONLY;
        else if (!hd_take_format(&argument->file, text, length))
            break;
    }
    return text;
}

static bool read_local_size(struct hd_exec_argument *argument, const char *text,
                            struct hd_error *error) {
    uint32_t count;
    if (!hd_parse_count(text, &count) || !count)
        return HD_ERROR(error, "local memory takes a number of elements, not `%.40s`", text);
    argument->array.bytes.size = count * hd_type_bytes(argument->array.type);
    return argument->array.type.bytes ||
           HD_ERROR(error, "its type has no known size; give bytes, as in `char:256`");
}

static bool read_value(struct hd_exec_argument *argument, const char *text, size_t limit,
                       struct hd_error *error) {
    text = past_prefixes(argument, text);
    if (argument->declared->kind == HD_ARGUMENT_LOCAL)
        return read_local_size(argument, text, error);
    if (hd_is_buffer(argument) && strcasecmp(text, "null") == 0)
        return true;
    struct hd_data_file *file = &argument->file;
    file->path = *text == '@' ? text + 1 : NULL;
    if (!file->path && (file->format || file->decimal_comma))
        return HD_ERROR(error, "a format goes before a file, as in `csv:@FILE`");
    if (!argument->array.type.bytes && (!file->path || hd_format_of(file) != HD_RAW))
        return HD_ERROR(error,
                        "its type is not a plain number or vector; put one first, as in `float:`");
    argument->array.limit = limit;
    if (file->path ? !hd_load_array(file, &argument->array, error)
                   : !hd_parse_values(text, &argument->array, error))
        return false;
    return hd_is_buffer(argument) || argument->array.bytes.size == argument->declared->size ||
           HD_ERROR(error, "it takes %u bytes, and this value has %zu", argument->declared->size,
                    argument->array.bytes.size);
}

static bool read_word(struct hd_exec_arguments *arguments, const char *word, size_t limit,
                      struct hd_error *error) {
    const char *equals = strchr(word, '=');
    if (!equals)
        return HD_ERROR(error, "`%.80s` is not NAME=VALUE; see `heddle exec --help`", word);
    struct hd_exec_argument *argument = hd_find_argument(arguments, word, error);
    if (!argument)
        return false;
    if (argument->is_given)
        return HD_ERROR(error, "`%s` is given twice", argument->name);
    argument->is_given = true;
    struct hd_error problem;
    return read_value(argument, equals + 1, limit, &problem) ||
           HD_ERROR(error, "`%s` (%s): %s", argument->name, argument->type_name, problem.text);
}

bool hd_read_arguments(struct hd_exec_arguments *arguments, const struct hd_binary *binary,
                       const struct hd_binary_kernel *kernel, char **words, size_t word_count,
                       size_t limit, struct hd_error *error) {
    *arguments =
        (struct hd_exec_arguments){0, calloc(kernel->arguments.count + 1, sizeof *arguments->each)};
    if (!arguments->each)
        return HD_NO_MEMORY(error);
    for (; arguments->count < kernel->arguments.count; arguments->count++) {
        const struct hd_binary_argument *declared =
            &binary->arguments[kernel->arguments.first + arguments->count];
        const char *name = hd_binary_string(binary, declared->name),
                   *type = hd_binary_string(binary, declared->type_name);
        if (declared->kind == HD_ARGUMENT_IMAGE || declared->kind == HD_ARGUMENT_SAMPLER)
            return HD_ERROR(error, "`%s` is an image or a sampler, which needs a host program",
                            name);
        /* Assembly need not name types. */
        const char *known = *type ? type : "int";
        arguments->each[arguments->count] = (struct hd_exec_argument){
            declared, name, known, .array.type = hd_find_type(known, strlen(known)),
            .access = CL_MEM_READ_WRITE};
    }
    for (size_t i = 0; i < word_count; i++)
        if (!read_word(arguments, words[i], limit, error))
            return false;
    for (const struct hd_exec_argument *argument = arguments->each;
         argument < arguments->each + arguments->count; argument++)
        if (!argument->is_given)
            return HD_ERROR(error, "`%s` (%s) needs a value, as in `%s=%s`", argument->name,
                            argument->type_name, argument->name,
                            hd_is_buffer(argument) ? "zeros:64" : "1");
    return true;
}

void hd_free_arguments(struct hd_exec_arguments *arguments) {
    for (size_t i = 0; i < arguments->count; i++) {
        free(arguments->each[i].array.bytes.data);
        if (arguments->each[i].buffer)
            clReleaseMemObject(arguments->each[i].buffer);
    }
    free(arguments->each);
}
