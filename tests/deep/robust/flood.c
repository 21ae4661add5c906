/* A million lines of printf, checked as they come through a pipe. */
#include "tests/unit/host/fixture.h"

#include <malloc.h>
#include <pthread.h>

enum { ITEMS = 1000, LINES = 1000, WARM_LINES = 50000 };

static struct {
    unsigned next[ITEMS];
    size_t lines, wrong, warm_heap, largest_heap;
} seen;

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void *read_lines(void *pipe) {
    for (char line[64], expected[64]; fgets(line, sizeof line, pipe); seen.lines++) {
        unsigned id = strtoul(line, NULL, 10) % ITEMS;
        snprintf(expected, sizeof expected, "%u says %u\n", id, seen.next[id]++);
        seen.wrong += strcmp(line, expected) != 0;
        if (seen.lines == WARM_LINES)
            seen.warm_heap = heap_bytes();
        if (seen.lines % WARM_LINES == 0 && heap_bytes() > seen.largest_heap)
            seen.largest_heap = heap_bytes();
    }
    return NULL;
}

static void a_million_lines_arrive_whole_in_constant_memory(void) {
    cl_kernel kernel =
        build_kernel("kernel void k(uint lines) {\n"
                     "    for (uint i = 0; i < lines; i++)\n"
                     "        printf(\"%u says %u\\n\", (uint)get_global_id(0), i);\n"
                     "}",
                     NULL);
    gpu_set_uint(kernel, 0, LINES);
    int ends[2], usual = dup(STDOUT_FILENO);
    pthread_t reader;
    FILE *output = usual >= 0 && pipe(ends) == 0 ? fdopen(ends[0], "r") : NULL;
    REQUIRE(output && pthread_create(&reader, NULL, read_lines, output) == 0, "no pipe");
    fflush(stdout);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    cl_int status = gpu_try_run(&gpu, kernel, (struct range){.global = {ITEMS}}, NULL);
    dup2(usual, STDOUT_FILENO);
    pthread_join(reader, NULL);
    fclose(output);

    CHECK_EQ(status, CL_SUCCESS);
    CHECK_EQ(seen.lines, ITEMS * LINES);
    CHECK_EQ(seen.wrong, 0);
    for (int id = 0; id < ITEMS; id++)
        CHECK_EQ(seen.next[id], LINES);
    CHECK_THAT(seen.largest_heap < seen.warm_heap + 65536, "the heap grew from %zu to %zu bytes",
               seen.warm_heap, seen.largest_heap);
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(a_million_lines_arrive_whole_in_constant_memory);
    return check_finish();
}
