/* SHA-256's compression of one block, in C that is OpenCL C too. `rounds` has the 64 round
 * constants and then the 8 words of the initial state. */
#ifdef __OPENCL_C_VERSION__
#define TABLE constant
#define UNROLL _Pragma("unroll")
#else
#define TABLE const
#define UNROLL _Pragma("GCC unroll 16")
#endif

static inline unsigned turn(unsigned word, int bits) {
    return word >> bits | word << (32 - bits);
}

static inline unsigned sha256_first_word(TABLE unsigned *rounds, TABLE unsigned *block,
                                         unsigned nonce) {
    TABLE unsigned *state = rounds + 64;
    unsigned a = state[0], b = state[1], c = state[2], d = state[3];
    unsigned e = state[4], f = state[5], g = state[6], h = state[7], w[16];
    UNROLL
    for (int i = 0; i < 16; i++)
        w[i] = i < 15 ? block[i] : nonce;

    for (int round = 0; round < 64; round += 16) {
        UNROLL
        for (int i = 0; i < 16; i++) {
            unsigned first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + (g ^ (e & (f ^ g))) +
                             rounds[round + i] + w[i];
            unsigned second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) | (c & (a | b)));
            h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
        }
        if (round == 48)
            break;
        UNROLL
        for (int i = 0; i < 16; i++) {
            unsigned x = w[(i + 1) % 16], y = w[(i + 14) % 16];
            w[i] += (turn(x, 7) ^ turn(x, 18) ^ x >> 3) + w[(i + 9) % 16] +
                    (turn(y, 17) ^ turn(y, 19) ^ y >> 10);
        }
    }
    return state[0] + a;
}
