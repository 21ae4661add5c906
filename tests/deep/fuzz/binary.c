/* Program binaries, for the runtime's reader and the compiler's. What the runtime accepts is then
 * used as a launch would use it. */
#include "host/base/numbers.h"
#include "host/driver/launch/launch.h"
#include "host/driver/printf/printf.h"
#include "tests/deep/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static volatile size_t sink;

static void touch(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        sink += ((const uint8_t *)bytes)[i];
}

static void print_each_format(const struct hd_binary *binary,
                              const struct hd_binary_kernel *kernel) {
    struct hd_printer printer = {.binary = binary, .kernel = kernel};
    for (uint32_t format = 0; format < hd_min(kernel->formats.count, 8); format++)
        hd_format_record(&printer, (uint32_t[8]){format, 0, 1, 2, 3}, 8, stdout);
}

static void use_kernel(const struct hd_binary *binary, const struct hd_binary_kernel *kernel) {
#define TOUCH(table)                                                                               \
    touch(binary->table + kernel->table.first, kernel->table.count * sizeof *binary->table)
    TOUCH(code), TOUCH(data), TOUCH(literals), TOUCH(lines);
    for (size_t i = 0; i < kernel->relocations.count; i++)
        touch(binary->data + kernel->data.first +
                  binary->relocations[kernel->relocations.first + i],
              4);
    print_each_format(binary, kernel);

    struct hd_launch launch = {.binary = binary, .kernel = kernel};
    launch.arguments = calloc(kernel->arguments.count + 1, sizeof *launch.arguments);
    for (size_t i = 0; i < kernel->arguments.count; i++) {
        const struct hd_binary_argument *declared = hd_declared_argument(&launch, i);
        sink += strlen(hd_binary_string(binary, declared->name));
        ENSURE((uint64_t)declared->offset + declared->size <=
               (declared->place == HD_PLACE_BANK ? 4 * HD_BANK_WORDS : kernel->block_bytes));
        launch.arguments[i].number = 4;
    }
    const struct hd_binary_checks *checks = hd_kernel_checks(&launch);
    if (checks)
        touch(binary->labels + checks->labels.first, checks->labels.count * sizeof *binary->labels);
    sink += hd_footprint(&launch).shadow;
    sink += hd_local_bytes(&launch, kernel->arguments.count);
    ENSURE(hd_binary_find_kernel(binary, hd_kernel_name(&launch)));
    free(launch.arguments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct hd_error error = {0};
    struct hd_binary *binary = hd_binary_parse(data, size, &error);
    ENSURE(binary || *error.text);
    for (size_t i = 0; binary && i < binary->kernels_count; i++)
        use_kernel(binary, &binary->kernels[i]);
    hd_binary_drop(binary);
    compiler_reads_binary(data, size);
    return 0;
}
