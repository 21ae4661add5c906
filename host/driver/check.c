#include "host/driver/check.h"

#include "host/base/settings.h"
#include "host/driver/report.h"
#include "hw/check.h"

void hd_write_check_header(uint8_t *block, const struct hd_launch *launch,
                           const struct hd_placement *placement) {
    struct hd_check_header header = {.shadow = placement->shadow,
                                     .local_bytes =
                                         hd_local_bytes(launch, launch->kernel->arguments.count),
                                     .finds_races = hd_finding_races(),
                                     .arguments = launch->kernel->arguments.count};
    memcpy(block, &header, sizeof header);
    for (size_t i = 0; i < header.arguments; i++) {
        const struct hd_launch_argument *given = &launch->arguments[i];
        uint32_t kind = hd_declared_argument(launch, i)->kind;
        uint32_t size = kind == HD_ARGUMENT_LOCAL ? given->number : given->size;
        struct hd_check_argument bounds = {placement->arguments[i], given->write_only ? 0 : size,
                                           given->read_only || kind == HD_ARGUMENT_CONSTANT ? 0
                                                                                            : size};
        memcpy(block + sizeof header + i * sizeof bounds, &bounds, sizeof bounds);
    }
}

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

/* `bytes` is 0 when the report has no room for them. */
static void describe_access(const struct failure *failure, const char *problem, uint32_t bytes) {
    hd_error_format(failure->error, "%s: ", problem);
    if (bytes)
        hd_error_append(failure->error, "%u-byte ", bytes);
    hd_error_append(failure->error, "%s at ", hd_access_name(failure->kind));
    if (!failure->variable && !failure->argument) {
        hd_error_append(failure->error, "0x%x", failure->report.position);
        return;
    }
    hd_error_append(failure->error, "byte %d of ", (int32_t)failure->report.position);
    append_object(failure);
}

static const char *bounds_problem(const struct failure *failure) {
    const struct hd_launch_argument *argument = failure->argument;
    uint32_t kind = argument ? hd_declared_argument(failure->launch, failure->report.object)->kind
                             : HD_ARGUMENT_VALUE;
    bool is_constant = kind == HD_ARGUMENT_CONSTANT ||
                       (failure->variable && failure->variable->kind == HD_LABEL_CONSTANT);
    if (argument && !argument->storage && kind != HD_ARGUMENT_LOCAL)
        return "null pointer";
    if (failure->kind != HD_CHECK_READ && (is_constant || (argument && argument->read_only)))
        return "read-only memory";
    if (failure->kind != HD_CHECK_WRITE && argument && argument->write_only)
        return "write-only memory";
    return "out of bounds";
}

static void describe_problem(const struct failure *failure) {
    struct hd_error *error = failure->error;
    int32_t position = (int32_t)failure->report.position;
    uint32_t detail = failure->report.detail, problem = HD_CHECK_PROBLEM_OF(failure->report.place);
    switch (problem) {
    case HD_CHECK_BOUNDS:
        describe_access(failure, bounds_problem(failure), detail);
        if (!failure->variable && !failure->argument)
            hd_error_append(error, ", which no argument or variable allows");
        break;
    case HD_CHECK_ALIGNMENT:
        describe_access(failure, "misaligned", 0);
        hd_error_append(error, ", of a type that needs a multiple of %u", detail);
        break;
    case HD_CHECK_INDEX:
        hd_error_format(error, "out of bounds: %s at index %d of an array of %u in ",
                        hd_access_name(failure->kind), position, detail);
        append_object(failure);
        break;
    case HD_CHECK_UNINITIALIZED:
        describe_access(failure, "uninitialized", detail);
        break;
    case HD_CHECK_RACE:
        describe_access(failure, "data race", 0);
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

static bool read_report(struct hd_device *device, const struct hd_launch *launch,
                        const struct hd_placement *placement, uint32_t item,
                        struct hd_check_report *report, struct hd_error *error) {
    uint32_t words[sizeof *report / 4];
    for (uint32_t i = 0; i < sizeof words / 4; i++)
        if (!hd_link_read(device->link,
                          hd_private_address(&device->config, launch, placement, item, i),
                          &words[i], 1, error))
            return false;
    memcpy(report, words, sizeof words);
    return true;
}

bool hd_describe_failed_check(struct hd_device *device, const struct hd_launch *launch,
                              const struct hd_placement *placement,
                              const uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    const struct hd_binary_line *row = hd_line_at(launch, status[HD_STATUS_FAULT_PC]);
    struct failure failure = {.launch = launch, .error = error};
    if (hd_status_fault(status) != HD_FAULT_TRAP || !hd_kernel_checks(launch) || !row ||
        strcmp(hd_binary_string(launch->binary, row->function), HD_CHECK_FAILURE_FUNCTION) != 0 ||
        !read_report(device, launch, placement, status[HD_STATUS_FAULT_ITEM], &failure.report,
                     error))
        return false;
    uint32_t place = failure.report.place, object = failure.report.object,
             rival = failure.report.detail;
    failure.kind = HD_CHECK_KIND_OF(place);
    failure.argument = object < launch->kernel->arguments.count ? &launch->arguments[object] : NULL;
    failure.variable = label_of(launch, object - HD_CHECK_VARIABLE);
    describe_problem(&failure);

    struct hd_work_item item = hd_resident_item(device, launch, status[HD_STATUS_FAULT_ITEM]);
    hd_append_culprit(error, launch, item);
    append_site(error, launch, HD_CHECK_SITE_OF(place));
    if (HD_CHECK_PROBLEM_OF(place) == HD_CHECK_RACE) {
        uint32_t site = rival >> HD_STAMP_SITE & HD_STAMP_SITE_MASK;
        item.index = rival >> HD_STAMP_ITEM & HD_STAMP_ITEM_MASK;
        hd_append_rival(error, launch, rival >> HD_STAMP_KIND & HD_STAMP_KIND_MASK, item);
        if (site != HD_STAMP_SITE_MASK)
            append_site(error, launch, site);
    }
    return true;
}
