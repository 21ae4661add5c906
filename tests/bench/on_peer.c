#include "tests/bench/benchmark.h"
#include "tests/bench/peer/peer.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_BYTES = 32 << 20, LINE_BYTES = 32 };

static void load_program(const char *folder, const char *name, uint8_t *memory) {
    char *path = check_format("%s/../%s.bin", folder, name);
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fread(memory, 1, PEER_STACK_TOP, file), "cannot read %s; run make bench", path);
    fclose(file);
    free(path);
}

struct measurement run_on_peer(const char *folder, const struct benchmark *benchmark,
                               const struct problem *problem) {
    char *path = check_format("%s/peer.so", folder);
    void *library = dlopen(path, RTLD_NOW);
    REQUIRE(library, "%s; run make bench", dlerror());
    free(path);

    uint8_t *memory = check_calloc(MEMORY_BYTES, 1);
    load_program(folder, benchmark->name, memory);
    memcpy(memory + PEER_NUMBERS, problem->numbers, sizeof problem->numbers);
    void *results[MAX_ARRAYS] = {0};
    uint32_t address = PEER_DATA;
    for (size_t n = 0; n < problem->array_count; n++) {
        const struct array *array = &problem->arrays[n];
        memcpy(memory + PEER_ARRAYS + n * sizeof address, &address, sizeof address);
        results[n] = memcpy(memory + address, array->data, array->bytes);
        /* The gap keeps the arrays apart in a direct-mapped cache and in the SDRAM's banks. */
        address +=
            (array->bytes + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES + 1024 + 8 * LINE_BYTES;
    }

    struct measurement measurement = {0};
    peer_function *run = (peer_function *)dlsym(library, "peer_run");
    const char *failure = run(memory, MEMORY_BYTES, &measurement.cycles);
    REQUIRE(!failure, "on the soft CPU, %s", failure);
    measurement.correct = is_answer(benchmark, problem, false, results);
    free(memory);
    return measurement;
}
