/* Drives a simulator plug-in over the link, without the runtime. One device at a time. */
#ifndef HEDDLE_TESTS_SIM_RIG_H
#define HEDDLE_TESTS_SIM_RIG_H

#include "hw/config.h"
#include "hw/frame.h"
#include "hw/simulator.h"
#include "tests/support/check.h"

/* Memory that every configuration has. Kernels find DATA in c22. */
enum { CODE = 0x1000, DATA = 0x2000, DATA_WORDS = 0x4000, PRIVATE = 0x18000, MAX_PRINTED = 16384 };

/* Where there are segments, the first lets stores reach all memory, and this one only a part. */
enum { GUARDED_SEGMENT = 21, GUARDED_FIRST = DATA + 0x180, GUARDED_LIMIT = DATA + 0x400 };

extern struct rig {
    const struct hd_simulator *simulator;
    const char *config_path;
    struct hd_simulator_options options; /* Of the next power cycle */
    void *device;
    struct hd_config config;
    uint8_t *memory;
    uint32_t *data; /* The words at DATA. */
    uint8_t sequence;
} rig;

/* The arguments are `model` or `rtl`, and a configuration file. */
void rig_open(int argc, char **argv);
void rig_power_cycle(void);

/* Closes the device. Returns the program's exit status. */
int rig_finish(void);

/* ---- Frames ---- */

struct frame {
    size_t size;
    uint8_t bytes[HD_ENCODED_BYTES(2 * HD_LINK_BUFFER_BYTES)];
};

/* A request before it is encoded. `payload` is for a write. */
struct frame request(uint8_t operation, uint8_t sequence, uint32_t address, size_t words,
                     const uint32_t *payload);
struct frame encoded(struct frame plain);
void send_frame(struct frame frame);

struct reply {
    bool came, failed;
    uint8_t operation, sequence, expected;
    size_t count;
    uint32_t words[HD_LINK_MAX_WORDS];
};

struct reply receive_reply(uint64_t cycles);

/* These end the program unless the device answers as it should. */
struct reply expect_reply(uint8_t operation, uint8_t sequence);
struct reply read_words(uint8_t operation, uint32_t address, size_t count);
void write_words(uint32_t address, const uint32_t *words, size_t count);
void write_word(uint32_t address, uint32_t word);

/* ---- Launches ---- */

/* Sizes left at 0 are 1. */
struct launch {
    const char *source;
    uint32_t size[3], groups[3], offset[3];
    uint32_t local_bytes, private_bytes, watchdog;
    uint32_t arguments[4]; /* c23 onwards */
    bool many_registers;
};

struct outcome {
    uint32_t fault, pc, item, value, cycles;
    size_t printed_count;
    const uint32_t (*printed)[2]; /* Tag and data, until the next launch. */
};

/* Sends everything but the start command. */
void prepare_launch(const struct launch *launch);
void start_launch(const struct launch *launch);
struct outcome finish_launch(void);
struct outcome run_launch(const struct launch *launch);

#define LAUNCH_WORD(NAME) (HD_CONTROL_LAUNCH + 4 * HD_LAUNCH_##NAME)

#endif
