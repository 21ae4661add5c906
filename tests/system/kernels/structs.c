/* Pointers to private structs. */
#include "tests/system/kernels/structs.cl"

void test_structs(const struct fixture *f) {
    struct range range = groups_of(f->ragged, 2);
    TEST_ITEMS(f, linked_list_of_private_structs, range, 0);
    TEST_ITEMS(f, structs_passed_and_returned_by_value_are_copies, range, 0);
    TEST_ITEMS(f, lanes_point_into_different_structs, range, 200);
    TEST_ITEMS(f, union_written_in_parts_through_a_pointer, range, 0);
}
