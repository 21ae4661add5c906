/* Unset values in private and local memory, and the uses that matter. corpus.c explains the marks. */
#define ID ((int)get_global_id(0))

kernel void unset_counter(global int *data) {
    int part[4];
    for (int k; k < 4; k++) //! uninitialized: the value of `k` (private, 4 bytes) decides a branch
        part[k] = 0;
    data[ID] = part[0];
}

kernel void unset_sum(global int *data, int n) {
    int sum;
    for (int i = 0; i < n; i++)
        sum += data[32 + i];
    data[ID] = sum; //! `sum` (private, 4 bytes) is stored to global memory
}

kernel void set_on_one_path(global float *data) {
    float x;
    if (ID != 6)
        x = ID;
    data[ID] = sqrt(2 * x); //! @6 uninitialized: the value of `x`
}

kernel void unset_index(global int *data) {
    int i;
    data[ID] = data[i + 1000]; //! uninitialized: the value of `i` (private, 4 bytes) is used in an address
}

kernel void unset_inner_index(global int *data) {
    int rows[2][2] = {0}, i;
    data[ID] = rows[0][i + 2]; //! uninitialized: the value of `i`
}

kernel void unset_pointer(global int *data) {
    global int *p;
    if (ID != 4)
        p = data;
    p[ID] = 1; //! @4 uninitialized: the value of `p`
}

kernel void unset_switch(global int *data) {
    int choice;
    switch (choice) { //! `choice` (private, 4 bytes) decides a branch
    case 1: data[ID] = 1;
    case 5: data[ID]++;
    }
}

kernel void unset_argument_of_printf(global int *data) {
    short s;
    printf("%d\n", s); //! `s` (private, 2 bytes) is printed
}

kernel void unset_operand_of_an_atomic(global int *data) {
    int step;
    atomic_add(data, step); //! `step` (private, 4 bytes) is used by an atomic operation
}

kernel void each_round_has_a_new_variable(global int *data, int n) {
    for (int round = 0; round < n; round++) {
        int kept;
        if (round == 0)
            kept = 1;
        data[ID] = kept; //! `kept`
    }
}

kernel void each_round_has_a_new_array(global int *data, int n) {
    for (int round = 0; round < n; round++) {
        int kept[2];
        if (round == 0)
            kept[ID % 2] = 1;
        data[ID] = kept[ID % 2]; //! of `kept`
    }
}

kernel void array_with_a_gap(global int *data) {
    int squares[40];
    for (int i = 0; i < 40; i++)
        if (i != 33)
            squares[i] = i * i;
    int got = squares[24 + ID]; //! @9 uninitialized: 4-byte read at byte 132 of `squares` (private, 160 bytes)
    if (got > 900)              //! the value decides a branch
        data[ID] = 1;
}

kernel void unset_value_passes_through_memory(global int *data, local int *scratch) {
    int x, held[2];
    held[ID % 2] = x;
    scratch[ID] = ID == 2 ? held[0] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[ID] = scratch[15 - ID]; //! @13 uninitialized: 4-byte read at byte 8 of `scratch`
}

__attribute__((noinline)) int twice(int x) {
    return 2 * x;
}

kernel void through_a_call_and_back(global int *data) {
    int x;
    data[ID] = twice(twice(x)); //! `x`
}

void maybe_set(int *result, int i) {
    if (i != 7)
        *result = i;
}

kernel void callee_leaves_its_result_unset(global int *data) {
    int result;
    maybe_set(&result, ID);
    data[ID] = result; //! @7 read at byte 0 of `result`
}

int total(const int *numbers, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += numbers[i]; //! @15 read at byte 8 of `three`
    return sum;
}

kernel void callee_reads_the_callers_array(global int *data) {
    int three[3];
    three[0] = three[1] = 1;
    data[ID] = total(three, 2 + ID / 15); //! is stored to global memory
}

int own_array(int i, bool sets) {
    int own[4];
    if (sets)
        own[i] = 1;
    return own[i]; //! of `own`
}

kernel void a_call_inherits_nothing(global int *data) {
    data[ID] = own_array(ID % 4, true);
    data[ID] = own_array(ID % 4, false);
}

typedef struct {
    char tag;
    int value, spare[2];
} record;

record make(int value) {
    record made;
    made.tag = 1;
    made.value = value;
    return made;
}

record pass_on(record given) {
    given.value++;
    return given;
}

kernel void unset_field_of_a_copied_struct(global int *data) {
    record copy = pass_on(make(ID));
    data[ID] = ID == 3 ? copy.spare[1] : copy.value; //! @3 read at byte 12 of `copy`
}

kernel void wholly_unset_struct(global record *data) {
    record never;
    data[ID] = never; //! uninitialized: 16-byte read at byte 0 of `never`
}

kernel void unset_component(global float *data) {
    float4 v;
    v.xy = ID;
    float4 scaled = fabs(v * 2).wzyx;
    data[ID] = ID == 10 ? scaled.y : scaled.z; //! @10 the value of `v` (private, 16 bytes) is stored
}

kernel void unset_component_in_a_sum(global float *data) {
    float3 v;
    v.xy = ID;
    data[ID] = length(v); //! of `v`
}

kernel void wholly_unset_vector(global float3 *data) {
    float3 v;
    data[ID] = v + 1; //! `v`
}

kernel void gap_in_a_wide_vector(global long *data) {
    long v[16];
    for (int i = 0; i < 16; i++)
        if (i != 13)
            v[i] = i;
    long16 all = vload16(0, v); //! @13 of `v`
    data[ID] = ID == 13 ? all.sd : all.sc + all.se;
}

kernel void healthy_unused_values(global int *data, local int *scratch) {
    int x, row[4];
    int unused = x + row[ID % 4] + scratch[ID] + twice(x);
    data[ID] = ID < 99 ? 1 : unused;
}

kernel void healthy_values_that_are_masked_away(global int *data) {
    int x, none = -(ID > 99);
    int2 half_set;
    half_set.x = ID;
    data[ID] = (x & none) + x * none + select(1, x, none) + bitselect(1, x, none) +
               shuffle(half_set, (uint2)0).y + select((int2)1, half_set, (int2)(-1, 0)).y;
}

kernel void healthy_partly_set_structs(global record *data, local record *scratch) {
    record made = pass_on(make(ID));
    if (ID < 4)
        scratch[ID] = made;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[ID] = ID % 2 ? made : scratch[ID % 4];
}

kernel void healthy_partly_set_vectors(global float4 *data) {
    float4 v;
    v.xz = ID;
    float4 copy = v * v;
    data[ID] = copy.x > 3 ? copy : v;
}

kernel void healthy_results_through_pointers(global float *data) {
    float whole, cosine, four[4];
    int exponent, result;
    float part = fract(ID * 0.3f, &whole) + sincos(whole, &cosine) + frexp(whole, &exponent);
    vstore4((float4)part, 0, four);
    maybe_set(&result, 1);
    data[ID] = four[ID % 4] + cosine + exponent + result;
}

kernel void healthy_bytes_make_a_word(global int *data) {
    union {
        char bytes[4];
        int word;
    } both;
    for (int i = 0; i < 4; i++)
        both.bytes[i] = i;
    data[ID] = both.word;
}

kernel void healthy_write_through_a_lost_pointer(global int *data, int n) {
    int row[4];
    *(int *)((size_t)row + n / 4) = 5;
    data[ID] = row[1];
}

typedef struct {
    record first;
    int last;
} five;

kernel void healthy_struct_argument(global int *data, five by_value) {
    data[ID] = pass_on(by_value.first).spare[ID % 2] + by_value.last;
}

kernel void healthy_exchange_sets_a_word(global int *data, local int *scratch) {
    atomic_xchg(scratch + ID, 3);
    data[ID] = scratch[ID];
}

ulong16 wide(ulong16 a, ulong16 b, global int *p) {
    return a + b + *p;
}

kernel void healthy_wide_arguments(global int *data) {
    data[ID] = wide(ID, 2, data + 20).sf;
}

kernel void unset_operand_of_a_conversion(global int *data) {
    float x;
    data[ID] = convert_int_sat(x); //! `x`
}
