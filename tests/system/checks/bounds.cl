/* Accesses outside an object, or of a kind that it forbids. corpus.c explains the marks. */
#define ID ((int)get_global_id(0))

kernel void write_past_the_end(global int *data) {
    data[ID + 49] = 1; //! @15 out of bounds: 4-byte write at byte 256 of `data` (global, 256 bytes)
}

kernel void read_before_the_start(global int *data, global int *other) {
    other[ID] = data[ID - 1]; //! @0 out of bounds: 4-byte read at byte -4 of `data`
}

kernel void far_outside_memory(global int *data) {
    data[ID == 3 ? 0x4000000 : ID] = 1; //! @3 write at byte 268435456 of `data`
}

kernel void offset_wraps_to_the_start(global int *data) {
    data[(ID == 3 ? 0x40000000 : 0) + ID] = 1; //! @3 out of bounds: 4-byte write at byte 4294967308 of `data`
}

kernel void offset_wraps_backwards(global int *data, global int *other) {
    other[ID] = *(data - (ID == 3 ? 0x40000000 : 0)); //! @3 read at byte -4294967296 of `data`
}

kernel void offset_wraps_in_steps(global int *data, int n) {
    for (int i = 0; i < n; i++)
        data += 0x4000000;
    data[ID] = 1; //! out of bounds
}

kernel void index_has_64_bits(global char *data) {
    data[((long)(ID == 5) << 32) + ID] = 1; //! @5 write at byte 4294967301 of `data`
}

kernel void offset_wraps_64_bits(global int *data) {
    *(data + ((ulong)(ID == 5) << 62) + ID) = 1; //! @5 write more than 2^55 bytes from `data`
}

kernel void offset_of_vload_wraps(global int *data, global int *other) {
    other[ID] = vload4(ID == 1 ? 0x40000000 : 0, data).x; //! @1 read at byte 17179869184
}

kernel void offset_wraps_in_a_local_array(global int *data) {
    local int a[16];
    a[0x40000000 + ID] = 1; //! of `a`
}

kernel void offset_wraps_in_a_private_array(global int *data) {
    short a[16] = {0};
    data[ID] = a[0x80000000u + ID]; //! of `a`
}

kernel void into_the_next_buffer(global int *data, global int *other) {
    data[ID == 2 ? other - data : ID] = 1; //! @2 of `data`
}

kernel void last_byte_plus_one(global char *data) {
    data[241 + ID] = 1; //! @15 1-byte write at byte 256
}

kernel void vector_straddles_the_end(global int *data, global int *other) {
    other[ID] = vload4(0, data + 46 + ID).w; //! @15 16-byte read at byte 244 of `data`
}

kernel void vector_store_past_the_end(global int4 *data) {
    data[ID + 1] = 7; //! @15 16-byte write at byte 256
}

kernel void half_store_past_the_end(global half *data) {
    vstore_half(1.5f, 113 + ID, data); //! @15 2-byte write at byte 256
}

kernel void atomic_past_the_end(global int *data) {
    atomic_inc(data + 49 + ID); //! @15 4-byte atomic operation at byte 256
}

kernel void past_a_sub_buffer(global int *part) {
    part[ID + 17] = 1; //! @15 write at byte 128 of `part` (global, 128 bytes)
}

kernel void loop_runs_one_too_far(global int *data, global int *other, int n) {
    int sum = 0;
    for (global int *p = data; p <= data + 4 * n; p++)
        sum += *p; //! read at byte 256 of `data`
    other[ID] = sum;
}

kernel void unused_read(global int *data) {
    int unused = data[49 + ID]; //! @15 read at byte 256
    (void)unused;
}

kernel void pointer_chosen_at_run_time(global int *data, global int *part) {
    global int *p = ID == 6 ? part : data;
    p[32 + ID] = 1; //! @6 of `part`
}

kernel void pointers_swapped_in_a_loop(global int *data, global int *part, int n) {
    global int *p = data, *q = part, *spare;
    for (int i = 0; i < n; i++, spare = p, p = q, q = spare)
        p[17 + ID] = i; //! @15 of `part`
}

kernel void pointer_kept_in_an_array(global int *data, global int *other) {
    global int *both[] = {data, other};
    both[ID % 2][49 + ID] = 1; //! @15 write at byte 256 of `other`
}

kernel void pointer_made_from_a_number(global int *data) {
    *(global int *)((size_t)data + (ID == 4 ? 40000 : 4 * ID)) = 1; //! @4 no argument or variable
}

kernel void past_a_pointer_aligned_by_masking(global char *data) {
    global int *words = (global int *)((size_t)(data + 1) + 15 & ~15);
    words[45 + ID] = 1; //! @15 write at byte 256 of `data`
}

__attribute__((noinline)) global int *element(global int *array, int index) {
    return array + index;
}

__attribute__((noinline)) void put(global int *place) {
    *place = 1; //! @15 write at byte 256 of `data`
}

kernel void through_calls(global int *data) {
    put(element(data, 49 + ID));
}

/* With every call inlined, this would have 2^24 stores. */
void level0(global int *p, int twice) {
    *p = 1; //! @15 write at byte 256 of `data`
}
#define LEVEL(name, below)                                                                         \
    void name(global int *p, int twice) {                                                          \
        below(p + 1, twice);                                                                       \
        if (twice)                                                                                 \
            below(p, twice);                                                                       \
    }
#define FOUR_LEVELS(name, below)                                                                   \
    LEVEL(name##a, below) LEVEL(name##b, name##a) LEVEL(name##c, name##b) LEVEL(name, name##c)
FOUR_LEVELS(level4, level0) FOUR_LEVELS(level8, level4) FOUR_LEVELS(level12, level8)
FOUR_LEVELS(level16, level12) FOUR_LEVELS(level20, level16) FOUR_LEVELS(level24, level20)

kernel void through_a_deep_tree_of_calls(global int *data, int n) {
    level24(data + 25 + ID, n > 99);
}

#define FOUR_TIMES(statement) statement statement statement statement

kernel void too_large_for_checks_in_line(global int *data) {
    FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(data[ID] += data[16 + ID]; data[32 + ID]++;)))
    data[49 + ID] = 1; //! @15 write at byte 256 of `data`
}

typedef struct {
    int key, items[3], tail;
} record;

kernel void struct_copied_past_the_end(global record *data) {
    record made = {ID, {1, 2, 3}, 4};
    if (ID <= 12)
        data[ID] = made; //! @12 20-byte write at byte 240
}

kernel void array_in_a_struct(global record *data) {
    if (ID < 4)
        data[ID].items[ID] = 1; //! @3 write at index 3 of an array of 3 in `data`
}

kernel void copy_reads_too_much(global int *data, local int *scratch) {
    event_t copied = async_work_group_copy(scratch, data + 49, 16, 0); //! read at byte 256 of `data`
    wait_group_events(1, &copied);
}

kernel void result_through_a_pointer(global float *data) {
    fract(ID * 0.25f, data + 49 + ID); //! @15 write at byte 256
}

kernel void null_argument(global int *data, global int *none) {
    data[ID] = ID == 9 ? none[2] : 0; //! @9 null pointer: 4-byte read at byte 8 of `none`
}

kernel void null_argument_with_a_large_index(global int *none) {
    none[5000 + ID] = 1; //! null pointer
}

kernel void misaligned_word(global char *data) {
    *(global int *)(data + 8 * ID + (ID == 5)) = 1; //! @5 misaligned: write at byte 41 of `data`
}

kernel void misaligned_vector(global int *data, global int *other) {
    other[ID] = ((global int4 *)(data + (ID == 7)))->x; //! @7 needs a multiple of 16
}

kernel void write_to_a_read_only_buffer(global int *input) {
    if (ID == 8)
        input[ID] = 1; //! @8 read-only memory: 4-byte write at byte 32 of `input`
}

kernel void atomic_on_a_read_only_buffer(global int *input) {
    atomic_add(input, 2); //! read-only memory: 4-byte atomic operation
}

kernel void read_of_a_write_only_buffer(global int *output) {
    output[ID] += 1; //! write-only memory: 4-byte read
}

kernel void past_a_constant_argument(constant int *input, global int *data) {
    data[ID] = input[49 + ID]; //! @15 of `input` (constant, 256 bytes)
}

constant short primes[15] = {2, 3, 5, 7, 11};

kernel void past_a_constant_table(global int *data) {
    data[ID] = primes[ID]; //! @15 2-byte read at byte 30 of `primes` (constant, 30 bytes)
}

kernel void past_a_local_array(global int *data) {
    local int a[16], b[16];
    b[ID] = ID;
    a[ID + 1] = ID; //! @15 write at byte 64 of `a` (local, 64 bytes)
    barrier(CLK_LOCAL_MEM_FENCE);
    data[ID] = a[15 - ID / 2] + b[ID];
}

kernel void past_a_local_argument(local int *scratch) {
    scratch[ID + 1] = ID; //! @15 write at byte 64 of `scratch` (local, 64 bytes)
}

kernel void past_a_row_of_a_tile(global int *data) {
    local int tile[4][15];
    tile[0][ID] = ID; //! @15 index 15 of an array of 15 in `tile` (local, 240 bytes)
    data[ID] = tile[0][ID];
}

kernel void past_a_private_array(global int *data) {
    int mine[15] = {0};
    data[ID] = mine[ID]; //! @15 read at byte 60 of `mine` (private, 60 bytes)
}

kernel void constant_index_past_a_private_array(global int *data) {
    int pair[2] = {1, 2}, *p = pair;
    p[2] = 3; //! write at byte 8 of `pair`
    data[ID] = pair[ID % 2];
}

void fill(int *array, int count) {
    for (int i = 0; i < count; i++)
        array[i] = i; //! @15 write at byte 60 of `row`
}

kernel void private_array_in_a_helper(global int *data) {
    int row[15];
    fill(row, ID + 1);
    data[ID] = row[0];
}

kernel void past_a_struct_argument(global int *data, record by_value) {
    data[ID] = ((int *)&by_value)[ID / 3]; //! @15 read at byte 20 of `by_value` (private, 20 bytes)
}

kernel void healthy_cursor_ends_past_the_array(global int *data, int n) {
    global int *p = data + ID;
    for (int i = 0; i < n / 4; i++, p += 16)
        *p = i;
    p[-16] = 9;
}

kernel void healthy_pointer_leaves_and_returns(global int *data, int n) {
    int four[4] = {1, 2, 3, 4};
    (data - 1000 * n)[16000 + ID] = (&four[4])[-1 - ID % 4];
}

kernel void healthy_end_pointer_in_a_struct(global int *data, global int *other) {
    struct {
        global int *end, *next;
    } both = {data + 64, other}, copy = both;
    both.end[-1 - ID] = both.next[ID];
    copy.end[-17 - ID] = copy.next[ID];
}

kernel void healthy_pointer_through_a_number(global int *data) {
    *(global int *)((size_t)data + 4 * ID) = 1;
}

kernel void healthy_null_is_only_tested(global int *data, global int *none) {
    data[ID] = none ? none[ID] : 2;
}

kernel void healthy_last_elements(global int *input, global int *output, global int *part) {
    output[48 + ID] = part[16 + ID] = vload3(0, input + 61).z;
}

kernel void healthy_offset_wraps_and_returns(global int *data, int n) {
    (data + n * 0x4000000)[ID - n * 0x4000000] = 1;
    data[16 + (int)(((long)n << 32) + ID)] = 1;
    (data + 33)[get_global_id(0) - 1] = 1;
}

#define ALIGN_BY_HAND(space, bytes, n)                                                             \
    (*(space int2 *)(bytes + (-(size_t)(bytes) & 7)) = 1,                                          \
     *(space int2 *)((uintptr_t)(bytes) + 7 & ~7) += 1,                                            \
     *(space int2 *)((ulong)(bytes) + n / 2 - 1 & -(n / 2)) += 1,                                  \
     *(space int2 *)(((size_t)(bytes) + 7) / 8 * 8))

kernel void healthy_pointers_aligned_by_hand(global char *data, local char *scratch, int n) {
    local char odd[3], pool[19];
    char few[1 + 2], mine[19];
    odd[ID % 3] = few[ID % 3] = 0;
    int2 sum = ALIGN_BY_HAND(private, mine + 1, n);
    if (ID == 0)
        sum += ALIGN_BY_HAND(local, pool + 1, n) + ALIGN_BY_HAND(local, scratch + 3, n) +
               ALIGN_BY_HAND(global, data + 65, n);
    data[ID] = sum.y;
}

kernel void healthy_stores_to_components(global uchar4 *output, local int2 *scratch) {
    output[ID].x = ID;
    output[ID].zw = (uchar2)(7, 255);
    if (ID % 2) {
        output[16 + ID / 2].y = ID;
        scratch[ID / 2].y = ID;
    } else {
        output[16 + ID / 2].x = ID;
        scratch[ID / 2].x = ID;
    }
}
