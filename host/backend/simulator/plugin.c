/* The transport to a simulator plug-in. */
#include "hw/simulator.h"

#include "host/backend/link/transport.h"
#include "host/base/journal.h"
#include "host/base/settings.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    SLICE_CYCLES = 1 << 12, /* The most that an exiting process waits for */
    TIMEOUT_CYCLES = 1 << 18,
};

struct simulator {
    struct hd_transport transport;
    const struct hd_simulator *plugin;
    void *device;
};

/* exit() destroys a plug-in's static objects, so no thread may be inside one by then. Devices run
 * side by side, but are opened and closed alone. */
static pthread_rwlock_t inside_plugin = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static atomic_bool exiting;

static void stop_simulating(void) {
    atomic_store(&exiting, true);
    pthread_rwlock_wrlock(&inside_plugin);
    pthread_rwlock_unlock(&inside_plugin);
}

/* A forked child has the lock's state, but not the thread that would release it. */
static void forget_lock(void) {
    inside_plugin = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_lock);
}

enum company { SHARED, ALONE };

static bool enter_plugin(enum company company, struct hd_error *error) {
    if (!atomic_load(&exiting)) {
        (company == ALONE ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&inside_plugin);
        if (!atomic_load(&exiting))
            return true;
        pthread_rwlock_unlock(&inside_plugin);
    }
    error->quiet = true;
    return HD_ERROR(error, "the process is exiting");
}

static void leave_plugin(void) {
    pthread_rwlock_unlock(&inside_plugin);
}

static bool send_bytes(struct hd_transport *transport, const uint8_t *bytes, size_t size,
                       struct hd_error *error) {
    struct simulator *simulator = (struct simulator *)transport;
    if (!enter_plugin(SHARED, error))
        return false;
    int result = simulator->plugin->send(simulator->device, bytes, size);
    leave_plugin();
    return result == 0 || HD_NO_MEMORY(error);
}

/* Past the deadline of `heddle run`, a wait ends soon, so that the host can stop the kernel. */
static unsigned patience(unsigned waited) {
    return waited >= 2 * SLICE_CYCLES && hd_past_deadline() ? 0 : TIMEOUT_CYCLES;
}

static bool receive_bytes(struct hd_transport *transport, uint8_t *bytes, size_t capacity,
                          size_t *size, struct hd_error *error) {
    struct simulator *simulator = (struct simulator *)transport;
    long count = 0;
    for (unsigned cycles = 0; count == 0 && cycles < patience(cycles); cycles += SLICE_CYCLES) {
        if (!enter_plugin(SHARED, error))
            return false;
        count = simulator->plugin->receive(simulator->device, bytes, capacity, SLICE_CYCLES);
        if (count < 0)
            hd_error_format(error, "the simulation failed: %s",
                            simulator->plugin->failure(simulator->device));
        leave_plugin();
    }
    *size = count < 0 ? 0 : (size_t)count;
    return count >= 0;
}

static void close_simulator(struct hd_transport *transport) {
    struct simulator *simulator = (struct simulator *)transport;
    struct hd_error ignored;
    if (enter_plugin(ALONE, &ignored)) {
        simulator->plugin->close(simulator->device);
        leave_plugin();
    }
    free(simulator);
}

static bool power_up(struct simulator *simulator, const char *plugin_path, const char *config_path,
                     struct hd_error *error) {
    void *library = dlopen(plugin_path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return HD_ERROR(error, "cannot load the simulator: %s", dlerror());
    simulator->plugin = dlsym(library, HD_SIMULATOR_SYMBOL);
    if (!simulator->plugin || simulator->plugin->version != HD_SIMULATOR_VERSION)
        return HD_ERROR(error, "%s is not a simulator of this version of Heddle; rebuild it",
                        plugin_path);
    struct hd_simulator_options options = {
        .lockstep = hd_setting_is_on(HD_SETTING_LOCKSTEP) || hd_checking(),
        .stress_seed = (uint32_t)hd_setting_number(HD_SETTING_STRESS),
        .estimates = hd_setting_is_on(HD_SETTING_ESTIMATE)};
    simulator->device =
        simulator->plugin->open(config_path, options, error->text, sizeof error->text);
    if (!simulator->device)
        return false;
    simulator->transport =
        (struct hd_transport){send_bytes,
                              receive_bytes,
                              close_simulator,
                              .memory = simulator->plugin->memory(simulator->device),
                              .inspector = simulator->plugin->inspector,
                              .inspected = simulator->device};
    return true;
}

struct hd_transport *hd_simulator_open(const char *plugin_path, const char *config_path,
                                       struct hd_error *error) {
    atexit(stop_simulating);
    if (!enter_plugin(ALONE, error))
        return NULL;
    struct simulator *simulator = calloc(1, sizeof *simulator);
    bool opened =
        simulator ? power_up(simulator, plugin_path, config_path, error) : HD_NO_MEMORY(error);
    /* Again, since handlers run last to first and the plug-in has just added its own. */
    atexit(stop_simulating);
    leave_plugin();
    if (opened)
        return &simulator->transport;
    free(simulator);
    return NULL;
}
