/* `heddle exec`: one launch of one kernel, without a host program. */
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/driver/device.h"
#include "host/program/compiler.h"
#include "host/tools/cli/commands.h"
#include "host/tools/cli/exec_results.h"
#include "host/tools/cli/outcome.h"
#include "host/tools/cli/outputs.h"

#include <errno.h>
#include <inttypes.h>

struct sizes {
    cl_uint dimensions;
    size_t of[3];
};

static struct sizes global, local, offset;
static const char *kernel_name, *build_options = "";
static bool shows_cycles, is_estimate;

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

static struct hd_config config;
static bool replaces_a_configuration;

static void note_first_device(const char *name, const struct hd_device *device) {
    (void)name;
    if (config.lanes)
        return;
    config = device->config;
    is_estimate = !device->endpoint.backend->timed && hd_setting_is_on(HD_SETTING_ESTIMATE);
    replaces_a_configuration |=
        !hd_keep_input(device->endpoint.config_path, "the device's configuration");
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
        return clSetKernelArg(session->kernel, index, argument->array.bytes.size,
                              argument->array.bytes.data);
    if (argument->array.bytes.data)
        argument->buffer =
            clCreateBuffer(session->context, argument->access | CL_MEM_COPY_HOST_PTR,
                           argument->array.bytes.size, argument->array.bytes.data, &status);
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

static bool deliver_results(const struct session *session, struct hd_exec_arguments *arguments) {
    bool delivered = hd_deliver_results(session->queue, arguments);
    cl_ulong start, end;
    if (shows_cycles &&
        !clGetEventProfilingInfo(session->event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                 NULL) &&
        !clGetEventProfilingInfo(session->event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        printf("%" PRIu64 " cycles%s\n", (uint64_t)((end - start) * config.clock_mhz + 500) / 1000,
               is_estimate ? " (estimated)" : "");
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

/* Two columns of whole numbers, where the range wants one float for each line. */
static bool has_clear_commas(const struct hd_exec_arguments *arguments) {
    uint64_t items = 1;
    for (cl_uint d = 0; d < global.dimensions; d++)
        items = hd_multiply_add(items, global.of[d], 0);
    for (size_t i = 0; i < arguments->count; i++) {
        const struct hd_array *array = &arguments->each[i].array;
        if (array->shape.may_be_decimals && !arguments->each[i].file.format &&
            array->type.kind == HD_FLOAT && array->type.width == 1 && array->shape.size[0] == items)
            return hd_complain(false,
                               "%s:1: each line could be two numbers, or one with a decimal comma; "
                               "put csv: or decimal-comma: before the @",
                               arguments->each[i].file.path);
    }
    return true;
}

static bool keep_data(const struct hd_exec_arguments *arguments) {
    for (size_t i = 0; i < arguments->count; i++)
        if (arguments->each[i].file.path &&
            !hd_keep_input(arguments->each[i].file.path, "an input"))
            return false;
    return hd_outputs_are_unread();
}

static int execute(const struct hd_binary *binary, char **words, size_t count) {
    struct hd_error error;
    struct hd_exec_arguments arguments = {0};
    const struct hd_binary_kernel *kernel = choose_kernel(binary, &error);
    int status = HD_EXIT_USAGE;
    if (!kernel || !hd_read_arguments(&arguments, binary, kernel, words, count,
                                      hd_max_allocation(&config), &error))
        hd_complain(0, "%s", error.text);
    else if (has_clear_commas(&arguments) && keep_data(&arguments) &&
             hd_plan_results(&arguments, global.dimensions, global.of))
        status = launch(binary, hd_binary_string(binary, kernel->name), &arguments);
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
    if (!hd_keep_input(arguments[0], "the kernel's file"))
        return HD_EXIT_USAGE;
    if (!hd_set(HD_SETTING_EXPLAIN, "1") || !hd_find_devices(note_first_device) ||
        !hd_prepare_outputs())
        return EXIT_FAILURE;
    if (replaces_a_configuration)
        return HD_EXIT_USAGE;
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
        "  a=zeros:N  a=range:N  N elements, or ROWSxCOLUMNS: zeros, or 0, 1, 2 and so on\n"
        "  a=@FILE               Numbers of a .csv, .tsv, .txt, .npy or .png, else bytes\n"
        "  a=csv:@FILE           Say which: csv, tsv, txt, npy, png, raw or decimal-comma\n"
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
        {"print", "NAME", "Print all of this buffer", .take = hd_take_print},
        {"save", "NAME=FILE", "Save a buffer, in the format of FILE's name", .take = hd_take_save},
        {"cycles", NULL, "Print the launch's cycles", .flag = &shows_cycles}));
