#include "tests/unit/compiler/expect.cl"

#define RELAXED memory_order_relaxed, memory_scope_work_group

CALLED long16 blend(long16 a, char b, int3 c, long16 d) {
    return a * b + d.sfedcba9876543210 + c.z;
}

CALLED long16 blend_twice(long16 a, long16 d) {
    return blend(blend(a, -2, 1, d), 3, (int3)(0, 0, 5), a);
}

TEST(arguments_and_results_past_the_registers) {
    long16 a = convert_long16(vload16(0, data + ID)) << 33, d = convert_long16(vload16(1, data));
    EXPECT(all(blend_twice(a, d) ==
               (a * -2 + d.sfedcba9876543210 + 1) * 3 + a.sfedcba9876543210 + 5));
}

// The callee's frame pushes this one past the reach of an offset.
CALLED int deep(int i) {
    volatile int far[2100];
    far[i] = i, far[2099] = 1;
    return far[i] + far[2099];
}

TEST(frames_past_the_reach_of_an_offset) {
    volatile int before = ID, after = deep(data[ID]);
    volatile char small = -3;
    EXPECT(before == ID && after == ID + 1 && small == -3);
}

typedef struct {
    int words[50];
} Long;

typedef struct {
    char bytes[67];
} Odd;

CALLED int spoil(Long copy, int i) {
    copy.words[i] = -1;
    return copy.words[49] + copy.words[1];
}

TEST(long_copies_and_fills) {
    Long mine = *(global Long *)(data + ID), zeros = {{0}};
    Odd odd = *(global Odd *)((global char *)data + 1);
    EXPECT(spoil(mine, data[1]) == ID + 48 && mine.words[data[1]] == ID + 1);
    zeros.words[ID] = 1;
    EXPECT(zeros.words[data[49]] == 0 && odd.bytes[ID * 8 + 3] == ID * 2 + 1);
    __builtin_memmove(mine.words + 1, mine.words, 49 * sizeof(int));
    EXPECT(mine.words[data[49]] == ID + 48);
}

#define TIMES_4(step, n) step(n) step(n + 1) step(n + 2) step(n + 3)
#define TIMES_32(step, n)                                                                          \
    TIMES_4(step, n) TIMES_4(step, n + 4) TIMES_4(step, n + 8) TIMES_4(step, n + 12)               \
    TIMES_4(step, n + 16) TIMES_4(step, n + 20) TIMES_4(step, n + 24) TIMES_4(step, n + 28)
#define MIX(n) hash = rotate(hash, 5u) ^ (n) * 0x9e3779b1u;

constant short first_table[] = {3, 1, 4, 1, 5, 9, 2, 6}, second_table[] = {2, 7, 1, 8, 2, 8, 1, 8};
constant short *constant tables[] = {first_table, second_table + 1};

TEST(more_constants_than_the_bank_holds) {
    uint hash = data[ID], expected = ID;
    TIMES_32(MIX, 0) TIMES_32(MIX, 32) TIMES_32(MIX, 64) TIMES_32(MIX, 96)
    for (uint n = 0; n < data[128]; n++)
        expected = rotate(expected, 5u) ^ n * 0x9e3779b1u;
    EXPECT(hash == expected);
    EXPECT(tables[ID & 1][data[2]] == (ID & 1 ? 8 : 4) && second_table[data[1]] == 7);
}

TEST(a_variable_that_only_some_items_set) {
    float x;
    if (data[ID] & 1)
        x = data[ID * ID];
    float root = sqrt(x);
    EXPECT(ID % 2 == 0 || root == ID);
}

TEST(asynchronous_copies) {
    local int3 triples[5];
    event_t event = async_work_group_strided_copy(triples, (global int3 *)data, 5, 2, 0);
    wait_group_events(1, &event);
    EXPECT(all(triples[ID % 5] == ID % 5 * 8 + (int3)(0, 1, 2)));
    event = async_work_group_copy((global int3 *)data + 20, triples, 5, 0);
    wait_group_events(1, &event);
    EXPECT(data[80 + 4 * 4 + 2] == 34 && data[100] == 100);
}

TEST(atomics_of_version_3) {
    local atomic_int sum;
    local atomic_flag flag;
    local atomic_float last;
    if (ID == 0) {
        atomic_init(&sum, 100);
        atomic_init(&last, 0.5f);
        atomic_flag_clear_explicit(&flag, RELAXED);
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_sub_explicit(&sum, ID, RELAXED);
    atomic_fetch_min_explicit((global atomic_int *)data + 20, -ID, RELAXED);
    atomic_fetch_max_explicit((global atomic_uint *)data + 21, (uint)-ID, RELAXED);
    if (!atomic_flag_test_and_set_explicit(&flag, RELAXED))
        atomic_fetch_add_explicit(&sum, 1000, RELAXED);
    float seen = 0;
    while (!atomic_compare_exchange_weak_explicit(&last, &seen, seen + 1, memory_order_relaxed,
                                                  RELAXED)) {
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
    EXPECT(atomic_load_explicit(&sum, RELAXED) == 1072 && data[20] == -7 && data[21] == -1);
    EXPECT(atomic_load_explicit(&last, RELAXED) == 8.5f);
    EXPECT(get_global_linear_id() == ID && get_local_linear_id() == ID);
}

TEST(aligned_halves_of_three_step_by_four) {
    local short halves[32];
    halves[ID * 4 + 3] = 77;
    vstorea_half3((float3)(ID, 1, -2), ID, (local half *)halves);
    EXPECT(halves[ID * 4 + 1] == 0x3c00 && halves[ID * 4 + 3] == 77);
    EXPECT(all(vloada_half3(ID, (local half *)halves) == (float3)(ID, 1, -2)));
}

TEST(geometry_and_shuffles) {
    float4 v = convert_float4(vload4(0, data + 1)) * 0x1p100f;
    EXPECT(fabs(length(v.zw) * 0x1p-100f - 5) < 1e-5f);
    EXPECT(fabs(normalize(v.zw).x - 0.6f) < 1e-6f);
    EXPECT(fabs(fast_length(v.zw * 0x1p-100f) - 5) < 1e-3f);
    EXPECT(all(shuffle2(vload4(0, data), vload4(5, data), (uint2)(ID, 15)) ==
               (int2)(ID < 4 ? ID : ID + 16, 23)));
}

constant float underflowed[] = {1e-20f * 1e-20f, 0x1p-140f * 0x1p100f, 0x1p-140f};

TEST(constant_expressions_flush_denormals_as_the_machine_does) {
    const float tiny = 0x1p-140f, product = -0x1p-100f * 0x1p-40f;
    float unknown = as_float(data[4]);
    EXPECT(as_uint(unknown * 0x1p100f) == 0 && unknown == 0 && !unknown);
    EXPECT(as_uint(1e-20f * 1e-20f * 1e30f) == 0 && as_uint(product) == 0x80000000);
    EXPECT(as_uint(tiny * 0x1p100f) == 0 && as_uint(tiny + FLT_MIN) == as_uint(FLT_MIN));
    EXPECT(tiny == 0 && !tiny && !(bool)tiny && !(tiny && 1));
    if (tiny)
        EXPECT(false);
    EXPECT(all(as_uint2((float2)(0x1p-100f, 2) * 0x1p-40f) == (uint2)(0, as_uint(0x1p-39f))));
    EXPECT(as_uint(underflowed[data[0]]) == 0 && as_uint(underflowed[data[1]]) == 0);
    /* Moves keep the bits. */
    EXPECT(as_uint(tiny) == 0x200 && as_uint(-tiny) == 0x80000200);
    EXPECT(as_uint(underflowed[data[2]]) == 0x200);
}
