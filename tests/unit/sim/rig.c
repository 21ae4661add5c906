#include "tests/unit/sim/rig.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/sim/assembler.h"

/* No test's kernel runs as long, so a device that hangs fails instead. */
enum { PATIENCE_CYCLES = 3000000 };

struct rig rig;

void rig_power_cycle(void) {
    char error[512];
    if (rig.device)
        rig.simulator->close(rig.device);
    rig.device = rig.simulator->open(rig.config_path, rig.options, error, sizeof error);
    REQUIRE(rig.device, "%s", error);
    rig.memory = rig.simulator->memory(rig.device);
    rig.data = (uint32_t *)(rig.memory + DATA);
    rig.sequence = 0;
}

void rig_open(int argc, char **argv) {
    char error[512];
    REQUIRE(argc == 3, "usage: %s model|rtl CONFIG.ini", argv[0]);
    rig.config_path = argv[2];
    REQUIRE(hd_config_read(&rig.config, argv[2], error, sizeof error), "%s", error);
    char *path = strcmp(argv[1], "model") == 0
                     ? check_format("build/lib/heddle/model.so")
                     : check_format("build/lib/heddle/rtl-%s.so", rig.config.name);
    void *library = dlopen(path, RTLD_NOW);
    free(path);
    REQUIRE(library && (rig.simulator = dlsym(library, HD_SIMULATOR_SYMBOL)), "%s", dlerror());
    rig_power_cycle();
}

int rig_finish(void) {
    rig.simulator->close(rig.device);
    return check_finish();
}

struct frame request(uint8_t operation, uint8_t sequence, uint32_t address, size_t words,
                     const uint32_t *payload) {
    struct frame frame = {HD_REQUEST_HEADER_BYTES, {operation, sequence, (uint8_t)words}};
    memcpy(frame.bytes + 3, &address, sizeof address);
    if (payload) {
        memcpy(frame.bytes + frame.size, payload, 4 * words);
        frame.size += 4 * words;
    }
    return frame;
}

struct frame encoded(struct frame plain) {
    struct frame frame;
    frame.size = hd_frame_encode(frame.bytes, plain.bytes, plain.size);
    return frame;
}

void send_frame(struct frame frame) {
    REQUIRE(rig.simulator->send(rig.device, frame.bytes, frame.size) == 0, "out of memory");
}

struct reply receive_reply(uint64_t cycles) {
    uint8_t bytes[HD_ENCODED_BYTES(HD_LINK_BUFFER_BYTES)];
    long count = rig.simulator->receive(rig.device, bytes, sizeof bytes, cycles);
    if (count <= 0)
        return (struct reply){.failed = count < 0};

    struct hd_frame_reader reader = {0};
    size_t size = 0;
    for (long i = 0; i < count; i++)
        size = hd_frame_read(&reader, bytes[i]);
    struct reply reply = {.came = true, .count = (size - HD_REPLY_HEADER_BYTES) / 4};
    REQUIRE(size % 4 == HD_REPLY_HEADER_BYTES && reply.count <= HD_LINK_MAX_WORDS,
            "the device sent %ld bytes that are not a reply", count);
    reply.operation = reader.bytes[0];
    reply.sequence = reader.bytes[1];
    reply.expected = reader.bytes[2];
    memcpy(reply.words, reader.bytes + HD_REPLY_HEADER_BYTES, 4 * reply.count);
    return reply;
}

struct reply expect_reply(uint8_t operation, uint8_t sequence) {
    struct reply reply = receive_reply(PATIENCE_CYCLES);
    REQUIRE(!reply.failed, "%s", rig.simulator->failure(rig.device));
    REQUIRE(reply.came, "no reply to operation %d", operation);
    REQUIRE(reply.operation == operation && reply.sequence == sequence,
            "a reply to operation %d number %d, not to operation %d number %d", reply.operation,
            reply.sequence, operation, sequence);
    return reply;
}

struct reply read_words(uint8_t operation, uint32_t address, size_t count) {
    send_frame(encoded(request(operation, 0, address, count, NULL)));
    struct reply reply = expect_reply(operation, 0);
    REQUIRE(reply.count == count, "%zu words came instead of %zu", reply.count, count);
    return reply;
}

void write_words(uint32_t address, const uint32_t *words, size_t count) {
    send_frame(encoded(request(HD_LINK_WRITE, rig.sequence, address, count, words)));
    struct reply reply = expect_reply(HD_LINK_WRITE, rig.sequence++);
    REQUIRE(reply.expected == rig.sequence && reply.count == 0, "the write was not accepted");
}

void write_word(uint32_t address, uint32_t word) {
    write_words(address, &word, 1);
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

void prepare_launch(const struct launch *launch) {
    const struct hd_config *config = &rig.config;
    struct program program = assemble(launch->source);
    memcpy(rig.memory + CODE, program.words, sizeof program.words);

    uint32_t grid[3][HD_GRID_WORDS] = {0};
    uint32_t items = 1, local_last = 0;
    for (int d = 0; d < 3; d++) {
        uint32_t size = launch->size[d] ? launch->size[d] : 1;
        uint32_t last = launch->groups[d] ? launch->groups[d] - 1 : 0;
        grid[d][HD_GRID_ID_LAST] = last;
        grid[d][HD_GRID_ID_STEP] = 1;
        grid[d][HD_GRID_ID_REWIND] = -last;
        grid[d][HD_GRID_BASE] = launch->offset[d];
        grid[d][HD_GRID_BASE_STEP] = size;
        grid[d][HD_GRID_BASE_REWIND] = -last * size;
        items *= size;
        local_last |= (size - 1) << HD_LIMIT_EXTENT_BITS * d;
    }
    uint32_t shift = 0;
    while (1U << shift < launch->local_bytes || 1U << shift < config->lanes * 4)
        shift++;
    uint32_t group_warps = (items + config->lanes - 1) / config->lanes;
    uint32_t slots = smaller((config->warps >> launch->many_registers) / group_warps,
                             smaller(config->groups, config->local_bytes >> shift));
    const uint32_t words[HD_LAUNCH_COMMAND] = {
        [HD_LAUNCH_CODE_BASE] = CODE,    [HD_LAUNCH_PRIVATE_BYTES] = launch->private_bytes,
        [HD_LAUNCH_LOCAL_SHIFT] = shift, [HD_LAUNCH_LOCAL_LAST] = local_last,
        [HD_LAUNCH_SLOTS] = slots,       [HD_LAUNCH_WATCHDOG] = launch->watchdog,
    };
    uint32_t bank[1 + COUNT_OF(launch->arguments)] = {DATA};
    memcpy(bank + 1, launch->arguments, sizeof launch->arguments);
    write_words(HD_CONTROL_BANK + 4 * HD_BANK_FIRST_FREE, bank, COUNT_OF(bank));
    uint32_t stacks[HD_MAX_WARPS],
        segments[HD_SEGMENT_COUNT][HD_SEGMENT_WORDS] = {
            {[HD_SEGMENT_FIRST] = HD_SEGMENT_MAPPED, [HD_SEGMENT_LIMIT] = HD_SEGMENT_BYTES}};
    for (uint32_t warp = 0; warp < config->warps; warp++)
        stacks[warp] = PRIVATE + warp * launch->private_bytes * config->lanes;
    segments[GUARDED_SEGMENT][HD_SEGMENT_FIRST] = GUARDED_FIRST + HD_SEGMENT_MAPPED;
    segments[GUARDED_SEGMENT][HD_SEGMENT_LIMIT] = GUARDED_LIMIT;
    write_words(HD_CONTROL_STACKS, stacks, config->warps);
    write_words(HD_CONTROL_SEGMENTS, (const uint32_t *)segments, sizeof segments / 4);
    write_words(HD_CONTROL_GRID, (const uint32_t *)grid, sizeof grid / 4);
    write_words(HD_CONTROL_LAUNCH, words, COUNT_OF(words));
}

void start_launch(const struct launch *launch) {
    prepare_launch(launch);
    write_word(LAUNCH_WORD(COMMAND), HD_COMMAND_START);
}

struct outcome finish_launch(void) {
    static uint32_t printed[MAX_PRINTED][2];
    uint32_t entries = rig.config.printf_entries;
    for (size_t count = 0;;) {
        struct reply status = read_words(HD_LINK_WAIT, HD_CONTROL_STATUS, HD_STATUS_WORDS);
        const uint32_t *words = status.words;
        for (uint32_t left = (words[HD_STATUS_PRINTF_HEAD] - count) % (2 * entries); left;) {
            uint32_t take =
                smaller(left, smaller(entries - count % entries, HD_LINK_MAX_WORDS / 2));
            REQUIRE(count + take <= MAX_PRINTED, "the kernel printed too much");
            struct reply ring =
                read_words(HD_LINK_READ, HD_CONTROL_PRINTF + count % entries * 8, 2 * take);
            memcpy(printed[count], ring.words, take * sizeof *printed);
            count += take;
            left -= take;
        }
        if (!(words[HD_STATUS_STATE] & HD_STATE_RUNNING))
            return (struct outcome){words[HD_STATUS_STATE] >> HD_STATE_FAULT_SHIFT,
                                    words[HD_STATUS_FAULT_PC],
                                    words[HD_STATUS_FAULT_ITEM],
                                    words[HD_STATUS_FAULT_VALUE],
                                    words[HD_STATUS_CYCLES_LOW],
                                    count,
                                    printed};
        write_word(LAUNCH_WORD(PRINTF_TAIL), count % (2 * entries));
    }
}

struct outcome run_launch(const struct launch *launch) {
    start_launch(launch);
    return finish_launch();
}
