/* A killed compiler, a full disk and oversized input each give an error, and the program goes on.
 */
#include "host/base/cache.h"
#include "tests/unit/host/fixture.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

static void check_still_works(void) {
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    enqueue_add(gpu.queue, build_kernel(add_source, NULL), buffer, 1, 7);
    CHECK_EQ(first_word(buffer), 7);
}

static void check_build_fails(const char *source, const char *options, const char *cause) {
    cl_program program;
    CHECK_EQ(gpu_try_build(&gpu, source, options, &program), CL_BUILD_PROGRAM_FAILURE);
    char *log = gpu_build_log(&gpu, program);
    CHECK_CONTAINS(log, cause);
    free(log);
}

static void kill_own_children(void) {
    glob_t found = {0};
    glob("/proc/[0-9]*/status", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *status = fopen(found.gl_pathv[i], "re");
        for (char line[256]; status && fgets(line, sizeof line, status);)
            if (strncmp(line, "PPid:", 5) == 0 && strtol(line + 5, NULL, 10) == getpid())
                kill((pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10), SIGKILL);
        if (status)
            fclose(status);
    }
    globfree(&found);
}

static atomic_bool building;

static void *kill_compilers(void *unused) {
    for (; building; usleep(20000))
        kill_own_children();
    return unused;
}

/* The header is a pipe that nobody writes, so the compiler cannot finish first. */
static void a_killed_compiler_fails_only_its_build(void) {
    char *header = check_format("%s/pipe.h", scratch_folder()),
         *source = check_format("#include \"%s\"", header);
    pthread_t killer;
    building = true;
    REQUIRE(mkfifo(header, 0600) == 0 && !pthread_create(&killer, NULL, kill_compilers, NULL),
            "cannot prepare");
    check_build_fails(source, NULL, "heddle-cc was ended by signal 9");
    building = false;
    pthread_join(killer, NULL);
    check_still_works();
    free(source);
    free(header);
}

/* Only root can make a small disk. A limit on the size of files fails a write in the same way. */
static void a_cache_entry_that_does_not_fit_leaves_nothing(void) {
    static uint8_t contents[10000];
    char *folder = check_format("%s/full", scratch_folder()),
         *pattern = check_format("%s/*/*/*", folder);
    struct rlimit usual;
    setenv("HEDDLE_CACHE_DIR", folder, 1);
    signal(SIGXFSZ, SIG_IGN);
    REQUIRE(!getrlimit(RLIMIT_FSIZE, &usual) &&
                !setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}),
            "no limit");
    hd_cache_store((XXH128_hash_t){1, 2}, (struct hd_bytes){contents, sizeof contents},
                   (struct hd_bytes){contents, 0});
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK_EQ(glob(pattern, 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
    check_still_works();
    free(pattern);
    free(folder);
}

static void output_to_a_full_disk_fails_the_kernel(void) {
    cl_kernel talker = build_kernel("kernel void k(void) { printf(\"lost\\n\"); }", NULL);
    fflush(stdout);
    int usual = dup(STDOUT_FILENO), full = open("/dev/full", O_WRONLY | O_CLOEXEC);
    REQUIRE(usual >= 0 && full >= 0, "cannot open /dev/full");
    struct capture capture = capture_begin(STDERR_FILENO);
    dup2(full, STDOUT_FILENO);
    cl_int status = gpu_try_run(&gpu, talker, (struct range){.global = {4}}, NULL);
    dup2(usual, STDOUT_FILENO);
    clearerr(stdout);
    char *report = capture_end(capture);
    CHECK(status != CL_SUCCESS);
    CHECK_CONTAINS(report, "cannot write the kernel's output: No space left on device");
    check_still_works();
    free(report);
    close(full);
    close(usual);
}

/* The binary's pages cannot be read, so a refusal that touched them would crash. */
static void oversized_input_is_refused_unread(void) {
    size_t size = (size_t)HD_MAX_FILE_BYTES + 1;
    const unsigned char *bytes = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(bytes != MAP_FAILED, "cannot map");
    CHECK_REFUSED(
        clCreateProgramWithBinary(gpu.context, 1, &gpu.device, &size, &bytes, NULL, &created),
        CL_INVALID_BINARY);
    CHECK_REFUSED(clCreateBuffer(gpu.context, CL_MEM_COPY_HOST_PTR, size, (void *)bytes, &created),
                  CL_INVALID_BUFFER_SIZE);
    munmap((void *)bytes, size);
    char *options = check_format("-D A=%03000000d", 0);
    check_build_fails(add_source, options, "Argument list too long");
    free(options);
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(a_killed_compiler_fails_only_its_build);
    RUN(output_to_a_full_disk_fails_the_kernel);
    RUN(oversized_input_is_refused_unread);
    RUN(a_cache_entry_that_does_not_fit_leaves_nothing);
    return check_finish();
}
