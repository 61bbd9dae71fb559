// Breadth-first search on a sparse graph, with masks and with queues, and shortest paths.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREADS_PER_BLOCK 128
#define BLOCK_QUEUE 96
#define UNSEEN (-1)

#define SAFE_CALL(call)                                               \
    do {                                                              \
        cudaError err = call;                                         \
        if (cudaSuccess != err) {                                     \
            fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(err)); \
            exit(EXIT_FAILURE);                                       \
        }                                                             \
    } while (0)

struct Node {
    int first_edge;
    int degree;
};

struct Edge {
    int to;
    unsigned short weight;
};

struct Graph {
    int node_count, edge_count;
    struct Node *nodes;
    struct Edge *edges;
};

__global__ void expand(Graph graph, bool *frontier, bool *next, const bool *visited, int *depth) {
    int node = blockIdx.x * THREADS_PER_BLOCK + threadIdx.x;
    if (node < graph.node_count && frontier[node]) {
        frontier[node] = false;
        const Node n = graph.nodes[node];
        for (int e = n.first_edge; e < n.first_edge + n.degree; e++) {
            int to = graph.edges[e].to;
            if (!visited[to]) {
                depth[to] = depth[node] + 1;
                next[to] = true;
            }
        }
    }
}

__global__ void commit(int node_count, bool *frontier, bool *next, bool *visited, bool *goes_on) {
    int node = blockIdx.x * THREADS_PER_BLOCK + threadIdx.x;
    if (node >= node_count || !next[node]) return;
    frontier[node] = visited[node] = *goes_on = true;
    next[node] = false;
}

// A block gathers what it finds in shared memory, and overflows straight into the global queue.
__global__ void visit_queue(Graph graph, const int *queue, int length, int *next, int *next_length, int *depth,
                            int level) {
    __shared__ int found[BLOCK_QUEUE];
    __shared__ int found_count, base;
    if (threadIdx.x == 0) found_count = 0;
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length) {
        const Node *node = graph.nodes + queue[i];
        for (const Edge *edge = graph.edges + node->first_edge, *end = edge + node->degree; edge < end; ++edge) {
            if (atomicCAS(&depth[edge->to], UNSEEN, level) != UNSEEN) continue;
            int slot = atomicAdd(&found_count, 1);
            if (slot < BLOCK_QUEUE)
                found[slot] = edge->to;
            else
                next[atomicAdd(next_length, 1)] = edge->to;
        }
    }
    __syncthreads();

    int kept = min(found_count, BLOCK_QUEUE);
    if (threadIdx.x == 0) base = atomicAdd(next_length, kept);
    __syncthreads();
    for (int j = threadIdx.x; j < kept; j += blockDim.x) next[base + j] = found[j];
}

__device__ int changed;

__global__ void relax(Graph graph, int *distance) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (node >= graph.node_count || distance[node] == INT_MAX) return;
    for (int k = 0; k < graph.nodes[node].degree; k++) {
        Edge edge = graph.edges[graph.nodes[node].first_edge + k];
        int through = distance[node] + edge.weight;
        if (atomicMin(&distance[edge.to], through) > through) changed = 1;
    }
}

static void *device_copy(const void *host, size_t size) {
    void *device;
    SAFE_CALL(cudaMalloc(&device, size));
    SAFE_CALL(host ? cudaMemcpy(device, host, size, cudaMemcpyHostToDevice) : cudaMemset(device, 0, size));
    return device;
}

// Nothing leads to the last few nodes.
static Graph random_graph(int node_count, int max_degree) {
    Graph graph = {node_count, 0};
    graph.nodes = (Node *)malloc(sizeof(Node) * node_count);
    graph.edges = (Edge *)calloc(node_count * max_degree, sizeof(Edge));
    for (int i = 0; i < node_count; i++) {
        graph.nodes[i].first_edge = graph.edge_count;
        graph.nodes[i].degree = 1 + rand() % max_degree;
        for (int k = graph.nodes[i].degree; k--;) {
            Edge *edge = &graph.edges[graph.edge_count++];
            edge->to = rand() % (node_count - 5);
            edge->weight = 1 + rand() % 20;
        }
    }
    return graph;
}

static void reference(const Graph *graph, bool weighted, int unreached, int *distance) {
    for (int i = 0; i < graph->node_count; i++) distance[i] = i ? unreached : 0;
    for (bool again = true; again;) {
        again = false;
        for (int i = 0; i < graph->node_count; i++) {
            for (int k = 0; distance[i] != unreached && k < graph->nodes[i].degree; k++) {
                Edge edge = graph->edges[graph->nodes[i].first_edge + k];
                int through = distance[i] + (weighted ? edge.weight : 1);
                if (distance[edge.to] == unreached || through < distance[edge.to]) distance[edge.to] = through, again = true;
            }
        }
    }
}

enum Method { MASKS, QUEUES, WEIGHTED, METHOD_COUNT };

int main() {
    const int n = 3000, blocks = (n + THREADS_PER_BLOCK - 1) / THREADS_PER_BLOCK;
    const char *const names[METHOD_COUNT] = {"masks", "queues", "weighted"};
    Graph graph = random_graph(n, 6), d_graph = graph;
    d_graph.nodes = (Node *)device_copy(graph.nodes, n * sizeof(Node));
    d_graph.edges = (Edge *)device_copy(graph.edges, graph.edge_count * sizeof(Edge));

    int expected[n], actual[n], status = EXIT_SUCCESS;
    for (int method = MASKS; method < METHOD_COUNT; method++) {
        const int unreached = method == WEIGHTED ? INT_MAX : UNSEEN;
        for (int i = 0; i < n; i++) actual[i] = i == 0 ? 0 : unreached;
        int *d_distance = (int *)device_copy(actual, sizeof(actual));

        switch (method) {
        case MASKS: {
            bool *masks = (bool *)device_copy(NULL, 3 * n + 1), goes_on;
            bool *frontier = masks, *next = masks + n, *visited = masks + 2 * n, *d_goes_on = masks + 3 * n;
            SAFE_CALL(cudaMemset(frontier, true, 1));
            SAFE_CALL(cudaMemset(visited, true, 1));
            do {
                SAFE_CALL(cudaMemset(d_goes_on, 0, sizeof(bool)));
                expand<<<blocks, THREADS_PER_BLOCK>>>(d_graph, frontier, next, visited, d_distance);
                commit<<<blocks, THREADS_PER_BLOCK>>>(n, frontier, next, visited, d_goes_on);
                SAFE_CALL(cudaMemcpy(&goes_on, d_goes_on, sizeof(bool), cudaMemcpyDeviceToHost));
            } while (goes_on);
            cudaFree(masks);
            break;
        }
        case QUEUES: {
            int *queues = (int *)device_copy(NULL, (2 * n + 1) * sizeof(int)), *d_length = &queues[2 * n];
            for (int length = 1, level = 1; length > 0; level++) {
                int *from = queues + (level + 1) % 2 * n, *to = queues + level % 2 * n;
                SAFE_CALL(cudaMemset(d_length, 0, sizeof(int)));
                visit_queue<<<(length + 63) / 64, 64>>>(d_graph, from, length, to, d_length, d_distance, level);
                SAFE_CALL(cudaMemcpy(&length, d_length, sizeof(int), cudaMemcpyDeviceToHost));
            }
            cudaFree(queues);
            break;
        }
        default:
            for (int again = 1; again;) {
                again = 0;
                SAFE_CALL(cudaMemcpyToSymbol(changed, &again, sizeof(int)));
                relax<<<blocks, THREADS_PER_BLOCK>>>(d_graph, d_distance);
                SAFE_CALL(cudaMemcpyFromSymbol(&again, changed, sizeof(int)));
            }
        }

        SAFE_CALL(cudaMemcpy(actual, d_distance, sizeof(actual), cudaMemcpyDeviceToHost));
        SAFE_CALL(cudaFree(d_distance));
        reference(&graph, method == WEIGHTED, unreached, expected);
        bool same = memcmp(actual, expected, sizeof(actual)) == 0 && actual[n - 1] == unreached;
        printf("%s: %s\n", names[method], same ? "correct" : "incorrect");
        if (!same) status = EXIT_FAILURE;
    }

    cudaFree(d_graph.nodes);
    cudaFree(d_graph.edges);
    free(graph.nodes);
    free(graph.edges);
    return status;
}
