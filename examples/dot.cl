// A dot product: each work-group adds up its share in local memory, and writes one partial sum.
#define GROUP_SIZE 64

__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
kernel void partial_dot(global const float4 *a, global const float4 *b, uint n, global float *sums) {
    local float partial[GROUP_SIZE];
    size_t me = get_local_id(0);

    float sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += dot(a[i], b[i]);
    partial[me] = sum;

    for (size_t step = GROUP_SIZE / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < step) partial[me] += partial[me + step];
    }
    if (me == 0) sums[get_group_id(0)] = partial[0];
}
