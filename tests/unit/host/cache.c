/* The disk cache. A build that ran the compiler shows in the children's page faults. */
#include "host/base/cache.h"

#include "tests/unit/host/fixture.h"

#include <glob.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char source[] = "#warning remembered\n"
                             "kernel void k(global uint *out) { *out = VALUE; }";

static long child_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_minflt;
}

static bool compiled;

static cl_uint value_of(const char *text, const char *options) {
    long before = child_faults();
    cl_kernel kernel = build_kernel(text, options);
    compiled = child_faults() != before;
    cl_mem out = gpu_buffer(&gpu, NULL, 4);
    gpu_set_buffer(kernel, 0, out);
    gpu_run(&gpu, kernel, (struct range){.global = {1}});
    return first_word(out);
}

static void use_cache(const char *name) {
    char *path = check_format("%s/%s", scratch_folder(), name);
    setenv("HEDDLE_CACHE_DIR", path, 1);
    free(path);
}

static glob_t entries(void) {
    glob_t found = {0};
    char *pattern = check_format("%s/*/*/*", getenv("HEDDLE_CACHE_DIR"));
    glob(pattern, 0, NULL, &found);
    free(pattern);
    return found;
}

static void a_second_build_needs_no_compiler(void) {
    use_cache("new/nested");
    CHECK(value_of(source, "-D VALUE=1") == 1 && compiled);
    CHECK(value_of(source, "-D VALUE=1") == 1 && !compiled);
    CHECK(value_of(source, "-D VALUE=2") == 2 && compiled);
    char *log = gpu_build_log(&gpu, gpu_build(&gpu, source, "-D VALUE=1"));
    CHECK_CONTAINS(log, "remembered");
    free(log);
}

/* Reads the one pixel of an image, whose bytes are all 0xff. */
static float red_of(cl_kernel kernel, cl_channel_type type) {
    uint32_t pixel = UINT32_MAX;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
    cl_mem image = clCreateImage(gpu.context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, type},
                                 &shape, &pixel, NULL);
    cl_mem out = gpu_buffer(&gpu, NULL, sizeof(float));
    gpu_set_buffer(kernel, 0, image);
    gpu_set_buffer(kernel, 1, out);
    long before = child_faults();
    gpu_run(&gpu, kernel, (struct range){.global = {1}});
    compiled = child_faults() != before;
    float red;
    gpu_read(&gpu, out, &red, sizeof red);
    return red;
}

/* With a folder that cannot be made, it is the program that has to remember. */
static void a_variant_is_built_once_for_each_format(void) {
    setenv("HEDDLE_CACHE_DIR", "/dev/null/cache", 1);
    cl_kernel kernel = build_kernel("kernel void k(read_only image1d_t image, global float *out) {"
                                    "    *out = read_imagef(image, 0).x; }",
                                    "");
    for (int turn = 0; turn < 2; turn++) {
        CHECK(red_of(kernel, CL_UNORM_INT8) == 1 && compiled == !turn);
        CHECK(red_of(kernel, CL_SNORM_INT8) == -1.0F / 127 && compiled == !turn);
    }
}

static void a_changed_header_is_noticed(void) {
    static const char *const sources[] = {
        "#include \"value.h\"\nkernel void k(global uint *out) { *out = VALUE; }",
        "#inc\\\r\nlude \"value.h\"\nkernel void k(global uint *out) { *out = VALUE; }"};
    char *header = check_format("%s/value.h", scratch_folder());
    char *options = check_format("-I %s", scratch_folder());
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        write_text_file(header, "#define VALUE 3");
        CHECK_EQ(value_of(sources[i], options), 3);
        write_text_file(header, "#define VALUE 4");
        CHECK_EQ(value_of(sources[i], options), 4);
    }
    free(header);
    free(options);
}

#define STORE(value) "\nkernel void k(global uint *out) { *out = " value "; }"

static void write_scratch(const char *name, const char *text) {
    char *path = check_format("%s/%s", scratch_folder(), name);
    REQUIRE(hd_make_parents(path), "cannot make the folder of %s", path);
    write_text_file(path, text);
    free(path);
}

static void a_macro_that_only_a_pragma_uses_is_noticed(void) {
    const char *text = "#include \"pack.h\"\n#pragma pack(PACK)\n"
                       "struct s { char c; int i; };" STORE("sizeof(struct s)");
    char *options = check_format("-I %s", scratch_folder());
    write_scratch("pack.h", "#define PACK 1");
    CHECK_EQ(value_of(text, options), 5);
    CHECK(value_of(text, options) == 5 && !compiled);
    write_scratch("pack.h", "#define PACK 4");
    CHECK_EQ(value_of(text, options), 8);
    free(options);
}

static void a_header_that_appears_is_noticed(void) {
    const char *asking = "#define JOIN(a, b) a##b\n#if JOIN(__has_inc, lude)(<new.h>)\n"
                         "#define HAS 1\n#else\n#define HAS 0\n#endif" STORE("HAS");
    const char *including = "#include <both.h>" STORE("VALUE");
    char *options = check_format("-I %s/early -I %s/late", scratch_folder(), scratch_folder());
    write_scratch("late/both.h", "#define VALUE 1");
    CHECK_EQ(value_of(including, options), 1);
    write_scratch("early/both.h", "#define VALUE 2");
    CHECK_EQ(value_of(including, options), 2);
    CHECK_EQ(value_of(asking, options), 0);
    write_scratch("late/new.h", "");
    CHECK_EQ(value_of(asking, options), 1);
    free(options);
}

static void the_working_folder_is_noticed(void) {
    char *home = get_current_dir_name();
    write_scratch("one/here.h", "#define VALUE 1");
    write_scratch("two/here.h", "#define VALUE 2");
    REQUIRE(chdir(scratch_folder()) == 0 && chdir("one") == 0, "cannot enter the folder");
    CHECK_EQ(value_of("#include \"here.h\"" STORE("VALUE"), NULL), 1);
    REQUIRE(chdir("../two") == 0, "cannot enter the folder");
    CHECK_EQ(value_of("#include \"here.h\"" STORE("VALUE"), NULL), 2);
    REQUIRE(home && chdir(home) == 0, "cannot leave the folder");
    free(home);
}

static void the_log_follows_a_headers_comments(void) {
    char *options = check_format("-I %s", scratch_folder());
    static const char *const remarks[] = {"// first", "// other"};
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        char *header = check_format("int f(int x) { return x / 0; } %s", remarks[i]);
        write_scratch("warns.h", header);
        char *log = gpu_build_log(&gpu, gpu_build(&gpu, "#include <warns.h>" STORE("1"), options));
        CHECK_CONTAINS(log, remarks[i]);
        free(log);
        free(header);
    }
    free(options);
}

static void the_time_is_never_remembered(void) {
    const char *text = "#define JOIN(a, b) a##b" STORE("sizeof JOIN(__TI, ME__)");
    for (int i = 0; i < 2; i++)
        CHECK(value_of(text, NULL) == sizeof "12:00:00" && compiled);
}

static void a_truncated_entry_is_replaced(void) {
    use_cache("truncated");
    value_of(source, "-D VALUE=5");
    glob_t found = entries();
    REQUIRE(found.gl_pathc == 1, "there are %zu entries", found.gl_pathc);
    for (off_t size = 0; size <= 600; size += 600) {
        REQUIRE(truncate(found.gl_pathv[0], size) == 0, "cannot truncate");
        CHECK(value_of(source, "-D VALUE=5") == 5 && compiled);
    }
    CHECK(value_of(source, "-D VALUE=5") == 5 && !compiled);
    globfree(&found);
}

/* Permissions would not stop root, but a file in the folder's place does. */
static void an_unwritable_folder_only_costs_time(void) {
    use_cache("file");
    write_text_file(getenv("HEDDLE_CACHE_DIR"), "");
    CHECK(value_of(source, "-D VALUE=6") == 6 && compiled);
}

enum { ENTRY_BYTES = 200000 };
static uint8_t contents[ENTRY_BYTES];

static bool store_and_load(uint8_t key) {
    memset(contents, key, sizeof contents);
    struct hd_bytes output, log;
    hd_cache_store((XXH128_hash_t){key, 0}, (struct hd_bytes){contents, sizeof contents},
                   (struct hd_bytes){contents, 0});
    if (!hd_cache_load((XXH128_hash_t){key, 0}, &output, &log))
        return false;
    bool right = output.size == sizeof contents && !memcmp(output.data, contents, output.size);
    free(output.data);
    free(log.data);
    return right;
}

static void sixteen_processes_never_see_half_an_entry(void) {
    use_cache("shared");
    fflush(NULL);
    for (int i = 0; i < 16; i++)
        if (fork() == 0) {
            bool right = true;
            for (int round = 0; round < 30; round++)
                right &= store_and_load(1);
            _exit(!right);
        }
    for (int i = 0, status; i < 16; i++)
        CHECK(wait(&status) > 0 && status == 0);
}

/* These keys share one of the 256 folders, each of which may hold 1 MiB. */
static void the_size_is_limited(void) {
    use_cache("limited");
    for (uint8_t key = 0; key < 20; key++)
        CHECK(store_and_load(key));
    glob_t found = entries();
    CHECK_EQ(found.gl_pathc, (1 << 20) / ENTRY_BYTES);
    globfree(&found);
}

int main(void) {
    RUN(sixteen_processes_never_see_half_an_entry);
    RUN(the_size_is_limited);
    gpu = gpu_open(NULL);
    RUN(a_second_build_needs_no_compiler);
    RUN(a_changed_header_is_noticed);
    RUN(a_macro_that_only_a_pragma_uses_is_noticed);
    RUN(a_header_that_appears_is_noticed);
    RUN(the_working_folder_is_noticed);
    RUN(the_log_follows_a_headers_comments);
    RUN(the_time_is_never_remembered);
    RUN(a_truncated_entry_is_replaced);
    RUN(an_unwritable_folder_only_costs_time);
    RUN(a_variant_is_built_once_for_each_format);
    return check_finish();
}
