#include "host/driver/check/marks.h"

#include "host/base/numbers.h"
#include "hw/abi/check.h"

#include <stdlib.h>

enum { BITS = HD_MARKS_PER_WORD };
_Static_assert(HD_LIMIT_ALIGNMENT % BITS == 0, "a sub-buffer's marks start a word");

struct hd_marks {
    /* The words that the running launch borrows, and their place among all that it does. */
    size_t first_lent, end_lent;
    uint32_t lent_at;
    uint32_t words[];
};

struct hd_marks *hd_marks_create(size_t size) {
    return calloc(1, sizeof(struct hd_marks) + hd_divide_up(size, BITS) * sizeof(uint32_t));
}

/* How many of `size` marks lie in the word of the first. */
static size_t in_word(size_t offset, size_t size) {
    return hd_min(size, BITS - offset % BITS);
}

static uint32_t first_bits(size_t count) {
    return UINT32_MAX >> (BITS - count);
}

static uint32_t get(const struct hd_marks *marks, size_t offset) {
    return marks ? marks->words[offset / BITS] >> offset % BITS : UINT32_MAX;
}

static void put(struct hd_marks *marks, size_t offset, size_t count, uint32_t bits) {
    uint32_t *word = &marks->words[offset / BITS];
    *word ^= (*word ^ bits << offset % BITS) & first_bits(count) << offset % BITS;
}

void hd_marks_fill(struct hd_marks *marks, size_t offset, size_t size, bool set) {
    for (size_t count; marks && size; offset += count, size -= count) {
        count = in_word(offset, size);
        put(marks, offset, count, set ? UINT32_MAX : 0);
    }
}

void hd_marks_copy(struct hd_marks *to, size_t to_offset, const struct hd_marks *from,
                   size_t from_offset, size_t size) {
    for (size_t done = 0, count; to && done < size; done += count) {
        count = in_word(to_offset + done, in_word(from_offset + done, size - done));
        put(to, to_offset + done, count, get(from, from_offset + done));
    }
}

static bool are_all_set(const struct hd_marks *marks, size_t offset, size_t size) {
    for (size_t count; size; offset += count, size -= count) {
        count = in_word(offset, size);
        if (~get(marks, offset) & first_bits(count))
            return false;
    }
    return true;
}

static uint64_t lent_bytes(const struct hd_marks *marks) {
    return marks ? (marks->end_lent - marks->first_lent) * sizeof(uint32_t) : 0;
}

/* Arguments that are parts of one buffer share their marks, and the first stands for them all. */
static struct hd_marks *own_marks(const struct hd_launch *launch, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (launch->arguments[i].marks == launch->arguments[index].marks)
            return NULL;
    return launch->arguments[index].marks;
}

/* Finds the words that span the buffer's arguments, or none if their bytes are all set. */
static void choose_words(const struct hd_launch *launch, struct hd_marks *marks) {
    size_t first = SIZE_MAX, end = 0;
    bool all_set = true;
    for (size_t i = 0; hd_kernel_checks(launch) && i < launch->kernel->arguments.count; i++) {
        const struct hd_launch_argument *argument = &launch->arguments[i];
        if (argument->marks != marks)
            continue;
        first = hd_min(first, argument->number / BITS);
        end = hd_max(end, hd_divide_up(argument->number + argument->size, BITS));
        all_set = all_set && are_all_set(marks, argument->number, argument->size);
    }
    marks->first_lent = all_set ? 0 : first;
    marks->end_lent = all_set ? 0 : end;
}

uint64_t hd_choose_marks(const struct hd_launch *launch, uint64_t room) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        struct hd_marks *marks = launch->arguments[i].marks ? own_marks(launch, i) : NULL;
        if (!marks)
            continue;
        choose_words(launch, marks);
        if (lent_bytes(marks) > room - bytes)
            marks->end_lent = marks->first_lent;
        marks->lent_at = bytes;
        bytes += lent_bytes(marks);
    }
    return bytes;
}

uint32_t hd_marks_pointer(const struct hd_launch_argument *argument, uint32_t first) {
    const struct hd_marks *marks = argument->marks;
    if (!lent_bytes(marks))
        return 0;
    return first + marks->lent_at +
           (argument->number / BITS - marks->first_lent) * sizeof(uint32_t);
}

bool hd_lend_marks(struct hd_device *device, const struct hd_launch *launch, uint32_t address,
                   struct hd_error *error) {
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        const struct hd_marks *marks = launch->arguments[i].marks;
        if (lent_bytes(marks) && own_marks(launch, i) &&
            !hd_link_store(device->link, address + marks->lent_at, marks->words + marks->first_lent,
                           lent_bytes(marks), error))
            return false;
    }
    return true;
}

bool hd_collect_marks(struct hd_device *device, const struct hd_launch *launch, uint32_t address,
                      bool succeeded, struct hd_error *error) {
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        const struct hd_launch_argument *argument = &launch->arguments[i];
        struct hd_marks *marks = argument->marks;
        if (succeeded && lent_bytes(marks) && own_marks(launch, i))
            succeeded = hd_link_load(device->link, address + marks->lent_at,
                                     marks->words + marks->first_lent, lent_bytes(marks), error);
        if (!(succeeded && lent_bytes(marks)) && !argument->read_only)
            hd_marks_fill(marks, argument->number, argument->size, true);
    }
    return succeeded;
}
