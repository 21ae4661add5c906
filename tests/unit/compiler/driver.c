/* heddle-cc's messages, options, inputs and binaries. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "hw/abi/binary.h"
#include "tests/support/capture.h"
#include "tests/support/rng.h"
#include "tests/unit/compiler/tool.h"

#define STORE(value) "kernel void k(global int *a) { *a = " value "; }\n"

static void errors_name_their_place_and_cause(void) {
    static const char *const cases[][2] = {
        {"\n" STORE("b"), "<source>:2:37: error: use of undeclared identifier 'b'"},
        {"int f(int); int g(int x) { return f(x); }\nint f(int x) { return g(x); }" STORE("f(1)"),
         "<source>:1:35: error: OpenCL C does not allow recursion (f -> g -> f)"},
        {"int f(int);\n" STORE("f(1)"), "<source>:2:37: error: undefined function 'f'"},
        {"extern constant int c;" STORE("c"), "undefined variable 'c'"},
        {STORE("printf(\"%d\", (_BitInt(128))1)"), "argument 2 of printf"},
        {"kernel void k(void) { __asm__(\"exit\"); }", "inline assembly is not supported"},
        {"kernel void k(int i) { volatile char t[1 << 30], u[99]; t[i] = u[i]; }",
         "private memory"},
        {"\xff\xfek", "UTF-16; save it as UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = HEDDLE_CC(cases[i][0], "-S");
        CHECK_CONTAINS(outcome.log, cases[i][1]);
        CHECK_EQ(outcome.status, HD_CC_FAILURE);
    }
}

static void warnings_reach_the_log(void) {
    const char *source = "#warning careful\n" STORE("1");
    struct outcome outcome = HEDDLE_CC(source, "-S");
    CHECK_EQ(outcome.status, HD_CC_SUCCESS);
    CHECK_CONTAINS(outcome.log, "<source>:1:2: warning: careful");
    CHECK_TEXT(HEDDLE_CC(source, "--options", "-w").log, "");
    CHECK_EQ(HEDDLE_CC(source, "-Werror").status, HD_CC_FAILURE);
}

static void bad_options_are_refused(void) {
    static const char *const cases[][3] = {
        {"--options", "-fplugin=x", "unknown option '-fplugin=x'"},
        {"--options", "-o file", "unknown option '-o'"},
        {"--options", "-D", "needs a value"},
        {"--options", "-cl-std=CL2.1", "use CL1.0, CL1.1, CL1.2, CL2.0, CL3.0"},
        {"--registers", "48", "32 or 64"},
        {"--fma-units", "many", "needs a number"},
        {"--board", "nonesuch", "unknown board"},
        {"-c", "-S", "no machine code"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = HEDDLE_CC(STORE("1"), cases[i][0], cases[i][1]);
        CHECK_CONTAINS(outcome.log, cases[i][2]);
        CHECK_EQ(outcome.status, HD_CC_BAD_OPTIONS);
    }
}

static void options_and_the_target_define_macros(void) {
    const char *source = "A B __OPENCL_C_VERSION__ __IMAGE_SUPPORT__ cl_khr_fp64 cles_khr_int64";
    CHECK_CONTAINS(HEDDLE_CC(source, "-E", "--options", "-D A=\"1 + $(x)\"  -DB").output,
                   "1 + $(x) 1 120 1 cl_khr_fp64 1");
    CHECK_CONTAINS(HEDDLE_CC(source, "-E", "-cl-std=CL3.0", "--fma-units", "0").output,
                   "A B 300 __IMAGE_SUPPORT__");
}

static void an_absent_feature_is_named(void) {
    static const char *const cases[][2] = {
        {"kernel void k(read_only pipe int p, global int *a) { read_pipe(p, a); }",
         "__opencl_c_pipes"},
        {"kernel void k(void) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{}); }",
         "__opencl_c_device_enqueue"},
        {"kernel void k(read_write image2d_t i) { write_imagef(i, (int2)0, 1.0f); }",
         "__opencl_c_read_write_images"},
        {"global int count;" STORE("count++"), "__opencl_c_program_scope_global_variables"},
        {"kernel void k(global long *a) { atom_add(a, 1L); }", "cl_khr_int64_base_atomics"},
        {"kernel void k(global long *a) { atom_cmpxchg(a, 1, 2); }", "cl_khr_int64_base_atomics"},
        {"kernel void k(global atomic_long *a) {}", "cl_khr_int64_base_atomics"},
        {"kernel void k(global half4 *a) {}", "cl_khr_fp16"},
        {STORE("sub_group_clustered_reduce_add(*a, 4)"), "cl_khr_subgroup_clustered_reduce"}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        struct outcome outcome =
            HEDDLE_CC(cases[i / 2][0], i % 2 ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
        CHECK_CONTAINS(outcome.log, cases[i / 2][1]);
        CHECK_EQ(outcome.status, HD_CC_FAILURE);
    }
    CHECK_CONTAINS(HEDDLE_CC(STORE("work_group_any(*a)"), "-S").log, "build with -cl-std=CL2.0");
}

static void doubles_come_only_to_a_program_that_names_them(void) {
#define SIZE_IS(bytes) "char check[sizeof 0.5 == " #bytes " ? 1 : -1]; "
    static const char *const sources[] = {
        "#ifdef cl_khr_fp64\ntypedef double real;\n#endif\n#define UNUSED double\n"
        "kernel void k(global float *a) { " SIZE_IS(4) "int double2 = 1; *a *= 0.1 + 0.2; }",
        "kernel void k(global double *a) { " SIZE_IS(8) "}",
        "kernel void k(global double4 *a) { " SIZE_IS(8) "}",
        "kernel void k(global long *a) { " SIZE_IS(8) "*a = sqrt(as_double(*a)); }"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        struct outcome outcome = HEDDLE_CC(sources[i], "-Werror");
        CHECK_THAT(outcome.status == HD_CC_SUCCESS, "%s", outcome.log);
        CHECK_EQ(occurrences(outcome.log, "\n"), i == 0);
    }
    CHECK_EQ(HEDDLE_CC("kernel void k(void) { " SIZE_IS(8) "}", "--fp64").status, HD_CC_SUCCESS);
}

static void line_ends_and_a_byte_order_mark_change_nothing(void) {
    struct outcome clean = HEDDLE_CC("#define V \\\n 7\n// cafe\n" STORE("V"), "-S");
    CHECK_CONTAINS(clean.output, "\"<source>\", 4, ");
    CHECK_TEXT(HEDDLE_CC("\xef\xbb\xbf#define V \\\r\n 7\r\n// caf\xc3\xa9\r\n"
                         "kernel void k(global int *a) { *a = V; }",
                         "-S")
                   .output,
               clean.output);
}

static const char *object_of(const char *source, const char *kind) {
    struct outcome object = HEDDLE_CC(source, kind);
    CHECK_THAT(object.status == 0, "%s", object.log);
    return file_of(object.output, object.size);
}

static void objects_libraries_and_headers_link(void) {
    const char *header = "inline int twice(int x) { return 2 * x; }\nint f(int);\n";
    const char *library = object_of("int f(int x) { return x + 1000; }", "-create-library");
    struct outcome linked = HEDDLE_CC("#include \"in/a.h\"\n" STORE("twice(f(1))"), library, "-S",
                                      "--header", "in/a.h", file_of(header, strlen(header)));
    CHECK_CONTAINS(linked.output, ", 2002\n");
    CHECK_CONTAINS(HEDDLE_CC("int f(int x) { return 0; }", library).log, "multiply defined");
    CHECK_CONTAINS(HEDDLE_CC("float f(void);" STORE("f()"), library).log, "does not match");
}

static void a_binary_is_recompiled_for_another_board(void) {
    const char *source = "kernel void k(global float *f) { f[0] *= f[SECOND]; }";
    struct outcome binary = HEDDLE_CC(source, "-DSECOND=1", "-cl-opt-disable");
    CHECK_CONTAINS(heddle_cc(binary.output, binary.size, ARGUMENTS("-S")).output, " fmul ");
    CHECK_TEXT(
        heddle_cc(binary.output, binary.size, ARGUMENTS("-S", "--board", "icebreaker")).output,
        HEDDLE_CC(source, "-DSECOND=1", "-cl-opt-disable", "-S", "--board", "icebreaker").output);
    struct outcome again = HEDDLE_CC(source, "-DSECOND=1", "-cl-opt-disable");
    CHECK(again.size == binary.size && memcmp(again.output, binary.output, binary.size) == 0);
}

static void a_listing_of_a_binary_follows_the_options(void) {
    const char *source = "kernel void k(global int *a) { int t = a[1]; *a = t * 2 * 3; }";
    struct outcome binary = HEDDLE_CC(source, "-w");
    static const char *const options[] = {"--check", "-cl-opt-disable"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *expected = HEDDLE_CC(source, "-S", options[i]).output;
        CHECK(strcmp(expected, HEDDLE_CC(source, "-S").output) != 0);
        CHECK_TEXT(heddle_cc(binary.output, binary.size, ARGUMENTS("-S", options[i])).output,
                   expected);
    }
}

static void the_output_never_replaces_a_source(void) {
    const char *source = STORE("1"), *path = file_of(source, strlen(source));
    struct outcome outcome = HEDDLE_CC("", path, "-o", path);
    CHECK_EQ(outcome.status, HD_CC_BAD_OPTIONS);
    CHECK_CONTAINS(outcome.log, "the output would replace this source");
    char *left = read_text_file(path);
    CHECK_TEXT(left, source);
    free(left);
}

static void a_lack_of_memory_is_an_error(void) {
    struct rlimit usual;
    REQUIRE(!getrlimit(RLIMIT_DATA, &usual) &&
                !setrlimit(RLIMIT_DATA, &(struct rlimit){128 << 20, usual.rlim_max}),
            "cannot limit the memory");
    struct outcome outcome =
        HEDDLE_CC(".kernel k\nk: exit\n.bss\n.space 1 << 29", "-x", "assembly");
    setrlimit(RLIMIT_DATA, &usual);
    CHECK_EQ(outcome.status, HD_CC_FAILURE);
    CHECK_CONTAINS(outcome.log, "no memory left for this build");
}

static void a_damaged_binary_is_refused_or_listed(void) {
    struct outcome binary = HEDDLE_CC(STORE("printf(\"%s\", \"x\")"), "-w");
    CHECK_EQ(heddle_cc(binary.output, binary.size - 1, ARGUMENTS("-S")).status, HD_CC_BAD_BINARY);
    char *damaged = check_calloc(binary.size, 1);
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct rng rng = {seed};
        memcpy(damaged, binary.output, binary.size);
        /* Past the magic number, without which it is source. */
        for (int i = 0; i < 4; i++)
            damaged[4 + rng_below(&rng, binary.size - 4)] = (char)rng_u32(&rng);
        struct outcome outcome =
            heddle_cc(damaged, binary.size, seed % 2 ? ARGUMENTS("-S") : ARGUMENTS("-w"));
        CHECK_THAT(outcome.status == HD_CC_SUCCESS || outcome.status == HD_CC_BAD_BINARY,
                   "seed %d gave status %d: %s", (int)seed, outcome.status, outcome.log);
    }
    free(damaged);
}

int main(void) {
    RUN(errors_name_their_place_and_cause);
    RUN(warnings_reach_the_log);
    RUN(bad_options_are_refused);
    RUN(options_and_the_target_define_macros);
    RUN(an_absent_feature_is_named);
    RUN(doubles_come_only_to_a_program_that_names_them);
    RUN(line_ends_and_a_byte_order_mark_change_nothing);
    RUN(objects_libraries_and_headers_link);
    RUN(a_binary_is_recompiled_for_another_board);
    RUN(a_listing_of_a_binary_follows_the_options);
    RUN(the_output_never_replaces_a_source);
    RUN(a_lack_of_memory_is_an_error);
    RUN(a_damaged_binary_is_refused_or_listed);
    return check_finish();
}
