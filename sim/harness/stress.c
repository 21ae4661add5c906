#include "sim/harness/stress.h"

#include <string.h>

#include "hw/abi/encode.h"
#include "hw/frame.h"

/* Every configuration has this much memory. */
enum { CODE = 0x1000, DATA = 0x2000, DATA_BYTES = 0x2000 };

struct writer {
    struct hd_byte_queue *input;
    uint8_t sequence;
    bool failed;
};

static void write_words(struct writer *writer, uint32_t address, const uint32_t *words,
                        size_t bytes) {
    uint8_t request[HD_REQUEST_HEADER_BYTES + 4 * HD_LINK_MAX_WORDS] = {
        HD_LINK_WRITE, writer->sequence++, (uint8_t)(bytes / 4)};
    uint8_t frame[HD_ENCODED_BYTES(sizeof request)];
    memcpy(request + 3, &address, sizeof address);
    memcpy(request + HD_REQUEST_HEADER_BYTES, words, bytes);
    size_t size = hd_frame_encode(frame, request, HD_REQUEST_HEADER_BYTES + bytes);
    writer->failed |= hd_byte_queue_push(writer->input, frame, size) != 0;
}

bool hd_queue_busy_kernel(struct hd_byte_queue *input, const struct hd_config *config) {
    enum { STEP, MASK, BASE };
    enum { OFFSET, ADDRESS, VALUE };
    enum { LOOP_LENGTH = 10 };
    const uint32_t code[] = {
        hd_encode(HD_ENCODED_LID_X, OFFSET, 0, HD_OPERAND_IMMEDIATE),
        hd_encode(HD_ENCODED_SHL, OFFSET, OFFSET, HD_OPERAND_IMMEDIATE | 2),
        hd_encode(HD_ENCODED_ADD, OFFSET, OFFSET, hd_free_constant(STEP)),
        hd_encode(HD_ENCODED_AND, ADDRESS, OFFSET, hd_free_constant(MASK)),
        hd_encode(HD_ENCODED_ADD, ADDRESS, ADDRESS, hd_free_constant(BASE)),
        hd_encode(HD_ENCODED_LDW, VALUE, ADDRESS, 0),
        hd_encode(HD_ENCODED_STW, OFFSET, ADDRESS, 0),
        hd_encode(HD_ENCODED_ATOM_ADD, VALUE, ADDRESS, 0),
        hd_encode(HD_ENCODED_ATOM_XOR, VALUE, ADDRESS, 0),
        hd_encode_branch(HD_ENCODED_BNE, ADDRESS, hd_free_constant(BASE), 2),
        hd_encode(HD_ENCODED_PRT, 0, 0, 0),
        hd_encode(HD_ENCODED_BAR, 0, 0, 0),
        hd_encode_branch(HD_ENCODED_BEQ, OFFSET, OFFSET, -LOOP_LENGTH),
    };
    const uint32_t constants[] = {[STEP] = 0x1a4, [MASK] = DATA_BYTES - 4, [BASE] = DATA};
    const uint32_t segment[] = {
        [HD_SEGMENT_FIRST] = HD_SEGMENT_MAPPED, [HD_SEGMENT_LIMIT] = HD_SEGMENT_BYTES};
    const uint32_t grid[3 * HD_GRID_WORDS] = {0};
    const uint32_t launch[] = {[HD_LAUNCH_CODE_BASE] = CODE,
                               [HD_LAUNCH_LOCAL_SHIFT] = __builtin_ctz(config->local_bytes),
                               [HD_LAUNCH_LOCAL_LAST] = config->max_group_size - 1,
                               [HD_LAUNCH_SLOTS] = 1,
                               [HD_LAUNCH_COMMAND] = HD_COMMAND_START};
    struct writer writer = {.input = input};
    write_words(&writer, CODE, code, sizeof code);
    write_words(&writer, HD_CONTROL_BANK + 4 * HD_BANK_FIRST_FREE, constants, sizeof constants);
    write_words(&writer, HD_CONTROL_SEGMENTS, segment, sizeof segment);
    write_words(&writer, HD_CONTROL_GRID, grid, sizeof grid);
    write_words(&writer, HD_CONTROL_LAUNCH, launch, sizeof launch);
    return !writer.failed;
}
