#include "host/driver/memory/blit.h"

#include "host/base/numbers.h"
#include "host/driver/launch/internal_kernel.h"

#include <string.h>

enum { PERIOD = 128 }; /* The largest pattern of a fill */

_Static_assert(HD_MIN_BLIT_BYTES >= 4 * HD_MAX_CHOSEN_GROUP, "every work-item has work");

/* to[i] = from[i & mask] */
static bool move(struct hd_device *device, uint32_t to, uint32_t from, uint32_t size, uint32_t mask,
                 struct hd_error *error) {
    enum { TO, FROM, MASK };
    enum { ADDRESS = HD_INTERNAL_OFFSET + 1, VALUE };
    bool by_words = (to | from | size) % 4 == 0;
    const uint32_t body[] = {
        hd_encode(HD_ENCODED_AND, ADDRESS, HD_INTERNAL_OFFSET, hd_free_constant(MASK)),
        hd_encode(HD_ENCODED_ADD, ADDRESS, ADDRESS, hd_free_constant(FROM)),
        hd_encode(by_words ? HD_ENCODED_LDW : HD_ENCODED_LDBU, VALUE, ADDRESS, 0),
        hd_encode(HD_ENCODED_ADD, ADDRESS, HD_INTERNAL_OFFSET, hd_free_constant(TO)),
        hd_encode(by_words ? HD_ENCODED_STW : HD_ENCODED_STB, VALUE, ADDRESS, 0),
    };
    struct hd_internal_kernel kernel = {
        body, HD_COUNT(body), size, by_words ? 4 : 1, {to, from, mask}};
    return hd_complete_internal_kernel(device, &kernel, error);
}

static bool zero_by_internal_kernel(struct hd_device *device, uint32_t address, uint32_t size,
                                    struct hd_error *error) {
    enum { TO, LAST };
    enum { ADDRESS = HD_INTERNAL_OFFSET + 1, ZERO };
    const uint32_t body[] = {
        hd_encode(HD_ENCODED_MINU, ADDRESS, HD_INTERNAL_OFFSET, hd_free_constant(LAST)),
        hd_encode(HD_ENCODED_ADD, ADDRESS, ADDRESS, hd_free_constant(TO)),
        hd_encode(HD_ENCODED_LI, ZERO, 0, 0),
        hd_encode(HD_ENCODED_STW, ZERO, ADDRESS, 0),
    };
    struct hd_internal_kernel kernel = {body, HD_COUNT(body), size, 4, {address, size - 4}};
    return hd_complete_internal_kernel(device, &kernel, error);
}

bool hd_blit_zero(struct hd_device *device, uint32_t address, uint32_t size,
                  struct hd_error *error) {
    static const uint8_t zeros[HD_MIN_BLIT_BYTES];
    uint8_t *memory = hd_link_memory(device->link);
    if (!size)
        return true;
    if (address >= HD_WINDOW_LOCAL || (!memory && size >= sizeof zeros))
        return zero_by_internal_kernel(device, address, size, error);
    if (!memory)
        return hd_link_store(device->link, address, zeros, size, error);
    /* Write only where the memory is not zero already: a store would make the host allocate pages
     * of the simulator's memory that no kernel ever writes. */
    for (uint32_t done = 0, part; done < size; done += part) {
        part = hd_min(size - done, sizeof zeros);
        if (memcmp(memory + address + done, zeros, part) != 0)
            memset(memory + address + done, 0, part);
    }
    return true;
}

bool hd_blit_copy(struct hd_device *device, uint32_t to, uint32_t from, uint32_t size,
                  struct hd_error *error) {
    uint8_t *memory = hd_link_memory(device->link);
    if (!memory)
        return move(device, to, from, size, UINT32_MAX, error);
    memcpy(memory + to, memory + from, size);
    return true;
}

/* The bytes from `start` on, in whole periods, that repeat the period before it. */
static size_t repeated_bytes(const uint8_t *bytes, size_t start, size_t size) {
    size_t end = start;
    while (end + PERIOD <= size && memcmp(bytes + end, bytes + start - PERIOD, PERIOD) == 0)
        end += PERIOD;
    return end - start;
}

bool hd_blit_store(struct hd_device *device, uint32_t address, const uint8_t *bytes, size_t size,
                   struct hd_error *error) {
    size_t sent = 0;
    for (size_t at = PERIOD + -address % 4; at < size && !hd_link_memory(device->link);) {
        size_t repeated = repeated_bytes(bytes, at, size);
        if (repeated >= HD_MIN_BLIT_BYTES) {
            if (!hd_link_store(device->link, address + sent, bytes + sent, at - sent, error) ||
                !move(device, address + at, address + at - PERIOD, repeated, PERIOD - 1, error))
                return false;
            sent = at + repeated;
        }
        at += repeated + PERIOD;
    }
    return hd_link_store(device->link, address + sent, bytes + sent, size - sent, error);
}
