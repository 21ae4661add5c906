/* The untuned kernels' sizes, data and answers. released.json holds their times on the first
 * release, so neither a kernel nor its problem may change. */
#include "tests/bench/untuned/job.h"

#include <math.h>
#include <stdlib.h>

#define FOR_EACH(i, count) for (int i = 0; i < (count); i++)

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

/* ---- Float maths ---- */

static double normal_cdf(double d) {
    return erfc(-d / sqrt(2)) / 2;
}

static void black_scholes(struct job *job) {
    enum { N = 6000 };
    float *price = floats_between(job, N, 5, 30), *strike = floats_between(job, N, 1, 100);
    float *years = floats_between(job, N, 0.25F, 10);
    float *call = float_zeros(job, N), *put = float_zeros(job, N);
    double rate = pass_float(job, 0.02F), volatility = pass_float(job, 0.3F);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N) {
        double s = price[i], t = years[i], spread = volatility * sqrt(t);
        double discounted = strike[i] * exp(-rate * t);
        double d1 = log(s / discounted) / spread + spread / 2;
        call[i] = s * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
        put[i] = call[i] - s + discounted;
    }
}

static void softmax(struct job *job) {
    enum { ROWS = 256, CLASSES = 40 };
    float *scores = floats_between(job, ROWS * CLASSES, -4, 4);
    float *out = float_zeros(job, ROWS * CLASSES);
    pass_int(job, CLASSES);
    LAUNCH(job, .global = {ROWS});
    FOR_EACH (row, ROWS) {
        float sum = 0;
        FOR_EACH (c, CLASSES)
            sum += expf(scores[row * CLASSES + c]);
        FOR_EACH (c, CLASSES)
            out[row * CLASSES + c] = expf(scores[row * CLASSES + c]) / sum;
    }
}

static void haversine(struct job *job) {
    enum { N = 8000 };
    float *places = floats_between(job, 2 * N, -80, 80), *distance = float_zeros(job, N);
    double degree = M_PI / 180;
    double latitude = pass_float(job, 48.2F) * degree, longitude = pass_float(job, 16.4F) * degree;
    pass_int(job, N);
    LAUNCH(job, .global = {8064}, .local = {128});
    FOR_EACH (i, N) {
        double to = places[2 * i] * degree, east = places[2 * i + 1] * degree - longitude;
        distance[i] = 6371 * acos(sin(latitude) * sin(to) + cos(latitude) * cos(to) * cos(east));
    }
}

static void tone_map(struct job *job) {
    enum { WIDTH = 80, HEIGHT = 60, N = 4 * WIDTH * HEIGHT };
    float *light = floats_between(job, N, 0, 8);
    uint8_t *pixels = array_of(job, LEVELS, N);
    pass_int(job, WIDTH);
    double exposure = pass_float(job, 0.6F), gamma = pass_float(job, 2.2F);
    LAUNCH(job, .global = {WIDTH, HEIGHT});
    FOR_EACH (i, N)
        pixels[i] =
            i % 4 == 3 ? 255 : lrint(255 * pow(1 - 1 / (light[i] * exposure + 1), 1 / gamma));
}

static void gelu(struct job *job) {
    enum { CHANNELS = 96, N = 200 * CHANNELS };
    float *values = floats_between(job, N, -3, 3), *bias = floats_between(job, CHANNELS, -1, 1);
    pass_int(job, CHANNELS);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N) {
        double x = values[i] + bias[i % CHANNELS];
        values[i] = x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    }
}

static void quantize(struct job *job) {
    enum { N = 32768 };
    float *in = floats_between(job, N, -7, 7);
    int8_t *out = array_of(job, EXACT, N);
    float scale = pass_float(job, 0.047F);
    int zero_point = *pass_int(job, -5);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N)
        out[i] = clamp((int)roundf(in[i] / scale) + zero_point, -128, 127);
}

static void potential(struct job *job) {
    enum { ATOMS = 40, SIDE = 40 };
    float(*atoms)[4] = (void *)floats_between(job, 4 * ATOMS, 0.5F, 20);
    float *grid = float_zeros(job, SIDE * SIDE);
    pass_int(job, ATOMS);
    float spacing = pass_float(job, 0.5F);
    LAUNCH(job, .global = {SIDE, SIDE});
    FOR_EACH (y, SIDE)
        FOR_EACH (x, SIDE)
            FOR_EACH (a, ATOMS) {
                float across = hypotf(x * spacing - atoms[a][0], y * spacing - atoms[a][1]);
                grid[y * SIDE + x] += atoms[a][3] / hypotf(across, atoms[a][2]);
            }
}

static void spectrum(struct job *job) {
    enum { LENGTH = 200, BINS = LENGTH / 2 + 1 };
    float *signal = floats_between(job, LENGTH, -1, 1), *magnitude = float_zeros(job, BINS);
    pass_int(job, LENGTH);
    LAUNCH(job, .global = {BINS});
    FOR_EACH (k, BINS) {
        double re = 0, im = 0;
        FOR_EACH (t, LENGTH) {
            re += signal[t] * cos(2 * M_PI * k * t / LENGTH);
            im += signal[t] * sin(2 * M_PI * k * t / LENGTH);
        }
        magnitude[k] = hypot(re, im);
    }
}

/* ---- Reductions, by rows and by columns ---- */

static void dot_product(struct job *job) {
    enum { N = 25000, GROUP = 256, GROUPS = (N + GROUP - 1) / GROUP };
    float *a = floats_between(job, N, -1, 1), *b = floats_between(job, N, -1, 1);
    float *sums = float_zeros(job, GROUPS);
    pass_local(job, GROUP * sizeof(float));
    pass_int(job, N);
    LAUNCH(job, .global = {GROUPS * GROUP}, .local = {GROUP});
    FOR_EACH (i, N)
        sums[i / GROUP] += a[i] * b[i];
}

static void column_stats(struct job *job) {
    enum { ROWS = 250, COLUMNS = 150 };
    float *table = floats_between(job, ROWS * COLUMNS, 0, 10);
    float *mean = float_zeros(job, COLUMNS), *deviation = float_zeros(job, COLUMNS);
    pass_int(job, ROWS), pass_int(job, COLUMNS);
    LAUNCH(job, .global = {COLUMNS});
    FOR_EACH (c, COLUMNS) {
        double sum = 0, squares = 0;
        FOR_EACH (r, ROWS) {
            double value = table[r * COLUMNS + c];
            sum += value, squares += value * value;
        }
        mean[c] = sum / ROWS;
        deviation[c] = sqrt(squares / ROWS - sum * sum / ROWS / ROWS);
    }
}

static void matrix_vector(struct job *job) {
    enum { ROWS = 512, COLUMNS = 96 };
    float *a = floats_between(job, ROWS * COLUMNS, -1, 1), *x = floats_between(job, COLUMNS, -1, 1);
    float *y = float_zeros(job, ROWS);
    pass_int(job, ROWS), pass_int(job, COLUMNS);
    LAUNCH(job, .global = {ROWS});
    FOR_EACH (i, ROWS * COLUMNS)
        y[i / COLUMNS] += a[i] * x[i % COLUMNS];
}

static void byte_counts(struct job *job) {
    enum { N = 20000 };
    uint8_t *data = random_bytes(job, N);
    uint32_t *counts = array_of(job, EXACT, 256 * sizeof *counts);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N)
        counts[data[i]]++;
}

static void matrix_product(struct job *job) {
    enum { N = 64 };
    float *a = floats_between(job, N * N, -1, 1), *b = floats_between(job, N * N, -1, 1);
    float *c = float_zeros(job, N * N);
    pass_int(job, N);
    LAUNCH(job, .global = {N, N}, .local = {16, 16});
    FOR_EACH (i, N * N)
        FOR_EACH (k, N)
            c[i] += a[i / N * N + k] * b[k * N + i % N];
}

/* ---- Stencils ---- */

static void heat(struct job *job) {
    enum { ROWS = 120, COLUMNS = 160, N = ROWS * COLUMNS };
    float *now = floats_between(job, N, 0, 100), *next = float_zeros(job, N);
    pass_int(job, ROWS), pass_int(job, COLUMNS);
    float alpha = pass_float(job, 0.2F);
    LAUNCH(job, .global = {ROWS, COLUMNS});
    FOR_EACH (i, N) {
        next[i] = now[i];
        if (i / COLUMNS % (ROWS - 1) && i % COLUMNS % (COLUMNS - 1))
            next[i] += alpha *
                       (now[i - COLUMNS] + now[i + COLUMNS] + now[i - 1] + now[i + 1] - 4 * now[i]);
    }
}

static void poisson(struct job *job) {
    enum { N = 28, PLANE = N * N, ALL = N * PLANE };
    float *u = floats_between(job, ALL, -1, 1), *source = floats_between(job, ALL, -1, 1);
    float *next = float_zeros(job, ALL);
    pass_int(job, N);
    LAUNCH(job, .global = {N - 2, N - 2, N - 2});
    FOR_EACH (i, ALL)
        if (i % N % (N - 1) && i / N % N % (N - 1) && i / PLANE % (N - 1)) {
            float around = u[i - 1] + u[i + 1] + u[i - N] + u[i + N] + u[i - PLANE] + u[i + PLANE];
            next[i] = (around - source[i]) / 6;
        }
}

static void sobel(struct job *job) {
    enum { WIDTH = 200, HEIGHT = 150, N = WIDTH * HEIGHT };
    uint8_t *in = random_bytes(job, N), *out = array_of(job, LEVELS, N);
    FOR_EACH (i, N)
        in[i] /= 3;
    pass_int(job, WIDTH), pass_int(job, HEIGHT);
    LAUNCH(job, .global = {WIDTH, HEIGHT});
    FOR_EACH (i, N) {
        int gx = 0, gy = 0;
        FOR_EACH (n, 9) {
            int dx = n % 3 - 1, dy = n / 3 - 1;
            int x = clamp(i % WIDTH + dx, 0, WIDTH - 1), y = clamp(i / WIDTH + dy, 0, HEIGHT - 1);
            gx += dx * (2 - abs(dy)) * in[y * WIDTH + x];
            gy += dy * (2 - abs(dx)) * in[y * WIDTH + x];
        }
        out[i] = fmin(hypot(gx, gy), 255);
    }
}

static void life(struct job *job) {
    enum { WIDTH = 150, HEIGHT = 100, N = WIDTH * HEIGHT };
    uint8_t *cells = random_bytes(job, N), *next = array_of(job, EXACT, N);
    FOR_EACH (i, N)
        cells[i] = cells[i] < 90;
    pass_int(job, WIDTH), pass_int(job, HEIGHT);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N) {
        int block = 0;
        FOR_EACH (n, 9)
            block += cells[(i / WIDTH + n / 3 + HEIGHT - 1) % HEIGHT * WIDTH +
                           (i + n % 3 + WIDTH - 1) % WIDTH];
        next[i] = block == 3 || (block == 4 && cells[i]);
    }
}

/* ---- Images ---- */

enum { IMAGE_WIDTH = 96, IMAGE_HEIGHT = 72, IMAGE_BYTES = 4 * IMAGE_WIDTH * IMAGE_HEIGHT };

static int texel(const uint8_t *image, int x, int y, int channel) {
    int pixel = clamp(y, 0, IMAGE_HEIGHT - 1) * IMAGE_WIDTH + clamp(x, 0, IMAGE_WIDTH - 1);
    return image[4 * pixel + channel];
}

static void image_rotate(struct job *job) {
    uint8_t *in = rgba_image(job, IMAGE_WIDTH, IMAGE_HEIGHT);
    uint8_t *out = rgba_image(job, IMAGE_WIDTH, IMAGE_HEIGHT);
    double angle = pass_float(job, 0.4F);
    double centre_x = (IMAGE_WIDTH - 1) / 2.0, centre_y = (IMAGE_HEIGHT - 1) / 2.0;
    LAUNCH(job, .global = {IMAGE_WIDTH, IMAGE_HEIGHT});
    FOR_EACH (i, IMAGE_BYTES) {
        int column = i / 4 % IMAGE_WIDTH, row = i / 4 / IMAGE_WIDTH;
        double u = (column - centre_x) * cos(angle) - (row - centre_y) * sin(angle) + centre_x;
        double v = (column - centre_x) * sin(angle) + (row - centre_y) * cos(angle) + centre_y;
        double sum = 0;
        FOR_EACH (n, 4) {
            int x = (int)floor(u) + n % 2, y = (int)floor(v) + n / 2;
            sum += (1 - fabs(u - x)) * (1 - fabs(v - y)) * texel(in, x, y, i % 4);
        }
        out[i] = lrint(sum);
    }
}

static void image_filter(struct job *job) {
    uint8_t *in = rgba_image(job, IMAGE_WIDTH, IMAGE_HEIGHT);
    uint8_t *out = rgba_image(job, IMAGE_WIDTH, IMAGE_HEIGHT);
    float *weights = floats_between(job, 9, 0.05F, 0.17F);
    pass_int(job, 1);
    LAUNCH(job, .global = {IMAGE_WIDTH, IMAGE_HEIGHT});
    FOR_EACH (i, IMAGE_BYTES) {
        int x = i / 4 % IMAGE_WIDTH, y = i / 4 / IMAGE_WIDTH;
        double sum = 0;
        FOR_EACH (n, 9)
            sum += weights[n] * texel(in, x + n % 3 - 1, y + n / 3 - 1, i % 4);
        out[i] = lrint(fmin(sum, 255));
    }
}

/* ---- 8-bit and 64-bit integers ---- */

static void int8_product(struct job *job) {
    enum { ROWS = 48, OUTPUTS = 64, DEPTH = 128 };
    int8_t *inputs = random_bytes(job, ROWS * DEPTH), *weights = random_bytes(job, OUTPUTS * DEPTH);
    int *out = array_of(job, EXACT, sizeof(int[ROWS][OUTPUTS]));
    pass_int(job, OUTPUTS), pass_int(job, DEPTH);
    LAUNCH(job, .global = {OUTPUTS, ROWS});
    FOR_EACH (i, ROWS * OUTPUTS)
        FOR_EACH (k, DEPTH)
            out[i] += inputs[i / OUTPUTS * DEPTH + k] * weights[i % OUTPUTS * DEPTH + k];
}

static void grey(struct job *job) {
    enum { WIDTH = 250, HEIGHT = 187, N = WIDTH * HEIGHT };
    uint8_t *rgb = random_bytes(job, 3 * N), *luma = array_of(job, EXACT, N);
    pass_int(job, WIDTH), pass_int(job, HEIGHT);
    LAUNCH(job, .global = {256, 192}, .local = {16, 16});
    FOR_EACH (i, N)
        luma[i] = (299 * rgb[3 * i] + 587 * rgb[3 * i + 1] + 114 * rgb[3 * i + 2]) / 1000;
}

static void base64(struct job *job) {
    enum { N = 20000 };
    uint8_t *data = random_bytes(job, 3 * N);
    char *text = array_of(job, EXACT, 4 * N);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, 4 * N) {
        const uint8_t *three = data + i / 4 * 3;
        int six = (three[0] << 16 | three[1] << 8 | three[2]) >> (18 - i % 4 * 6) & 63;
        text[i] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[six];
    }
}

static uint64_t random_coordinate(uint64_t *state) {
    *state ^= *state >> 12, *state ^= *state << 25, *state ^= *state >> 27;
    return *state * 2685821657736338717U >> 33;
}

static void monte_carlo(struct job *job) {
    enum { N = 1024, THROWS = 32 };
    uint64_t *states = random_bytes(job, N * sizeof *states);
    uint32_t *hits = array_of(job, EXACT, sizeof *hits);
    pass_int(job, THROWS);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N * THROWS) {
        uint64_t x = random_coordinate(&states[i % N]), y = random_coordinate(&states[i % N]);
        *hits += x * x + y * y < 1ULL << 62;
    }
}

static void modular_power(struct job *job) {
    enum { N = 500, SQUARINGS = 16, MODULUS = 2013265921 };
    uint32_t *bases = random_bytes(job, N * sizeof *bases);
    uint32_t *powers = array_of(job, EXACT, N * sizeof *powers);
    pass_int(job, (1 << SQUARINGS) + 1), pass_int(job, MODULUS);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N) {
        uint64_t power = bases[i];
        FOR_EACH (n, SQUARINGS)
            power = power * power % MODULUS;
        powers[i] = power * bases[i] % MODULUS;
    }
}

/* ---- Arrays of structures ---- */

static void particles(struct job *job) {
    enum { N = 5000 };
    struct particle {
        float at[3], speed[3], mass;
    } *all = (void *)floats_between(job, 7 * N, -5, 5);
    FOR_EACH (i, N)
        all[i].at[1] = fabsf(all[i].at[1]), all[i].mass = 1 + fabsf(all[i].mass);
    float dt = pass_float(job, 0.1F), drag = pass_float(job, 0.3F);
    LAUNCH(job, .global = {N});
    for (struct particle *p = all; p < all + N; p++) {
        float slowing = drag * hypotf(hypotf(p->speed[0], p->speed[1]), p->speed[2]) / p->mass;
        FOR_EACH (axis, 3) {
            p->speed[axis] -= (slowing * p->speed[axis] + (axis == 1 ? 9.81F : 0)) * dt;
            p->at[axis] += p->speed[axis] * dt;
        }
        if (p->at[1] < 0)
            p->at[1] *= -1, p->speed[1] *= -0.8F;
    }
}

static void nearest_centre(struct job *job) {
    enum { N = 1500, CLUSTERS = 5, FEATURES = 18 };
    float *points = floats_between(job, N * FEATURES, 0, 1);
    float *centres = floats_between(job, CLUSTERS * FEATURES, 0, 1);
    int *labels = array_of(job, EXACT, N * sizeof *labels);
    pass_int(job, CLUSTERS), pass_int(job, FEATURES);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N) {
        double distances[CLUSTERS] = {0};
        FOR_EACH (c, CLUSTERS) {
            FOR_EACH (f, FEATURES)
                distances[c] += powf(points[i * FEATURES + f] - centres[c * FEATURES + f], 2);
            if (distances[c] < distances[labels[i]])
                labels[i] = c;
        }
    }
}

/* ---- Odd ranges, divergence and small launches ---- */

static void blend(struct job *job) {
    enum { N = 10007 };
    float *a = floats_between(job, N, -1, 1), *b = floats_between(job, N, -1, 1);
    float *out = float_zeros(job, N), weight = pass_float(job, 0.3F);
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N)
        out[i] = a[i] + (b[i] - a[i]) * weight;
}

static void collatz(struct job *job) {
    enum { N = 1000 };
    uint32_t *starts = random_bytes(job, N * sizeof *starts);
    int *steps = array_of(job, EXACT, N * sizeof *steps);
    FOR_EACH (i, N)
        starts[i] = starts[i] % 100000 + 1;
    LAUNCH(job, .global = {N});
    FOR_EACH (i, N)
        for (uint64_t n = starts[i]; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
            steps[i]++;
}

static void page_rank(struct job *job) {
    enum { PAGES = 2500 };
    int *first = array_of(job, EXACT, (PAGES + 1) * sizeof *first);
    FOR_EACH (page, PAGES)
        first[page + 1] = first[page] + rng_below(&job->rng, rng_percent(&job->rng, 10) ? 40 : 8);
    int *sources = array_of(job, EXACT, first[PAGES] * sizeof *sources);
    int *degree = array_of(job, EXACT, PAGES * sizeof *degree);
    FOR_EACH (link, first[PAGES])
        degree[sources[link] = rng_below(&job->rng, PAGES)]++;
    float *rank = floats_between(job, PAGES, 0, 2.0F / PAGES), *next = float_zeros(job, PAGES);
    pass_int(job, PAGES);
    float damping = pass_float(job, 0.85F);
    LAUNCH(job, .global = {PAGES});
    FOR_EACH (page, PAGES) {
        next[page] = (1 - damping) / PAGES;
        for (int link = first[page]; link < first[page + 1]; link++)
            next[page] += damping * rank[sources[link]] / degree[sources[link]];
    }
}

static void eliminate(struct job *job) {
    enum { N = 32 };
    float(*a)[N] = (void *)floats_between(job, N * N, -1, 1);
    FOR_EACH (i, N)
        a[i][i] += 8;
    pass_int(job, N);
    for (int *pivot = pass_int(job, 0); *pivot < N - 1; ++*pivot)
        LAUNCH(job, .global = {N - 1 - *pivot, N - 1 - *pivot});
    FOR_EACH (pivot, N - 1)
        for (int row = pivot + 1; row < N; row++)
            for (int column = pivot + 1; column < N; column++)
                a[row][column] -= a[row][pivot] / a[pivot][pivot] * a[pivot][column];
}

static void classify(struct job *job) {
    enum { NEURONS = 10, N = 300 };
    float *weights = floats_between(job, NEURONS * N, -0.2F, 0.2F);
    float *inputs = floats_between(job, N, 0, 1), *bias = floats_between(job, NEURONS, -1, 1);
    float *out = float_zeros(job, NEURONS);
    pass_int(job, N);
    LAUNCH(job, .global = {NEURONS});
    FOR_EACH (neuron, NEURONS) {
        double sum = bias[neuron];
        FOR_EACH (i, N)
            sum += weights[neuron * N + i] * inputs[i];
        out[neuron] = 1 / (1 + exp(-sum));
    }
}

#define KERNEL(name) {#name, name}

const struct untuned untuned_kernels[] = {
    KERNEL(black_scholes),  KERNEL(softmax),        KERNEL(haversine),     KERNEL(tone_map),
    KERNEL(gelu),           KERNEL(quantize),       KERNEL(potential),     KERNEL(spectrum),
    KERNEL(dot_product),    KERNEL(column_stats),   KERNEL(matrix_vector), KERNEL(byte_counts),
    KERNEL(matrix_product), KERNEL(heat),           KERNEL(poisson),       KERNEL(sobel),
    KERNEL(life),           KERNEL(image_rotate),   KERNEL(image_filter),  KERNEL(int8_product),
    KERNEL(grey),           KERNEL(base64),         KERNEL(monte_carlo),   KERNEL(modular_power),
    KERNEL(particles),      KERNEL(nearest_centre), KERNEL(blend),         KERNEL(collatz),
    KERNEL(page_rank),      KERNEL(eliminate),      KERNEL(classify),
};
const size_t untuned_count = COUNT_OF(untuned_kernels);
