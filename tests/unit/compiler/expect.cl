// Each kernel runs as one group of 8, with data[i] = i. EXPECT records the line of a failure.
#define TEST(name) kernel void name(global int *data, global int *verdict)
#define EXPECT(condition) (atomic_inc(verdict), (condition) ? 0 : atomic_xchg(verdict + 1, __LINE__))
#define ID ((int)get_local_id(0))
#define CALLED __attribute__((noinline))
