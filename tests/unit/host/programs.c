/* Building, linking, binaries, and what kernels say about themselves. Needs two kinds of device. */
#include "hw/abi/binary.h"
#include "tests/support/rng.h"
#include "tests/unit/host/fixture.h"

#include <libelf.h>
#include <signal.h>

static cl_uint result_of(cl_program program) {
    cl_kernel kernel = gpu_kernel(program, "add");
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    enqueue_add(gpu.queue, kernel, buffer, 1, 6);
    return first_word(buffer);
}

static void check_log(cl_program program, const char *part) {
    char *log = gpu_build_log(&gpu, program);
    CHECK_CONTAINS(log, part);
    free(log);
}

static cl_program_binary_type type_of(cl_program program) {
    return INFO(cl_program_binary_type, clGetProgramBuildInfo, program, gpu.device,
                CL_PROGRAM_BINARY_TYPE);
}

static void count_call(cl_program program, void *calls) {
    (void)program;
    ++*(int *)calls;
}

static void errors_go_to_the_log(void) {
    cl_program program = source_program("kernel void k(void) {\n  missing = 1;\n}");
    int calls = 0;
    CHECK_EQ(clBuildProgram(program, 1, &gpu.device, NULL, count_call, &calls),
             CL_BUILD_PROGRAM_FAILURE);
    CHECK_EQ(calls, 1);
    CHECK_EQ(INFO(cl_int, clGetProgramBuildInfo, program, gpu.device, CL_PROGRAM_BUILD_STATUS),
             CL_BUILD_ERROR);
    check_log(program, "<source>:2:3: error");
}

static cl_program link_programs(const char *options, cl_uint count, const cl_program *inputs) {
    return clLinkProgram(gpu.context, 1, &gpu.device, options, count, inputs, NULL, NULL, &created);
}

static void objects_and_libraries_link(void) {
    cl_program header = source_program("uint scale(uint x);\n#define FACTOR 7");
    cl_program parts[] = {
        source_program("#include \"in/scale.h\"\nuint scale(uint x) { return FACTOR * x; }"),
        source_program("#include \"in/scale.h\"\n"
                       "kernel void add(global uint *a, uint b) { *a += scale(b) + EXTRA; }")};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        REQUIRE_CL(clCompileProgram(parts[i], 1, &gpu.device, "-D EXTRA=100", 1, &header,
                                    (const char *[]){"in/scale.h"}, NULL, NULL));
    CHECK_EQ(type_of(parts[0]), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    parts[0] = CREATE(link_programs("-create-library", 1, parts));
    CHECK_EQ(type_of(parts[0]), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    CHECK_EQ(result_of(CREATE(link_programs(NULL, 2, parts))), 142);

    cl_program incomplete = link_programs(NULL, 1, &parts[1]);
    CHECK_EQ(created, CL_LINK_PROGRAM_FAILURE);
    check_log(incomplete, "scale");
}

/* The binary of `add` for the platform's device of this index. */
static unsigned char *binary_for(size_t index, size_t *size) {
    cl_device_id devices[2];
    REQUIRE_CL(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_GPU, 2, devices, NULL));
    cl_context context = CREATE(clCreateContext(NULL, 1, &devices[index], NULL, NULL, &created));
    cl_program program =
        CREATE(clCreateProgramWithSource(context, 1, (const char *[]){add_source}, NULL, &created));
    REQUIRE_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    *size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *bytes = check_calloc(*size, 1);
    REQUIRE_CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    return bytes;
}

static cl_program load(const unsigned char *bytes, size_t size) {
    return clCreateProgramWithBinary(gpu.context, 1, &gpu.device, &size, &bytes, NULL, &created);
}

static void a_binary_runs_again_even_on_another_board(void) {
    for (size_t index = 0; index < 2; index++) {
        size_t size;
        unsigned char *bytes = binary_for(index, &size);
        cl_program program = CREATE(load(bytes, size));
        free(bytes);
        CHECK_EQ(type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
        CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_SUCCESS);
        CHECK_EQ(result_of(program), 6);
    }
}

static void damaged_binaries_are_refused_or_harmless(void) {
    size_t size, refused = 0;
    unsigned char *bytes = binary_for(0, &size), *copy = check_calloc(size, 1);
    CHECK_REFUSED(load((const unsigned char *)"text", 4), CL_INVALID_BINARY);
    CHECK_REFUSED(load(bytes, size / 2), CL_INVALID_BINARY);
    struct rng rng = {2};
    for (int round = 0; round < 20000; round++) {
        memcpy(copy, bytes, size);
        for (int i = 0; i < 3; i++)
            copy[rng_below(&rng, size)] = rng_u32(&rng);
        cl_program program = load(copy, size);
        CHECK(program || created == CL_INVALID_BINARY);
        refused += !program;
        cl_uint count;
        if (program) {
            clCreateKernelsInProgram(program, 0, NULL, &count);
            REQUIRE_CL(clReleaseProgram(program));
        }
    }
    CHECK(refused > 100);
    free(bytes);
    free(copy);
}

static struct hd_binary_program *header_in(unsigned char *bytes, size_t size) {
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)bytes, size);
    struct hd_binary_program *found = NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        if (!strcmp(elf_strptr(elf, elf32_getehdr(elf)->e_shstrndx, header->sh_name),
                    HD_SECTION_PROGRAM))
            found = (struct hd_binary_program *)(bytes + header->sh_offset);
    }
    elf_end(elf);
    REQUIRE(found, "there is no such section");
    return found;
}

static void missing_checks_are_noticed_whatever_the_other_flags(void) {
    const uint32_t others[] = {0, HD_PROGRAM_NON_UNIFORM, HD_PROGRAM_SIZED_FOR(16, 512)};
    size_t size;
    unsigned char *bytes = binary_for(0, &size);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        header_in(bytes, size)->flags = HD_PROGRAM_CHECKED | others[i];
        CHECK_REFUSED(load(bytes, size), CL_INVALID_BINARY);
    }
    free(bytes);
}

static void a_queued_kernel_outlives_a_rebuild(void) {
    cl_program program =
        gpu_build(&gpu, "kernel void add(global uint *a, uint b) { *a += b * N; }", "-D N=1");
    cl_kernel kernel = gpu_kernel(program, "add");
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    cl_event gate = CREATE(clCreateUserEvent(gpu.context, &created));
    REQUIRE_CL(clEnqueueBarrierWithWaitList(gpu.queue, 1, &gate, NULL));
    enqueue_add(gpu.queue, kernel, buffer, 1, 6);
    REQUIRE_CL(clReleaseKernel(kernel));
    CHECK_EQ(clBuildProgram(program, 0, NULL, "-D N=2", NULL, NULL), CL_SUCCESS);
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK_EQ(first_word(buffer), 6);
    CHECK_EQ(result_of(program), 12);
}

static void kernels_describe_themselves(void) {
    cl_kernel kernel = build_kernel(
        "__attribute__((reqd_work_group_size(4, 2, 1)))\n"
        "kernel void k(global const float4 *restrict in, local long *scratch, ushort n) {\n"
        "    volatile local char mine[3];\n"
        "    mine[n] = 1;\n"
        "}",
        "-cl-kernel-arg-info");
    char text[64];
    REQUIRE_CL(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    CHECK_TEXT(text, "float4*");
    REQUIRE_CL(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    CHECK_TEXT(text, "scratch");
    CHECK_EQ(INFO(cl_ulong, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
             CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    CHECK_EQ(INFO(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
             CL_KERNEL_ARG_ADDRESS_LOCAL);
    size_t required[3];
    REQUIRE_CL(clGetKernelWorkGroupInfo(kernel, gpu.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                        sizeof required, required, NULL));
    CHECK_ARRAY(required, SIZES(4, 2, 1), 3);
    REQUIRE_CL(clSetKernelArg(kernel, 1, 16, NULL));
    CHECK_EQ(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, gpu.device, CL_KERNEL_LOCAL_MEM_SIZE),
             8 + 16);
}

static void only_hardware_claims_a_fused_multiply_add(void) {
    const cl_device_fp_config basic =
        CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    cl_device_id devices[2];
    REQUIRE_CL(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_GPU, 2, devices, NULL));
    CHECK_EQ(INFO(cl_ulong, clGetDeviceInfo, devices[0], CL_DEVICE_SINGLE_FP_CONFIG),
             basic | CL_FP_FMA);
    CHECK_EQ(INFO(cl_ulong, clGetDeviceInfo, devices[1], CL_DEVICE_SINGLE_FP_CONFIG),
             basic | CL_FP_SOFT_FLOAT);
}

static void builds_work_when_the_application_ignores_its_children(void) {
    signal(SIGCHLD, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    setenv("HEDDLE_CACHE_DIR", "", 1);
    CHECK_EQ(result_of(gpu_build(&gpu, add_source, NULL)), 6);
    errors_go_to_the_log();
}

static void builds_work_without_standard_input(void) {
    close(STDIN_FILENO);
    CHECK_EQ(result_of(gpu_build(&gpu, add_source, "-D FRESH")), 6);
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(errors_go_to_the_log);
    RUN(objects_and_libraries_link);
    RUN(a_binary_runs_again_even_on_another_board);
    RUN(damaged_binaries_are_refused_or_harmless);
    RUN(missing_checks_are_noticed_whatever_the_other_flags);
    RUN(a_queued_kernel_outlives_a_rebuild);
    RUN(kernels_describe_themselves);
    RUN(only_hardware_claims_a_fused_multiply_add);
    RUN(builds_work_when_the_application_ignores_its_children);
    RUN(builds_work_without_standard_input);
    return check_finish();
}
