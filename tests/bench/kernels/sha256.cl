#include "sha256.h"

// The first word of the SHA-256 of a block whose last word counts up, as in a search for a nonce.
kernel void sha256(constant uint *rounds, constant uint *block, global uint *out) {
    out[get_global_id(0)] = sha256_first_word(rounds, block, get_global_id(0));
}
