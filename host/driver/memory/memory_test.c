/* The link would need minutes for all of an SDRAM, so the host tests only what a kernel cannot
 * reach, and internal kernels test the rest. A word's value is its address times an odd number, so
 * no two are equal. */
#include "host/driver/memory/memory_test.h"

#include "host/base/numbers.h"
#include "host/driver/launch/internal_kernel.h"
#include "host/driver/memory/wipe.h"

#define MULTIPLIER 0x9e3779b1U

enum { LOW_WORDS = HD_WINDOW_FIRST_MAPPED / 4 };

static uint32_t pattern(uint32_t address, uint32_t inversion) {
    return address * MULTIPLIER ^ inversion;
}

static bool compare(uint32_t address, uint32_t got, uint32_t expected, struct hd_error *error) {
    return got == expected ||
           HD_ERROR(error, "the word at 0x%x is 0x%08x, not 0x%08x", address, got, expected);
}

static bool verify_word(struct hd_link *link, uint32_t address, uint32_t inversion,
                        struct hd_error *error) {
    uint32_t word;
    return hd_link_read(link, address, &word, 1, error) &&
           compare(address, word, pattern(address, inversion), error);
}

/* The first words, and one at each higher power of two. */
static bool test_by_link(struct hd_device *device, uint32_t inversion, struct hd_error *error) {
    uint32_t words[LOW_WORDS], end = device->config.memory_bytes;
    for (uint32_t i = 0; i < LOW_WORDS; i++)
        words[i] = pattern(4 * i, inversion);
    bool fine = hd_link_write(device->link, 0, words, LOW_WORDS, error);
    for (uint32_t address = HD_WINDOW_FIRST_MAPPED; fine && address < end; address *= 2)
        fine = hd_link_write(device->link, address, &(uint32_t){pattern(address, inversion)}, 1,
                             error);
    fine = fine && hd_link_read(device->link, 0, words, LOW_WORDS, error);
    for (uint32_t i = 0; fine && i < LOW_WORDS; i++)
        fine = compare(4 * i, words[i], pattern(4 * i, inversion), error);
    for (uint32_t address = HD_WINDOW_FIRST_MAPPED; fine && address < end; address *= 2)
        fine = verify_word(device->link, address, inversion, error);
    return fine;
}

static bool sweep(struct hd_device *device, uint32_t size, uint32_t inversion, bool reads,
                  struct hd_error *error) {
    enum { BASE, FACTOR, INVERSION };
    enum { ADDRESS = HD_INTERNAL_OFFSET + 1, EXPECTED, GOT };
    const uint32_t body[] = {
        hd_encode(HD_ENCODED_ADD, ADDRESS, HD_INTERNAL_OFFSET, hd_free_constant(BASE)),
        hd_encode(HD_ENCODED_MUL, EXPECTED, ADDRESS, hd_free_constant(FACTOR)),
        hd_encode(HD_ENCODED_XOR, EXPECTED, EXPECTED, hd_free_constant(INVERSION)),
        reads ? hd_encode(HD_ENCODED_LDW, GOT, ADDRESS, 0)
              : hd_encode(HD_ENCODED_STW, EXPECTED, ADDRESS, 0),
        /* Only when it reads: */
        hd_encode_branch(HD_ENCODED_BEQ, GOT, EXPECTED, 2),
        hd_encode(HD_ENCODED_TRAP, 0, ADDRESS, HD_OPERAND_IMMEDIATE),
    };
    struct hd_internal_kernel kernel = {body,
                                        HD_COUNT(body) - (reads ? 0 : 2),
                                        size - HD_WINDOW_FIRST_MAPPED,
                                        4,
                                        {HD_WINDOW_FIRST_MAPPED, MULTIPLIER, inversion}};
    uint32_t status[HD_STATUS_WORDS];
    if (!hd_run_internal_kernel(device, &kernel, status, error))
        return false;
    uint32_t fault = hd_status_fault(status), address = status[HD_STATUS_FAULT_VALUE];
    if (fault == HD_FAULT_TRAP && address < size && address % 4 == 0)
        return verify_word(device->link, address, inversion, error) &&
               HD_ERROR(error, "a kernel misread the word at 0x%x, which the host reads right",
                        address);
    return fault == HD_FAULT_NONE ||
           HD_ERROR(error, "the test's own code went astray, with fault %u", fault);
}

static bool test_patterns(struct hd_device *device, uint32_t size, struct hd_error *error) {
    static const uint32_t inversions[] = {0, UINT32_MAX};
    for (size_t i = 0; i < HD_COUNT(inversions); i++)
        /* The last word shows that the internal kernels did run. */
        if (!test_by_link(device, inversions[i], error) ||
            !sweep(device, size, inversions[i], false, error) ||
            !sweep(device, size, inversions[i], true, error) ||
            !verify_word(device->link, size - 4, inversions[i], error))
            return false;
    return true;
}

/* The note of what the last program used outlasts the test, which may cover only a part of that. */
bool hd_test_memory(struct hd_device *device, uint32_t size, struct hd_error *error) {
    uint32_t note[HD_USAGE_WORDS];
    return hd_link_read(device->link, HD_USAGE_ADDRESS, note, HD_USAGE_WORDS, error) &&
           test_patterns(device, size, error) &&
           hd_link_write(device->link, HD_USAGE_ADDRESS, note, HD_USAGE_WORDS, error);
}
