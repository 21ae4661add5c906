/* Runs each kernel of the given files, optimised and not, and compares its report with its marks.
 *
 * A mark is `//! TEXT` on a line that the report must name, with text that it must contain. `@N`
 * first names the work-item. A mark belongs to the kernel that it is in, or else to the next. A
 * kernel without marks must run in silence. A kernel runs as one group of 16, or two if its name
 * has "groups", and its arguments follow from their names.
 *
 * Usage: corpus [--list] FILE...  With --list, prints each report's first line and judges nothing;
 * CHECK_ONLY is then a whole name.
 */
#include "tests/unit/host/fixture.h"

enum { GROUP = 16, WORDS = 64 };

static cl_mem counting_buffer(cl_mem_flags access, size_t words) {
    cl_int contents[2 * WORDS];
    for (size_t i = 0; i < words; i++)
        contents[i] = (cl_int)i;
    return CREATE(
        clCreateBuffer(gpu.context, access | CL_MEM_COPY_HOST_PTR, 4 * words, contents, &created));
}

static cl_mem memory_for(const char *name) {
    if (strcmp(name, "none") == 0)
        return NULL;
    if (strcmp(name, "part") == 0)
        return CREATE(clCreateSubBuffer(counting_buffer(0, 2 * WORDS), 0,
                                        CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 128},
                                        &created));
    if (strcmp(name, "image") == 0 || strcmp(name, "uchars") == 0) {
        cl_image_format format = {CL_R, strcmp(name, "image") == 0 ? CL_FLOAT : CL_UNSIGNED_INT8};
        cl_image_desc shape = {
            .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
        return CREATE(clCreateImage(gpu.context, CL_MEM_COPY_HOST_PTR, &format, &shape,
                                    (float[16]){0}, &created));
    }
    return counting_buffer(strcmp(name, "input") == 0    ? CL_MEM_READ_ONLY
                           : strcmp(name, "output") == 0 ? CL_MEM_WRITE_ONLY
                                                         : 0,
                           WORDS);
}

static void set_arguments(cl_kernel kernel) {
    for (cl_uint i = 0; i < INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS); i++) {
        char name[32];
        REQUIRE_CL(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
        if (strcmp(name, "n") == 0)
            gpu_set_uint(kernel, i, GROUP);
        else if (strcmp(name, "scratch") == 0)
            REQUIRE_CL(clSetKernelArg(kernel, i, 4 * GROUP, NULL));
        else if (strcmp(name, "by_value") == 0)
            REQUIRE_CL(clSetKernelArg(kernel, i, sizeof(cl_int[5]), (cl_int[5]){0}));
        else
            gpu_set_buffer(kernel, i, memory_for(name));
    }
}

/* The caller frees the report. */
static char *run(cl_program program, const char *name, cl_int *status) {
    cl_kernel kernel = gpu_kernel(program, name);
    set_arguments(kernel);
    struct capture capture = capture_begin(STDERR_FILENO);
    *status = gpu_try_run(
        &gpu, kernel,
        (struct range){.global = {strstr(name, "groups") ? 2 * GROUP : GROUP}, .local = {GROUP}},
        NULL);
    REQUIRE_CL(clReleaseKernel(kernel));
    return capture_end(capture);
}

static void check_has(const char *report, char *text) {
    CHECK_CONTAINS(report, text);
    free(text);
}

/* Returns the number of marks from `start` to `end`. */
static unsigned check_marks(const char *report, const char *name, const char *source,
                            const char *start, const char *end) {
    unsigned marks = 0;
    for (const char *mark = start; (mark = strstr(mark, "//! ")) && mark < end; marks++) {
        unsigned line = 1;
        for (const char *at = source; at < mark; at++)
            line += *at == '\n';
        check_has(report, check_format("\n  at <source>:%u:", line));
        mark += strlen("//! ");
        if (*mark == '@') {
            char *rest;
            check_has(report, check_format("kernel %s, work-item (%ld,0,0)", name,
                                           strtol(mark + 1, &rest, 10)));
            mark = rest + 1;
        }
        check_has(report, check_format("%.*s", (int)strcspn(mark, "\n"), mark));
    }
    return marks;
}

static void run_file(const char *path, const char *options, bool lists) {
    static const char opening[] = "\nkernel void ";
    char *source = read_text_file(path),
         *flags = check_format("-cl-kernel-arg-info%s%s", options,
                               strstr(path, "version_2") ? " -cl-std=CL2.0" : "");
    cl_program program = gpu_build(&gpu, source, flags);
    for (const char *start = source, *head, *end;
         (head = strstr(start, opening)) && (end = strstr(head, "\n}\n")); start = end) {
        head += strlen(opening);
        char *name = check_format("%.*s", (int)strcspn(head, "("), head), *report = NULL;
        cl_int status;
        const char *mark = strstr(start, "//! ");
        const char *only = getenv("CHECK_ONLY");
        if (lists && mark && mark < end && (!only || strcmp(only, name) == 0)) {
            report = run(program, name, &status);
            const char *first = report + strspn(report, "\n");
            printf("%s\t%.*s\n", name, (int)strcspn(first, "\n"), first);
            fflush(stdout);
        } else if (!lists && check_case("%s%s", name, options)) {
            report = run(program, name, &status);
            if (check_marks(report, name, source, start, end))
                CHECK(status != CL_SUCCESS);
            else if (CHECK_TEXT(report, ""))
                CHECK_EQ(status, CL_SUCCESS);
        }
        free(report);
        free(name);
    }
    REQUIRE_CL(clReleaseProgram(program));
    free(flags);
    free(source);
}

int main(int argc, char **argv) {
    bool lists = argc > 1 && strcmp(argv[1], "--list") == 0;
    setenv("HEDDLE_CHECK", "1", 1);
    gpu = gpu_open(NULL);
    for (int i = 1 + lists; i < argc; i++) {
        run_file(argv[i], "", lists);
        run_file(argv[i], " -cl-opt-disable", lists);
    }
    return lists ? EXIT_SUCCESS : check_finish();
}
