/* An interval tree, kept balanced as a treap: in order of start and age, and a heap by priority. */
#include "host/api/ranges.h"

#include "host/base/numbers.h"

#include <stdatomic.h>
#include <xxhash.h>

static uint64_t priority(const struct hd_range *range) {
    return XXH3_64bits(&range->serial, sizeof range->serial);
}

static bool precedes(const struct hd_range *a, const struct hd_range *b) {
    return a->start != b->start ? a->start < b->start : a->serial < b->serial;
}

static struct hd_range *updated(struct hd_range *tree) {
    tree->highest_end = hd_max(tree->end, hd_max(tree->left ? tree->left->highest_end : 0,
                                                 tree->right ? tree->right->highest_end : 0));
    return tree;
}

/* All of `left` precedes all of `right`. */
static struct hd_range *join(struct hd_range *left, struct hd_range *right) {
    if (!left || !right)
        return left ? left : right;
    if (priority(left) > priority(right)) {
        left->right = join(left->right, right);
        return updated(left);
    }
    right->left = join(left, right->left);
    return updated(right);
}

/* Into the ranges before `pivot` and those after it. The pivot itself is left out. */
static void split(struct hd_range *tree, const struct hd_range *pivot, struct hd_range **before,
                  struct hd_range **after) {
    if (!tree || tree == pivot) {
        *before = tree ? tree->left : NULL;
        *after = tree ? tree->right : NULL;
    } else if (precedes(tree, pivot)) {
        split(tree->right, pivot, &tree->right, after);
        *before = updated(tree);
    } else {
        split(tree->left, pivot, before, &tree->left);
        *after = updated(tree);
    }
}

void hd_add_range(struct hd_range **set, struct hd_range *range) {
    static atomic_uint_fast64_t serial;
    struct hd_range *before, *after;
    range->serial = atomic_fetch_add(&serial, 1);
    range->left = range->right = NULL;
    split(*set, range, &before, &after);
    *set = join(join(before, updated(range)), after);
}

void hd_remove_range(struct hd_range **set, struct hd_range *range) {
    struct hd_range *before, *after;
    split(*set, range, &before, &after);
    *set = join(before, after);
}

void *hd_some_range(const struct hd_range *set) {
    return set ? set->owner : NULL;
}

void *hd_range_at(const struct hd_range *set, uint64_t start) {
    void *owner = NULL;
    for (; set; set = start < set->start ? set->left : set->right)
        if (set->start == start)
            owner = set->owner;
    return owner;
}

bool hd_any_overlap(const struct hd_range *set, const struct hd_range *probe,
                    bool (*test)(const void *, const void *)) {
    if (!set || set->highest_end <= probe->start)
        return false;
    if (set->start >= probe->end)
        return hd_any_overlap(set->left, probe, test);
    return (set->end > probe->start && (!test || test(set->owner, probe->owner))) ||
           hd_any_overlap(set->left, probe, test) || hd_any_overlap(set->right, probe, test);
}
