#include "host/tools/cli/selftest_kernel.h"

#include "host/base/files.h"
#include "host/base/numbers.h"
#include "host/base/opencl.h"
#include "host/base/text.h"
#include "host/tools/cli/scratch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GROUPS = 2, MAX_ITEMS = GROUPS * HD_MAX_GROUP_SIZE };

static const char *const units[] = {"integers",     "multiplication", "floats",
                                    "local memory", "private memory", "atomics"};
enum { UNITS = HD_COUNT(units) };

/* It writes a word for each of the units. */
static const char *source =
    "kernel void selftest(global uint *out, local uint *shared, uint words) {\n"
    "    uint id = get_global_id(0), lid = get_local_id(0), size = get_local_size(0);\n"
    "    uint x = 0x9e3779b9 + id, y = ~id, sum = 0, own[8];\n"
    "    out += 6 * id;\n"
    "    for (uint n = 0; n < 4 + id % 5; n++) {\n"
    "        x ^= x << 13, x ^= x >> 17, x ^= x << 5;\n"
    "        y = x & 1 ? rotate(y, x) + x : y - ((int)x >> (y & 31));\n"
    "    }\n"
    "    out[0] = y;\n"
    "    out[1] = x * y ^ mul_hi(x, y) + mul_hi((int)y, (int)x >> 3);\n"
    "    float a = (int)x, b = as_float(y >> 9 | 0x3f000000);\n"
    "    out[2] = as_uint(fma(a, b, a * b - 1e9f)) + (int)(b * 1e6f) + (a < b);\n"
    "    for (uint i = lid; i < words; i += size) shared[i] = x ^ i << 16 ^ i;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (uint i = lid; i < words; i += size) sum = rotate(sum, 1u) + shared[words - 1 - i];\n"
    "    out[3] = sum;\n"
    "    for (uint i = 0; i < 8; i++) own[(i + x) & 7] = y >> i;\n"
    "    out[4] = own[y & 7];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    atomic_add(shared, y);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[5] = *shared;\n"
    "    if (id == 0) printf(\"%x %x\\n\", x, y);\n"
    "}\n";

struct answer {
    uint32_t words[MAX_ITEMS][UNITS];
    char printed[64];
};

#define CALL(name, ...)                                                                            \
    ((status = name(__VA_ARGS__)) == CL_SUCCESS || HD_ERROR(error, #name " failed with %d", status))
#define CREATE(object, name, ...)                                                                  \
    ((object = name(__VA_ARGS__, &status)) || HD_ERROR(error, #name " failed with %d", status))

/* The objects live until the process ends. */
static bool run_kernel(cl_device_id device, const struct hd_config *config, struct answer *answer,
                       struct hd_error *error) {
    cl_int status;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem out;
    cl_uint words = config->local_bytes / 4;
    size_t local = config->max_group_size, global = GROUPS * local;
    size_t size = global * sizeof answer->words[0];
    return CREATE(context, clCreateContext, NULL, 1, &device, NULL, NULL) &&
           CREATE(queue, clCreateCommandQueue, context, device, 0) &&
           CREATE(program, clCreateProgramWithSource, context, 1, &source, NULL) &&
           CALL(clBuildProgram, program, 0, NULL, "", NULL, NULL) &&
           CREATE(kernel, clCreateKernel, program, "selftest") &&
           CREATE(out, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, size, answer->words) &&
           CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), (const void *)&out) &&
           CALL(clSetKernelArg, kernel, 1, config->local_bytes, NULL) &&
           CALL(clSetKernelArg, kernel, 2, sizeof words, &words) &&
           CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL) &&
           CALL(clEnqueueReadBuffer, queue, out, true, 0, size, answer->words, 0, NULL, NULL);
}

static bool ask(cl_device_id device, const struct hd_config *config, struct answer *answer,
                struct hd_error *error) {
    fflush(stdout);
    int screen = dup(STDOUT_FILENO), file = memfd_create("printf", MFD_CLOEXEC);
    if (screen < 0 || file < 0 || dup2(file, STDOUT_FILENO) < 0)
        return HD_ERROR(error, "cannot collect the kernel's output: %s", strerror(errno));
    bool ran = run_kernel(device, config, answer, error);
    fflush(stdout);
    dup2(screen, STDOUT_FILENO);
    if (pread(file, answer->printed, sizeof answer->printed - 1, 0) > 0)
        answer->printed[strcspn(answer->printed, "\n")] = '\0';
    close(screen);
    close(file);
    return ran;
}

/* The policies are words, not numbers, and change no result. */
static bool write_config(const char *path, const struct hd_config *config) {
    struct hd_error text = {0};
#define WRITE_KEY(key, KEY)                                                                        \
    if (!hd_choice_name(HD_IDENTITY_##KEY, 0))                                                     \
        hd_error_append(&text, #key " = %u\n", config->key);
    HD_CONFIG_KEYS(WRITE_KEY)
    return hd_write_file(path, text.text, strlen(text.text));
}

/* A kernel that goes astray must not run for ever, and the user's checks would change its code. */
static bool set_environment(const char *name, const char *config_path) {
    char *devices = hd_format("%s,model:%s", name, config_path);
    bool set = devices && setenv("HEDDLE_DEVICE", devices, 1) == 0 &&
               setenv("HEDDLE_WATCHDOG_MS", "1000", 1) == 0 && unsetenv("HEDDLE_CHECK") == 0;
    free(devices);
    return set;
}

static bool ask_both(const struct hd_config *config, struct answer answers[2],
                     struct hd_error *error) {
    cl_int status;
    cl_platform_id platform;
    cl_device_id devices[2];
    cl_uint count;
    return CALL(clGetPlatformIDs, 1, &platform, NULL) &&
           CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 2, devices, &count) &&
           (count == 2 || HD_ERROR(error, "the device or its model is missing")) &&
           ask(devices[0], config, &answers[0], error) &&
           ask(devices[1], config, &answers[1], error);
}

static bool compare(const struct answer *got, const struct answer *model, struct hd_error *error) {
    for (size_t unit = 0; unit < UNITS; unit++)
        for (size_t item = 0; item < MAX_ITEMS; item++)
            if (got->words[item][unit] != model->words[item][unit])
                return HD_ERROR(error, "%s: work-item %zu got 0x%08x, and 0x%08x on the model",
                                units[unit], item, got->words[item][unit],
                                model->words[item][unit]);
    return (*model->printed && strcmp(got->printed, model->printed) == 0) ||
           HD_ERROR(error, "printf gave `%s`, and `%s` on the model", got->printed, model->printed);
}

bool hd_compare_with_model(const char *name, const struct hd_config *config,
                           struct hd_error *error) {
    static struct answer answers[2];
    const char *folder = hd_scratch_folder(error);
    if (!folder)
        return false;
    char *path = hd_format("%s/selftest.ini", folder);
    bool same = path && write_config(path, config) && set_environment(name, path)
                    ? ask_both(config, answers, error) && compare(&answers[0], &answers[1], error)
                    : HD_ERROR(error, "cannot write the model's configuration in %s: %s", folder,
                               strerror(errno));
    free(path);
    return same;
}
