// Neighbouring work-items store to different components of one vector.
#include "tests/unit/compiler/expect.cl"

#define MEET barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)

#define BY_INDEX(name, type, pointer)                                                              \
    TEST(name) {                                                                                   \
        local long room[8];                                                                        \
        __auto_type v = pointer;                                                                   \
        v[ID / 4][ID % 4] = (type)(ID + 50);                                                       \
        MEET;                                                                                      \
        v[ID / 4][ID % 4] += (type)2;                                                              \
        MEET;                                                                                      \
        EXPECT(v[1 - ID / 4][3 - ID % 4] == 59 - ID);                                              \
    }
BY_INDEX(index_in_global_memory, int, (global int4 *)data)
BY_INDEX(index_of_bytes, uchar, (global uchar4 *)data)
BY_INDEX(index_of_volatile_floats, float, (volatile global float4 *)data)
BY_INDEX(index_in_local_memory, short, (local short4 *)room)
BY_INDEX(index_of_longs, long, (global long4 *)data)

TEST(named_components) {
    global int8 *v = (global int8 *)data;
    switch (ID) {
    case 0:
        v->s0 = 10;
        break;
    case 1:
        v->s21 = (int2)(12, 11);
        break;
    case 2:
        v->hi.even += 10;
        break;
    case 3:
        v->lo.w++;
        break;
    case 4:
        v->odd.hi = -1;
    }
    MEET;
    EXPECT(all(*v == (int8)(10, 11, 12, 4, 14, -1, 16, -1)));
}

typedef struct {
    int before;
    int2 pair;
} Holder;

TEST(components_in_a_struct) {
    global Holder *holder = (global Holder *)data + ID / 2;
    int value = data[100 + ID];
    if (ID & 1)
        holder->pair.y = value;
    else
        holder->pair.x = value;
    MEET;
    EXPECT(data[ID / 2 * 4 + 2 + ID % 2] == 100 + ID && holder->before == ID / 2 * 4);
}

TEST(three_components_leave_the_fourth_word) {
    global int3 *v = (global int3 *)data + ID;
    *v = (int3)(-1, -2, -3);
    v->hi = (int2)(-4, -5);
    EXPECT(all(vload4(ID, data) == (int4)(-1, -2, -4, 4 * ID + 3)));
    vstore3((uchar3)(1, 2, 3), ID, (global uchar *)(data + 64));
    vstore3((int3)(ID), ID, data + 128);
    MEET;
    EXPECT(((global uchar *)(data + 64))[ID * 3] == 1 && data[70] == 70);
    EXPECT(data[128 + 3 * ID] == ID && data[152] == 152);
}

TEST(private_components) {
    int4 v = vload4(0, data), w = 0;
    v.wx = v.xw;
    v[data[1]] += 10;
    w.wzyx = v;
    w = w.yxzw;
    EXPECT(all(v == (int4)(3, 11, 2, 0)) && all(w == (int4)(2, 0, 11, 3)));
    EXPECT(all((int4)(v.zy, w.x, v.x) == (int4)(2, 11, 2, 3)));
}

TEST(index_into_a_swizzle) {
    global int8 *v = (global int8 *)data + ID;
    int first = 8 * ID;
    v->odd[data[201] - 200] = -1;
    (v->s7520).zx[data[200] - 199] += 1000;
    EXPECT(all(*v - first == (int8)(0, 1, 2, -1 - first, 4, 5, 6, 1007)));
    EXPECT(v->even[data[202] - 200] == first + 4);
}
