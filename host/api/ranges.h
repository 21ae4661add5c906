/* A set of ranges that may overlap. Each operation takes logarithmic time, and none allocates. */
#ifndef HEDDLE_API_RANGES_H
#define HEDDLE_API_RANGES_H

#include <stdbool.h>
#include <stdint.h>

/* Part of a larger structure, `owner`. A set is a pointer to one of these, or NULL when empty. */
struct hd_range {
    uint64_t start, end;
    void *owner;

    struct hd_range *left, *right;
    uint64_t serial, highest_end;
};

void hd_add_range(struct hd_range **set, struct hd_range *range);
void hd_remove_range(struct hd_range **set, struct hd_range *range);

/* The owner of any range, or NULL if there is none. */
void *hd_some_range(const struct hd_range *set);

/* The owner of the newest range with this start, or NULL. */
void *hd_range_at(const struct hd_range *set, uint64_t start);

/* Whether a range overlaps `probe`. If there is a `test`, their owners must pass that too. */
bool hd_any_overlap(const struct hd_range *set, const struct hd_range *probe,
                    bool (*test)(const void *, const void *));

#endif
