/* Kernels that outgrow the registers or the caches. */
#include "tests/system/kernels/capacity.cl"

void test_capacity(const struct fixture *f) {
    struct range ragged = groups_of(f->ragged, 1);
    TEST_ITEMS(f, large_private_array, ragged, 6);
    TEST_ITEMS(f, private_bytes_indexed_by_lane, ragged, 6);
    TEST_ITEMS(f, more_than_32_live_values, groups_of(f->group, f->optimised ? 2 : 1), 2);
    TEST_ITEMS(f, more_live_values_than_registers_across_a_call, ragged, 2);
    TEST_ITEMS(f, call_with_twenty_words_of_arguments, ragged, 3);
    TEST_ITEMS(f, code_larger_than_the_instruction_cache, groups_of(f->lanes + 1, 1),
               f->optimised ? 2 : 1);
}
