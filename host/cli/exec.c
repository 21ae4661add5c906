/* `heddle exec`: one launch of one kernel, without a host program. */
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/cli/commands.h"
#include "host/cli/exec_arguments.h"
#include "host/cli/outcome.h"
#include "host/driver/device.h"
#include "host/program/compiler.h"

#include <errno.h>
#include <inttypes.h>

enum { MAX_OUTPUTS = 64, PREVIEW_ELEMENTS = 256 };

struct sizes {
    cl_uint dimensions;
    size_t of[3];
};

static struct sizes global, local, offset;
static const char *kernel_name, *build_options = "";
static bool shows_cycles;

/* NAME to print, or NAME=FILE to save. */
static const char *outputs[MAX_OUTPUTS];
static size_t output_count;

static bool take_sizes(struct sizes *sizes, const char *text) {
    const char *cursor = text;
    char *end = NULL;
    for (sizes->dimensions = 0; sizes->dimensions < 3 && *cursor >= '0' && *cursor <= '9';
         cursor = end + 1) {
        size_t size = sizes->of[sizes->dimensions++] = strtoull(cursor, &end, 10);
        if (size > UINT32_MAX || (!size && sizes != &offset) ||
            (*end && *end != ',' && *end != 'x'))
            break;
        if (!*end)
            return true;
    }
    return hd_complain(false, "`%s` is not one to three sizes, such as 64 or 16,16", text);
}

static bool take_global(const char *text) {
    return take_sizes(&global, text);
}

static bool take_local(const char *text) {
    return take_sizes(&local, text);
}

static bool take_offset(const char *text) {
    return take_sizes(&offset, text);
}

static bool add_output(const char *text) {
    if (output_count == MAX_OUTPUTS)
        return hd_complain(false, "at most %d buffers can be printed or saved", MAX_OUTPUTS);
    outputs[output_count++] = text;
    return true;
}

static bool take_print(const char *text) {
    return strchr(text, '=') ? hd_complain(false, "--print takes only a buffer's name")
                             : add_output(text);
}

static bool take_save(const char *text) {
    return strchr(text, '=') ? add_output(text) : hd_complain(false, "--save takes NAME=FILE");
}

static struct hd_config config;

static void note_first_device(const char *name, const struct hd_device *device) {
    (void)name;
    if (!config.lanes)
        config = device->config;
}

static const struct hd_binary_kernel *choose_kernel(const struct hd_binary *binary,
                                                    struct hd_error *error) {
    const struct hd_binary_kernel *kernel = kernel_name ? hd_binary_find_kernel(binary, kernel_name)
                                            : binary->kernels_count == 1 ? binary->kernels
                                                                         : NULL;
    hd_error_format(error, binary->kernels_count ? "choose one of the file's kernels with --kernel:"
                                                 : "the file has no kernel");
    for (size_t i = 0; i < binary->kernels_count; i++)
        hd_error_append(error, " %s", hd_binary_string(binary, binary->kernels[i].name));
    return kernel;
}

static bool check_outputs(const struct hd_exec_arguments *arguments, struct hd_error *error) {
    for (size_t i = 0; i < output_count; i++) {
        const struct hd_exec_argument *argument = hd_find_argument(arguments, outputs[i], error);
        if (!argument)
            return false;
        if (!hd_is_buffer(argument) || !argument->bytes.data)
            return HD_ERROR(error, "`%s` is not a buffer, so it has no result", argument->name);
    }
    return true;
}

struct session {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_event event;
};

static cl_int open_session(struct session *session, const struct hd_binary *binary,
                           const char *name) {
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    const unsigned char *file = binary->file.data;
    cl_device_id device;
    cl_int status = clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    if (!status)
        session->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    if (!status)
        session->queue =
            clCreateCommandQueueWithProperties(session->context, device, profiling, &status);
    if (!status)
        session->program = clCreateProgramWithBinary(session->context, 1, &device,
                                                     &binary->file.size, &file, NULL, &status);
    if (!status && !(status = clBuildProgram(session->program, 0, NULL, NULL, NULL, NULL)))
        session->kernel = clCreateKernel(session->program, name, &status);
    return status;
}

static cl_int pass(const struct session *session, cl_uint index,
                   struct hd_exec_argument *argument) {
    cl_int status = CL_SUCCESS;
    if (!hd_is_buffer(argument))
        return clSetKernelArg(session->kernel, index, argument->bytes.size, argument->bytes.data);
    if (argument->bytes.data)
        argument->buffer = clCreateBuffer(session->context, argument->access | CL_MEM_COPY_HOST_PTR,
                                          argument->bytes.size, argument->bytes.data, &status);
    return status ? status
                  : clSetKernelArg(session->kernel, index, sizeof(cl_mem),
                                   (const void *)&argument->buffer);
}

static cl_int enqueue(struct session *session, struct hd_exec_arguments *arguments) {
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < arguments->count; i++)
        status = pass(session, i, &arguments->each[i]);
    return status ? status
                  : clEnqueueNDRangeKernel(session->queue, session->kernel, global.dimensions,
                                           offset.of, global.of, local.dimensions ? local.of : NULL,
                                           0, NULL, &session->event);
}

static bool deliver(const struct session *session, struct hd_exec_argument *argument,
                    const char *path, size_t limit) {
    struct hd_error error;
    if (clEnqueueReadBuffer(session->queue, argument->buffer, CL_TRUE, 0, argument->bytes.size,
                            argument->bytes.data, 0, NULL, NULL))
        return false;
    if (path)
        return hd_save_values(path, argument->bytes, argument->type, &error) ||
               hd_complain(false, "%s", error.text);
    printf("%s = ", argument->name);
    if (!hd_print_values(stdout, argument->bytes, argument->type, ' ', limit))
        printf(" ... (--print %s shows all)", argument->name);
    putchar('\n');
    return true;
}

static bool deliver_results(const struct session *session, struct hd_exec_arguments *arguments) {
    bool delivered = true;
    for (size_t i = 0; i < output_count; i++) {
        const char *equals = strchr(outputs[i], '=');
        delivered &=
            deliver(session, hd_find_argument(arguments, outputs[i], &(struct hd_error){0}),
                    equals ? equals + 1 : NULL, SIZE_MAX);
    }
    for (struct hd_exec_argument *argument = arguments->each;
         !output_count && argument < arguments->each + arguments->count; argument++)
        if (argument->buffer && argument->access != CL_MEM_READ_ONLY &&
            argument->declared->kind == HD_ARGUMENT_GLOBAL &&
            !(argument->declared->qualifiers & HD_QUALIFIER_CONST))
            delivered &= deliver(session, argument, NULL, PREVIEW_ELEMENTS);
    cl_ulong start, end;
    if (shows_cycles &&
        !clGetEventProfilingInfo(session->event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                 NULL) &&
        !clGetEventProfilingInfo(session->event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        printf("%" PRIu64 " cycles\n", (uint64_t)((end - start) * config.clock_mhz + 500) / 1000);
    if (fflush(stdout) != 0 || ferror(stdout))
        return hd_complain(false, "cannot write the output: %s", strerror(errno));
    return delivered;
}

/* The library says why a call or the kernel failed. */
static int launch(const struct hd_binary *binary, const char *name,
                  struct hd_exec_arguments *arguments) {
    struct session session = {0};
    int status = open_session(&session, binary, name) || enqueue(&session, arguments) ? EXIT_FAILURE
                 : clWaitForEvents(1, &session.event)   ? HD_EXIT_FAULT
                 : deliver_results(&session, arguments) ? EXIT_SUCCESS
                                                        : EXIT_FAILURE;
#define RELEASE(object, Kind) (session.object ? (void)clRelease##Kind(session.object) : (void)0)
    RELEASE(event, Event), RELEASE(kernel, Kernel), RELEASE(program, Program),
        RELEASE(queue, CommandQueue), RELEASE(context, Context);
    return status;
}

static int execute(const struct hd_binary *binary, char **words, size_t count) {
    struct hd_error error;
    struct hd_exec_arguments arguments = {0};
    const struct hd_binary_kernel *kernel = choose_kernel(binary, &error);
    int status = kernel &&
                         hd_read_arguments(&arguments, binary, kernel, words, count,
                                           hd_max_allocation(&config), &error) &&
                         check_outputs(&arguments, &error)
                     ? launch(binary, hd_binary_string(binary, kernel->name), &arguments)
                     : hd_complain(HD_EXIT_USAGE, "%s", error.text);
    hd_free_arguments(&arguments);
    return status;
}

static int exec(int count, char **arguments) {
    if (!count)
        return hd_complain(HD_EXIT_USAGE,
                           "exec needs a file, as in `heddle exec add.cl --global 4 data=1,2,3,4`");
    if (!global.dimensions)
        global = local.dimensions ? local : (struct sizes){1, {1}};
    if ((local.dimensions && local.dimensions != global.dimensions) ||
        offset.dimensions > global.dimensions)
        return hd_complain(HD_EXIT_USAGE, "--local and --offset need the %u dimensions of --global",
                           global.dimensions);
    if (!hd_set(HD_SETTING_EXPLAIN, "1") || !hd_find_devices(note_first_device))
        return EXIT_FAILURE;
    struct hd_compiler_result built = hd_run_compiler(
        &(struct hd_compiler_job){HD_STEP_BUILD, &config, build_options, .path = arguments[0]});
    fputs(built.log ? built.log : "", stderr);
    int status =
        built.binary ? execute(built.binary, arguments + 1, (size_t)count - 1) : EXIT_FAILURE;
    hd_binary_drop(built.binary);
    free(built.log);
    return status;
}

HD_SUBCOMMAND(
    exec, .arguments = "FILE [NAME=VALUE...]", .run = exec,
    .purpose = "Run one kernel of OpenCL C, assembly or a binary, without a host program",
    .details =
        "Each of the kernel's arguments needs a value:\n"
        "  n=5  v=1,2,3,4        Numbers, for a value or a buffer\n"
        "  a=zeros:N  a=range:N  N elements: zeros, or 0, 1, 2 and so on\n"
        "  a=@FILE               Numbers if FILE ends in .txt or .csv, else bytes\n"
        "  a=null                A null pointer\n"
        "  tile=N                N elements of local memory\n"
        "A value may start with a type, as in a=float:zeros:8, and a buffer's with ro: or wo:\n"
        "for CL_MEM_READ_ONLY or CL_MEM_WRITE_ONLY. Without --print or --save, the buffers that\n"
        "are not const are printed. The exit status is 3 after a fault.\n",
    .options = HD_OPTIONS(
        HD_DEVICE_OPTION, HD_CHECK_OPTIONS,
        {"kernel", "NAME", "The kernel, if the file has several", .text = &kernel_name},
        {"global", "X[,Y[,Z]]", "The range; the default is one group", .take = take_global},
        {"local", "X[,Y[,Z]]", "The size of a group", .take = take_local},
        {"offset", "X[,Y[,Z]]", "The first global ID", .take = take_offset},
        {"options", "TEXT", "Build options, such as '-D N=4'", .text = &build_options},
        {"print", "NAME", "Print all of this buffer", .take = take_print},
        {"save", "NAME=FILE", "Save a buffer, as text or bytes by FILE's name", .take = take_save},
        {"cycles", NULL, "Print the launch's cycles", .flag = &shows_cycles}));
