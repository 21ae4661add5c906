/* Sub-groups and generic pointers. corpus.c explains the marks. */
#define ID ((int)get_global_id(0))

kernel void sub_group_barriers_order_both_memories(global int *data, local int *scratch, int n) {
    for (int round = 0; round < n; round++) {
        scratch[ID] = data[ID ^ 1] + round;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        data[ID] = scratch[ID ^ 1];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}

kernel void race_between_two_of_them(global int *data, local int *scratch) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    scratch[ID] = ID; //! data race
    data[ID] = scratch[ID ^ 1];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void it_fences_the_wrong_memory(global int *data) {
    data[ID] = 0; //! data race
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    data[16 + ID] = data[ID ^ 1];
}

kernel void not_all_lanes_reach_it(global int *data) {
    if (data[ID] != 3)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE); //! not all work-items of the sub-group
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void only_the_source_of_a_broadcast_is_set(global int *data) {
    int ours[2];
    if (get_sub_group_local_id() == 0)
        ours[data[0]] = 7;
    data[16 + ID] = sub_group_broadcast(ours[0], 0) + work_group_broadcast(ours[0], 0);
    data[32 + ID] = work_group_scan_exclusive_add(ID) + work_group_reduce_max(ID);
}

__attribute__((noinline)) void put(int *any, int value) {
    *any = value; //! data race: write at byte
}

kernel void race_through_a_generic_pointer(local int *scratch) {
    put(scratch + ID / 2, ID);
}

kernel void generic_pointer_leaves_its_object(global int *data, local int *scratch) {
    int *any = data[ID] % 2 ? (int *)scratch : (int *)data;
    any[ID + 1 + (ID % 2 ? 0 : 16)] = 1; //! write at byte 64 of `scratch`
}
