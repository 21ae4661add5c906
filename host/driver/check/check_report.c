/* Turns what a work-item left when it failed a check into a report. */
#include "host/driver/check/check.h"

#include "host/base/opencl.h"
#include "host/driver/report/report.h"
#include "hw/abi/check.h"

#include <inttypes.h>

/* A report, and what follows from it. `argument` and `variable` may both be NULL. */
struct failure {
    const struct hd_launch *launch;
    struct hd_check_report report;
    uint32_t kind;
    const struct hd_launch_argument *argument;
    const struct hd_binary_label *variable;
    struct hd_error *error;
};

static const struct hd_binary_label *label_of(const struct hd_launch *launch, uint32_t number) {
    struct hd_binary_range labels = hd_kernel_checks(launch)->labels;
    return number < labels.count ? &launch->binary->labels[labels.first + number] : NULL;
}

static void append_object(const struct failure *failure) {
    static const char *const spaces[] = {[HD_LABEL_SITE] = "unknown",
                                         [HD_LABEL_PRIVATE] = "private",
                                         [HD_LABEL_LOCAL] = "local",
                                         [HD_LABEL_CONSTANT] = "constant"};
    const struct hd_binary_label *variable = failure->variable;
    if (variable)
        hd_append_object(failure->error, hd_binary_string(failure->launch->binary, variable->name),
                         spaces[variable->kind], variable->size);
    else if (failure->argument)
        hd_append_argument(failure->error, failure->launch, failure->report.object);
    else
        hd_error_append(failure->error, "an object of unknown name");
}

static struct failure failure_of(const struct hd_launch *launch, struct hd_check_report report,
                                 struct hd_error *error) {
    return (struct failure){.launch = launch,
                            .report = report,
                            .kind = HD_CHECK_KIND_OF(report.place),
                            .argument = report.object < launch->kernel->arguments.count
                                            ? &launch->arguments[report.object]
                                            : NULL,
                            .variable = label_of(launch, report.object - HD_CHECK_VARIABLE),
                            .error = error};
}

/* `bytes` is 0 when the report has no room for them. */
static void describe_access(const struct failure *failure, const char *problem, uint32_t bytes) {
    const int64_t far = INT64_C(1) << (HD_CHECK_FAR_SHIFT - 1);
    int64_t offset =
        (int64_t)((uint64_t)failure->report.position_high << 32 | failure->report.position);
    hd_error_format(failure->error, "%s: ", problem);
    if (bytes)
        hd_error_append(failure->error, "%u-byte ", bytes);
    hd_error_append(failure->error, "%s ", hd_access_name(failure->kind));
    if (!failure->variable && !failure->argument) {
        hd_error_append(failure->error, "at 0x%x", failure->report.position);
        return;
    }
    if (offset >= far || offset <= -far)
        hd_error_append(failure->error, "more than 2^%d bytes from ", HD_CHECK_FAR_SHIFT - 1);
    else if (!bytes && failure->argument && failure->argument->image)
        hd_error_append(failure->error, "of ");
    else
        hd_error_append(failure->error, "at byte %" PRId64 " of ", offset);
    append_object(failure);
}

static bool is_mapped_against(const struct failure *failure) {
    return failure->argument && (failure->argument->mapped == HD_MAPPED_FOR_WRITING ||
                                 (failure->argument->mapped && failure->kind != HD_CHECK_READ));
}

static const char *bounds_problem(const struct failure *failure) {
    const struct hd_launch_argument *argument = failure->argument;
    uint32_t kind = argument ? hd_declared_argument(failure->launch, failure->report.object)->kind
                             : HD_ARGUMENT_VALUE;
    bool is_constant = kind == HD_ARGUMENT_CONSTANT ||
                       (failure->variable && failure->variable->kind == HD_LABEL_CONSTANT);
    if (argument && !argument->bo && kind != HD_ARGUMENT_LOCAL)
        return "null pointer";
    if (failure->kind != HD_CHECK_READ && (is_constant || (argument && argument->read_only)))
        return "read-only memory";
    if (failure->kind != HD_CHECK_WRITE && argument && argument->write_only)
        return "write-only memory";
    return is_mapped_against(failure) ? "mapped memory" : "out of bounds";
}

static void describe_bounds(const struct failure *failure) {
    describe_access(failure, bounds_problem(failure), failure->report.detail);
    if (!failure->variable && !failure->argument)
        hd_error_append(failure->error, ", which no argument or variable allows");
    else if (is_mapped_against(failure))
        hd_error_append(failure->error, ", which the host has mapped for %s; unmap it first",
                        failure->argument->mapped == HD_MAPPED_FOR_WRITING ? "writing" : "reading");
}

static const char *channel_type_name(const struct hd_launch_argument *argument) {
    switch (argument && argument->image ? argument->image->channel_type : 0) {
#define NAME(type)                                                                                 \
    case CL_##type:                                                                                \
        return "CL_" #type;
        HD_IMAGE_TYPES(NAME)
#undef NAME
    default:
        return "unknown";
    }
}

static const char *function_suffix(uint32_t pixels) {
    return pixels == HD_PIXELS_FLOAT ? "f" : pixels == HD_PIXELS_SIGNED ? "i" : "ui";
}

static void describe_channel(const struct failure *failure) {
    const char *verb = hd_access_name(failure->kind);
    hd_error_format(failure->error, "wrong channel type: %s_image%s on ", verb,
                    function_suffix(failure->report.detail));
    append_object(failure);
    hd_error_append(failure->error, ", whose channels are %s; use %s_image%s",
                    channel_type_name(failure->argument), verb,
                    function_suffix(failure->report.position));
}

static void describe_problem(const struct failure *failure) {
    struct hd_error *error = failure->error;
    int32_t position = (int32_t)failure->report.position;
    uint32_t detail = failure->report.detail, problem = HD_CHECK_PROBLEM_OF(failure->report.place);
    switch (problem) {
    case HD_CHECK_BOUNDS:
        describe_bounds(failure);
        break;
    case HD_CHECK_ALIGNMENT:
        describe_access(failure, "misaligned", 0);
        hd_error_append(error, ", of a type that needs a multiple of %u",
                        HD_CHECK_ALIGNMENT_OF(failure->report.place));
        break;
    case HD_CHECK_INDEX:
        hd_error_format(error, "out of bounds: %s at index %d of an array of %u in ",
                        hd_access_name(failure->kind), position, detail);
        append_object(failure);
        break;
    case HD_CHECK_RACE:
        describe_access(failure, "data race", 0);
        break;
    case HD_CHECK_CHANNEL:
        describe_channel(failure);
        break;
    default:
        hd_error_format(
            error, "undefined image coordinate: %s at %c = %d, outside the %u pixels or layers of ",
            hd_access_name(failure->kind), "xyz"[problem - HD_CHECK_COORDINATE], position, detail);
        append_object(failure);
    }
}

static void append_site(struct hd_error *error, const struct hd_launch *launch, uint32_t number) {
    const struct hd_binary_label *site = label_of(launch, number);
    if (site && site->line)
        hd_append_line(error, launch->binary, site->name, site->line, site->column);
}

static void report_access(const struct hd_launch *launch, struct hd_check_report report,
                          struct hd_work_item item, struct hd_error *error) {
    struct failure failure = failure_of(launch, report, error);
    describe_problem(&failure);
    hd_append_faulting_item(error, launch, item);
    append_site(error, launch, HD_CHECK_SITE_OF(report.place));
    if (HD_CHECK_PROBLEM_OF(report.place) == HD_CHECK_RACE) {
        uint32_t conflict = report.detail, site = conflict >> HD_STAMP_SITE & HD_STAMP_SITE_MASK;
        item.index = conflict >> HD_STAMP_ITEM & HD_STAMP_ITEM_MASK;
        hd_append_conflicting_access(error, launch, conflict >> HD_STAMP_KIND & HD_STAMP_KIND_MASK,
                                     item);
        if (site != HD_STAMP_SITE_MASK)
            append_site(error, launch, site);
    }
}

static const char *use_of(uint32_t problem) {
    switch (problem) {
    case HD_CHECK_UNSET_BRANCH:
        return "decides a branch";
    case HD_CHECK_UNSET_ADDRESS:
        return "is used in an address";
    case HD_CHECK_UNSET_STORE:
        return "is stored to global memory";
    case HD_CHECK_UNSET_ATOMIC:
        return "is used by an atomic operation";
    default:
        return "is printed";
    }
}

/* Names the variable or the read that the value came from, and then its use. */
static void report_unset_value(const struct hd_launch *launch, const struct hd_check_state *state,
                               struct hd_work_item item, struct hd_error *error) {
    uint32_t taint = state->report.detail, source = HD_CHECK_SITE_OF(taint);
    uint32_t site = HD_CHECK_SITE_OF(state->report.place);
    const char *use = use_of(HD_CHECK_PROBLEM_OF(state->report.place));
    const struct hd_binary_label *label = label_of(launch, source), *user = label_of(launch, site);
    if (label && label->kind != HD_LABEL_SITE) {
        hd_error_format(error, "uninitialized: the value of ");
        append_object(&(struct failure){.launch = launch, .variable = label, .error = error});
        hd_error_append(error, " %s", use);
        hd_append_faulting_item(error, launch, item);
        append_site(error, launch, site);
        return;
    }
    struct failure read =
        failure_of(launch, state->unset_reads[source % HD_CHECK_UNSET_READS], error);
    if (read.report.place == taint)
        describe_access(&read, "uninitialized", read.report.detail);
    else
        hd_error_format(error, "uninitialized: read of bytes that nothing has set");
    hd_append_faulting_item(error, launch, item);
    append_site(error, launch, source);
    hd_error_append(error, "\n  the value %s", use);
    if (label && user && (label->line != user->line || label->name != user->name))
        append_site(error, launch, site);
}

static bool read_state(struct hd_device *device, const struct hd_launch *launch,
                       const struct hd_placement *placement, uint32_t item,
                       struct hd_check_state *state, struct hd_error *error) {
    uint32_t words[sizeof *state / 4];
    for (uint32_t i = 0; i < sizeof words / 4; i++)
        if (!hd_link_read(device->link,
                          hd_private_address(&device->config, launch, placement, item, i),
                          &words[i], 1, error))
            return false;
    memcpy(state, words, sizeof words);
    return true;
}

bool hd_describe_failed_check(struct hd_device *device, const struct hd_launch *launch,
                              const struct hd_placement *placement,
                              const uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    const struct hd_binary_line *row = hd_line_at(launch, status[HD_STATUS_FAULT_PC]);
    struct hd_check_state state;
    if (hd_status_fault(status) != HD_FAULT_TRAP || !hd_kernel_checks(launch) || !row ||
        strcmp(hd_binary_string(launch->binary, row->function), HD_CHECK_FAILURE_FUNCTION) != 0 ||
        !read_state(device, launch, placement, status[HD_STATUS_FAULT_ITEM], &state, error))
        return false;
    struct hd_work_item item = hd_resident_item(device, launch, status[HD_STATUS_FAULT_ITEM]);
    if (HD_CHECK_PROBLEM_OF(state.report.place) >= HD_CHECK_UNSET_BRANCH)
        report_unset_value(launch, &state, item, error);
    else
        report_access(launch, state.report, item, error);
    return true;
}
