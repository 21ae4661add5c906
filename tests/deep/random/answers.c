#include "tests/deep/random/answers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static char *answer_path(const char *folder, const struct batch *batch, uint32_t index) {
    XXH64_hash_t hash = XXH64(kernel_prelude, strlen(kernel_prelude), 0);
    hash = XXH64(batch->kernels[index], strlen(batch->kernels[index]), hash);
    hash = XXH64(batch->group_size, sizeof batch->group_size, hash);
    hash = XXH64(batch->input, sizeof batch->input, hash);
    return check_format("%s/%016llx.answer", folder, (unsigned long long)hash);
}

bool answer_load(const char *folder, const struct batch *batch, uint32_t index,
                 struct answer *answer) {
    char *path = answer_path(folder, batch, index);
    FILE *file = fopen(path, "rb");
    free(path);
    if (!file)
        return false;
    bool whole = fread(answer, sizeof *answer, 1, file) == 1;
    fclose(file);
    return whole;
}

/* Renames a finished file into place, because several runs may share the folder. */
static void answer_store(const char *folder, const struct batch *batch, uint32_t index,
                         const struct answer *answer) {
    char *path = answer_path(folder, batch, index);
    char *draft = check_format("%s.%d", path, getpid());
    FILE *file = fopen(draft, "wb");
    REQUIRE(file, "cannot create %s: %s", draft, strerror(errno));
    bool whole = fwrite(answer, sizeof *answer, 1, file) == 1;
    REQUIRE(fclose(file) == 0 && whole && rename(draft, path) == 0, "cannot write %s: %s", path,
            strerror(errno));
    free(draft);
    free(path);
}

/* These settings make PoCL compile each kernel once, in the quickest way, and keep nothing. */
static struct gpu open_pocl(void) {
    setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
    setenv("POCL_WORK_GROUP_METHOD", "loops", 0);
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    setenv("POCL_KERNEL_CACHE", "0", 0);
    return gpu_open("Portable Computing Language");
}

static bool has_all_answers(const char *folder, const struct batch *batch) {
    struct answer answer;
    for (uint32_t i = 0; i < batch->count; i++)
        if (!answer_load(folder, batch, i, &answer))
            return false;
    return true;
}

static void compute_batch(const struct gpu *pocl, const char *folder, const struct batch *batch) {
    char *source = batch_source(batch, false);
    cl_program program = gpu_build(pocl, source, "-w -cl-opt-disable");
    for (uint32_t i = 0; i < batch->count; i++) {
        struct answer answer;
        uint64_t cycles = 0;
        for (enum width width = NARROW; width < WIDTHS; width++)
            REQUIRE_CL(
                batch_run_one(pocl, program, batch, i, width, answer.output[width], &cycles));
        answer_store(folder, batch, i, &answer);
    }
    REQUIRE_CL(clReleaseProgram(program));
    free(source);
}

void answers_compute(const char *folder, uint32_t first_seed, uint32_t last_seed) {
    struct gpu pocl = {0};
    for (uint32_t seed = first_seed; seed <= last_seed;) {
        struct batch batch = batch_generate(seed, last_seed);
        if (!has_all_answers(folder, &batch)) {
            if (!pocl.context)
                pocl = open_pocl();
            compute_batch(&pocl, folder, &batch);
        }
        seed += batch.count;
        batch_free(&batch);
    }
    if (pocl.context)
        gpu_close(&pocl);
}
