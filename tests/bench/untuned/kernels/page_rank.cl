/* One round of PageRank over the lists of links to each page. */
__kernel void page_rank(__global const int *first_link, __global const int *sources,
                        __global const int *degree, __global const float *rank,
                        __global float *next, int pages, float damping) {
    int page = get_global_id(0);
    float sum = 0.0f;
    for (int link = first_link[page]; link < first_link[page + 1]; link++)
        sum += rank[sources[link]] / degree[sources[link]];
    next[page] = (1.0f - damping) / pages + damping * sum;
}
