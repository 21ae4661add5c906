/* Races, missing values and barriers. corpus.c explains the marks. */
#define ID ((int)get_global_id(0))
#define LOCAL_BARRIER barrier(CLK_LOCAL_MEM_FENCE)

kernel void two_write_one_word(local int *scratch) {
    scratch[ID / 2] = ID; //! data race: write at byte
}

kernel void two_write_one_byte(local char *scratch) {
    scratch[ID == 9 ? 2 : ID] = ID; //! data race: write at byte 2 of `scratch` (local, 64 bytes)
}

kernel void write_after_anothers_read(global int *data) {
    local int a[16];
    a[ID] = ID;
    LOCAL_BARRIER;
    int next = a[(ID + 1) % 16]; //! data race
    a[ID] = next;                //! of `a`
    data[ID] = next;
}

kernel void read_after_anothers_write(global int *data, local int *scratch) {
    scratch[ID] = 0;
    LOCAL_BARRIER;
    if (ID == 3)
        scratch[5] = 1; //! work-item (3,0,0)
    if (ID == 12)
        data[0] = scratch[5]; //! work-item (12,0,0)
}

kernel void last_of_many_readers_writes(global int *data) {
    local int shared;
    if (ID == 0)
        shared = 1;
    LOCAL_BARRIER;
    data[ID] = shared; //! data race
    if (ID == 15)
        shared = 2; //! of `shared` (local, 4 bytes)
}

kernel void reduction_without_barriers(global int *data, local volatile int *scratch) {
    scratch[ID] = data[ID];
    LOCAL_BARRIER;
    for (int step = 8; step; step /= 2)
        if (ID < step)
            scratch[ID] += scratch[ID + step]; //! data race
}

kernel void barrier_fences_the_wrong_memory(global int *data, local int *scratch) {
    scratch[ID] = ID; //! data race
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[ID] = scratch[15 - ID]; //! the write of
}

kernel void plain_read_beside_atomics(global int *data) {
    local int count;
    if (ID == 0)
        count = 0;
    LOCAL_BARRIER;
    atomic_inc(&count); //! atomic operation
    if (ID == 15)
        data[0] = count; //! data race
}

kernel void word_overlaps_anothers_byte(local int *scratch) {
    if (ID == 1)
        ((local char *)scratch)[7] = 1; //! data race
    if (ID == 14)
        scratch[1] = 2; //! at byte 7
}

kernel void race_after_many_barriers(local int *scratch, int n) {
    for (int round = 0; round < 2 * n + 3; round++) {
        scratch[(ID + round) % 16] = round;
        LOCAL_BARRIER;
    }
    scratch[ID % 15] = ID; //! data race
}

kernel void copy_is_not_awaited(global int *data, global int *other, local int *scratch) {
    scratch[ID] = 0;
    LOCAL_BARRIER;
    event_t copied = async_work_group_copy(scratch, data, 16, 0); //! data race
    other[ID] = scratch[15 - ID];                                 //! of `scratch`
    wait_group_events(1, &copied);
}

kernel void one_element_is_never_set(global int *data) {
    local int a[16];
    if (ID != 3)
        a[ID] = ID;
    LOCAL_BARRIER;
    data[ID] = a[15 - ID]; //! @12 uninitialized: 4-byte read at byte 12 of `a`
}

kernel void half_a_word_is_set(global int *data, local short *scratch) {
    scratch[2 * ID] = 1;
    data[ID] = ((local int *)scratch)[ID]; //! uninitialized
}

kernel void counter_is_never_cleared(global int *data) {
    local int count;
    data[ID] = atomic_inc(&count); //! uninitialized: 4-byte atomic operation
}

kernel void groups_inherit_nothing(global int *data, local int *scratch) {
    if (get_group_id(0) == 0)
        scratch[get_local_id(0)] = 1;
    data[ID] = scratch[get_local_id(0)]; //! group (1,0,0)
}

kernel void global_writes_collide(global int *data) {
    data[ID == 11 ? 4 : ID] = ID; //! data race: write at byte 16 of `data` (global, 256 bytes)
}

kernel void global_sum_without_atomics(global int *data) {
    data[0] += ID; //! data race
}

kernel void global_stencil_in_place(global int *data) {
    int left = data[ID]; //! data race
    data[ID + 1] = left; //! of `data`
}

kernel void global_bytes_collide(global char *data) {
    if (ID == 2)
        *(global int *)data = 0x01020304; //! work-item (2,0,0)
    if (ID == 13)
        data[1] = 9; //! work-item (13,0,0)
}

kernel void global_needs_its_own_fence(global int *data, global int *other) {
    data[ID] = ID; //! data race
    LOCAL_BARRIER;
    other[ID] = data[15 - ID]; //! of `data`
}

kernel void groups_are_not_ordered_by_barriers(global int *data, global int *other) {
    data[ID] = 1; //! group (0,0,0)
    barrier(CLK_GLOBAL_MEM_FENCE);
    other[ID] = data[31 - ID]; //! group (1,0,0)
}

kernel void barrier_in_a_branch(global int *data) {
    if (data[ID] < 3)
        LOCAL_BARRIER; //! barrier divergence
}

kernel void barrier_in_an_uneven_loop(global int *data) {
    for (int i = 0; i <= data[ID] / 8; i++)
        LOCAL_BARRIER; //! barrier divergence
}

kernel void healthy_same_value(global int *data) {
    local int3 shared;
    shared = (int3)(1, 2, data[7]);
    LOCAL_BARRIER;
    data[0] = shared.z;
}

typedef struct {
    char tag;
    int value;
} padded;

kernel void healthy_structs_with_padding(global padded *data) {
    local padded each[16], shared;
    each[ID].tag = each[ID].value = ID;
    shared = data[20];
    LOCAL_BARRIER;
    data[ID] = ID % 2 ? each[15 - ID] : shared;
}

kernel void healthy_vector_set_in_parts(global float *data) {
    local float4 v[16];
    local float *first = (local float *)&v[ID];
    first[0] = first[1] = 1;
    data[ID] = v[ID].x + v[ID].xy.y;
    v[ID].w = 2;
}

kernel void healthy_atomics(global int *data) {
    local int count;
    if (ID == 0)
        count = 0;
    LOCAL_BARRIER;
    atomic_inc(&count);
    LOCAL_BARRIER;
    atomic_add(data, count);
}

kernel void healthy_neighbouring_bytes(global char *data, local char *scratch) {
    scratch[ID] = ID;
    LOCAL_BARRIER;
    data[ID] = scratch[15 - ID];
}

void exchange(local int *scratch) {
    int next = scratch[(get_local_id(0) + 1) % 16];
    LOCAL_BARRIER;
    scratch[get_local_id(0)] = next;
    LOCAL_BARRIER;
}

kernel void healthy_groups_with_many_barriers(global int *data, local int *scratch, int n) {
    local int early[16];
    early[get_local_id(0)] = scratch[get_local_id(0)] = ID;
    LOCAL_BARRIER;
    for (int round = 0; round <= n; round++)
        exchange(scratch);
    data[ID] = scratch[0] + early[3];
}

kernel void healthy_global_fence(global int *data, global int *other) {
    data[ID] = ID;
    barrier(CLK_GLOBAL_MEM_FENCE);
    other[ID] = data[15 - ID];
}

kernel void healthy_awaited_copy(global int *data, global int *other, local int *scratch) {
    event_t copied = async_work_group_copy(scratch, data, 16, 0);
    wait_group_events(1, &copied);
    other[ID] = scratch[15 - ID];
}
