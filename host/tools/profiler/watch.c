#include "host/tools/profiler/watch.h"

#include "host/base/clock.h"
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/base/text.h"
#include "host/tools/debugger/debugger.h"
#include "host/tools/profiler/tally.h"
#include "hw/rates.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { BUFFERED_STEPS = 4096 };

/* A launch that goes on is saved at doubling intervals, since its process may be killed. */
enum { CYCLES_PER_LOOK = 1 << 10, FIRST_SAVE_MS = 20, LONGEST_SAVE_MS = 500 };

struct hd_watch {
    struct hd_device *device;
    struct hd_debugger *debugger;

    const char *folder;
    int write_problem; /* An errno */
    struct hd_launch_record record;
    struct hd_counter_reading before;
    struct hd_tally *tally;
    uint64_t next_save_ms, save_interval_ms;
    char *running_path; /* Once the launch has been saved */

    struct hd_window window; /* Empty without a trace */
    uint64_t now;
    size_t step_count;
    struct hd_step steps[BUFFERED_STEPS];
};

static bool take_bound(const char **text, uint64_t *bound) {
    size_t digits = strspn(*text, "0123456789");
    if (digits)
        *bound = strtoull(*text, NULL, 10);
    *text += digits;
    return digits < sizeof "1000000000000000000";
}

bool hd_parse_window(const char *text, struct hd_window *window) {
    *window = (struct hd_window){0, UINT64_MAX};
    if (!text || !take_bound(&text, &window->first) || *text != ':')
        return false;
    text++;
    return take_bound(&text, &window->end) && !*text && window->first < window->end;
}

/* One write, so that the records of several processes do not mix. Returns 0 or an errno. */
static int append_record(const char *folder, enum hd_record_kind kind, const void *head,
                         size_t head_size, const void *tail, size_t tail_size) {
    char *path = hd_format(HD_RECORDS_FILE, folder);
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    int problem = file < 0 ? errno : 0;
    free(path);
    if (file < 0)
        return problem;
    struct hd_record_header header = {kind, (uint32_t)(head_size + tail_size)};
    struct iovec parts[] = {
        {&header, sizeof header}, {(void *)head, head_size}, {(void *)tail, tail_size}};
    if (writev(file, parts, HD_COUNT(parts)) != (ssize_t)(sizeof header + header.size))
        problem = ENOSPC;
    close(file);
    return problem;
}

/* ---- Transfers ---- */

void hd_watch_transfer(const struct hd_device *device, bool to_device, size_t bytes,
                       uint64_t started) {
    const char *folder = hd_setting_text(HD_RUN_RECORDS);
    if (!folder)
        return;
    struct hd_transfer_record record = {bytes, hd_now_ns() - started, to_device,
                                        .estimated = hd_link_memory(device->link)};
    if (record.estimated)
        record.nanoseconds = hd_line_ns(bytes);
    append_record(folder, HD_RECORD_TRANSFER, &record, sizeof record, NULL, 0);
}

/* ---- Launches ---- */

static void flush_steps(struct hd_watch *watch) {
    if (watch->step_count && !watch->write_problem)
        watch->write_problem = append_record(
            watch->folder, HD_RECORD_STEPS, &watch->record.identity, sizeof watch->record.identity,
            watch->steps, watch->step_count * sizeof *watch->steps);
    watch->step_count = 0;
}

static void add_step(struct hd_watch *watch, const struct hd_cycle *cycle) {
    if (!cycle->has_warp && watch->step_count &&
        watch->steps[watch->step_count - 1].cycle.counter == cycle->counter)
        return;
    if (watch->step_count == BUFFERED_STEPS)
        flush_steps(watch);
    watch->steps[watch->step_count++] = (struct hd_step){watch->now, *cycle};
}

static bool write_so_far(const struct hd_watch *watch, FILE *out) {
    struct hd_launch_record record = watch->record;
    long start = sizeof(struct hd_record_header);
    if (fseek(out, start + (long)sizeof record, SEEK_SET) != 0 ||
        !hd_tally_so_far(watch->tally, &record, out))
        return false;
    struct hd_record_header header = {HD_RECORD_LAUNCH, (uint32_t)(ftell(out) - start)};
    return fseek(out, 0, SEEK_SET) == 0 && fwrite(&header, sizeof header, 1, out) &&
           fwrite(&record, sizeof record, 1, out) && !ferror(out);
}

static void save_so_far(struct hd_watch *watch) {
    const struct hd_launch_identity *identity = &watch->record.identity;
    flush_steps(watch);
    if (!watch->running_path)
        watch->running_path =
            hd_format("%s/" HD_RUNNING_PREFIX "%" PRIx64 "-%" PRIx64 "-%" PRIx64, watch->folder,
                      identity->process, identity->device, identity->first_cycle);
    char *draft = hd_format("%s/draft-%d", watch->folder, gettid());
    FILE *out = draft && watch->running_path ? fopen(draft, "we") : NULL;
    bool whole = out && write_so_far(watch, out);
    if (out && fclose(out) == 0 && whole)
        rename(draft, watch->running_path);
    free(draft);
    watch->save_interval_ms = hd_min(2 * watch->save_interval_ms, LONGEST_SAVE_MS);
    watch->next_save_ms = hd_whole_ms() + watch->save_interval_ms;
}

static void see(void *context, const struct hd_cycle *cycle) {
    struct hd_watch *watch = context;
    if (watch->debugger)
        hd_debugger_see(watch->debugger, cycle);
    if (watch->tally)
        hd_tally_add(watch->tally, cycle);
    if (watch->now >= watch->window.first && watch->now < watch->window.end)
        add_step(watch, cycle);
    if (++watch->now % CYCLES_PER_LOOK == 0 && watch->tally && hd_whole_ms() >= watch->next_save_ms)
        save_so_far(watch);
}

static bool read_counters(const struct hd_watch *watch, struct hd_counter_reading *reading,
                          struct hd_error *error) {
    return hd_link_read(watch->device->link, HD_CONTROL_COUNTERS, reading->words,
                        2 * (size_t)hd_counter_count(&watch->device->config), error);
}

/* Returns a descriptor, or -1 with errno EEXIST if another launch was first. Frees the path. */
static int create_once(char *path) {
    int file = path ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    int problem = errno;
    free(path);
    errno = problem;
    return file;
}

static void save_binary(struct hd_watch *watch, const struct hd_binary *binary) {
    int file = create_once(hd_format(HD_BINARY_FILE, watch->folder, binary->hash));
    if (file < 0 ? errno != EEXIST : !hd_write_all(file, binary->file.data, binary->file.size))
        watch->write_problem = errno;
    if (file >= 0)
        close(file);
}

static bool start_wave(const struct hd_watch *watch, struct hd_window window,
                       struct hd_error *error) {
    const struct hd_transport *transport = hd_link_transport(watch->device->link);
    const char *path = hd_setting_text(HD_RUN_WAVE);
    if (!path || !transport->inspector || !transport->inspector->record_wave)
        return true;
    int claim = create_once(hd_format(HD_WAVE_CLAIM_FILE, watch->folder));
    if (claim < 0)
        return true;
    close(claim);
    return transport->inspector->record_wave(transport->inspected, path, window) ||
           HD_ERROR(error, "cannot write the wave to %s", path);
}

static bool start_recording(struct hd_watch *watch, const struct hd_launch *launch,
                            struct hd_error *error) {
    const struct hd_device *device = watch->device;
    struct hd_launch_record *record = &watch->record;
    record->identity = (struct hd_launch_identity){
        .process = (uint64_t)getpid(),
        .device = (uintptr_t)device,
        .binary_hash = launch->binary->hash,
        .first_cycle = device->cycles,
        .kernel_index = (uint32_t)(launch->kernel - launch->binary->kernels),
        .checked = hd_binary_is_checked(launch->binary),
        .shuffled = *device->plugin_path && hd_setting_number(HD_SETTING_SHUFFLE) > 0,
        .config = device->config};
    snprintf(record->identity.device_kind, sizeof record->identity.device_kind, "%s", device->kind);
    memcpy(record->global, launch->global, sizeof record->global);
    memcpy(record->local, launch->local, sizeof record->local);
    record->resident_groups = hd_group_slots(&device->config, launch);
    record->local_bytes = 1U << hd_local_shift(&device->config, launch);
    save_binary(watch, launch->binary);

    struct hd_window window;
    hd_parse_window(hd_setting_text(HD_RUN_WINDOW), &window);
    if (hd_setting_text(HD_RUN_TRACE))
        watch->window = window;
    watch->now = device->cycles;
    watch->save_interval_ms = FIRST_SAVE_MS;
    watch->next_save_ms = hd_whole_ms() + FIRST_SAVE_MS;
    if (hd_link_transport(device->link)->inspector &&
        !(watch->tally = hd_tally_create(launch->binary->code + launch->kernel->code.first,
                                         launch->kernel->code.count, device->config.warps)))
        return HD_NO_MEMORY(error);
    return start_wave(watch, window, error) && read_counters(watch, &watch->before, error);
}

static void observe(struct hd_watch *watch, struct hd_observer observer) {
    const struct hd_transport *transport = hd_link_transport(watch->device->link);
    if (transport->inspector)
        transport->inspector->observe(transport->inspected, observer);
}

bool hd_watch_begin(struct hd_watch **result, struct hd_device *device,
                    const struct hd_launch *launch, const struct hd_placement *placement,
                    struct hd_error *error) {
    const char *folder = hd_setting_text(HD_RUN_RECORDS), *commands = hd_setting_text(HD_RUN_DEBUG);
    *result = NULL;
    if (!folder && !commands)
        return true;
    struct hd_watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return HD_NO_MEMORY(error);
    watch->device = device;
    watch->folder = folder;
    if ((folder && !start_recording(watch, launch, error)) ||
        (commands &&
         !(watch->debugger = hd_debugger_attach(commands, device, launch, placement, error)))) {
        hd_watch_end(watch, NULL, error);
        return false;
    }
    observe(watch, (struct hd_observer){see, watch});
    *result = watch;
    return true;
}

static bool record_launch(struct hd_watch *watch, const uint32_t *status, struct hd_error *error) {
    struct hd_launch_record *record = &watch->record;
    struct hd_counter_reading after;
    if (!read_counters(watch, &after, error))
        return false;
    for (size_t counter = 0; counter < HD_MAX_COUNTERS; counter++)
        record->counters[counter] =
            hd_counter_gain(&watch->device->config, counter, &watch->before, &after);
    record->cycles = hd_status_cycles(status);
    record->fault = hd_status_fault(status);

    char *tail = NULL;
    size_t tail_size = 0;
    FILE *stream = open_memstream(&tail, &tail_size);
    if (stream && watch->tally)
        hd_tally_finish(watch->tally, record, stream);
    flush_steps(watch);
    if (!stream || fclose(stream) != 0)
        watch->write_problem = ENOMEM;
    if (watch->running_path)
        unlink(watch->running_path);
    if (!watch->write_problem)
        watch->write_problem =
            append_record(watch->folder, HD_RECORD_LAUNCH, record, sizeof *record, tail, tail_size);
    free(tail);
    return !watch->write_problem || HD_ERROR(error, "cannot record the launch in %s: %s",
                                             watch->folder, strerror(watch->write_problem));
}

bool hd_watch_end(struct hd_watch *watch, const uint32_t *status, struct hd_error *error) {
    if (!watch)
        return true;
    observe(watch, (struct hd_observer){0});
    if (!status && watch->tally && watch->now > watch->record.identity.first_cycle)
        save_so_far(watch);
    bool recorded = !status || !watch->folder || record_launch(watch, status, error);
    hd_debugger_detach(watch->debugger);
    free(watch->tally);
    free(watch->running_path);
    free(watch);
    return recorded;
}
