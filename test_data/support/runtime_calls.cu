// `cargo xtask trust runtime`: threads make random good and bad calls, and compare each code and byte with a model.
// The argument is the seed. It decides each thread's calls, though not how the threads interleave.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

typedef unsigned char Byte;
typedef std::vector<Byte> Bytes;

constexpr int STEPS = 1000, BLOCK = 32;
constexpr cudaError_t OK = cudaSuccess, VALUE = cudaErrorInvalidValue, HANDLE = cudaErrorInvalidResourceHandle;

__global__ void __launch_bounds__(64) add(Byte *bytes, int size, int amount) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    assert(size >= 0);
    if (index < size) bytes[index] += amount;
}

// Reverses a block's worth, by way of the heap.
__global__ void reverse(Byte *bytes) {
    __shared__ Byte *copy;
    if (threadIdx.x == 0) copy = (Byte *)malloc(BLOCK);
    __syncthreads();
    copy[threadIdx.x] = bytes[threadIdx.x];
    __syncthreads();
    bytes[threadIdx.x] = copy[BLOCK - 1 - threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) free(copy);
}

static std::atomic<long> calls, refusals;
static std::atomic<bool> is_exiting;
// A freed address is stale only until another thread allocates, and waiting for the device spoils any capture.
static std::shared_mutex addresses, captures;

struct Buffer {
    Byte *start;
    bool is_pinned;
    Bytes model;
};

struct Graph {
    cudaGraphExec_t executable;
    Byte *target;
    int amount;
};

#define GIVES(code, ...) expect(code, __VA_ARGS__, __LINE__)
#define GOOD(...) GIVES(OK, __VA_ARGS__)
#define HOLDS(...) ((__VA_ARGS__) ? void() : fail(#__VA_ARGS__, "true", __LINE__))

// All its work is in one order: it goes on in another stream only after a wait.
class Caller {
    uint64_t state;
    cudaError_t last = OK;
    cudaStream_t stream = 0;
    std::vector<Buffer> buffers;
    std::vector<Graph> graphs;
    // Callbacks that were asked for, and that have run.
    int asked = 0;
    std::atomic<int> called{0};

    size_t below(size_t end) {
        state = state * 6364136223846793005 + 1442695040888963407;
        return (state >> 33) % end;
    }

    static void fail(const char *found, const char *wanted, int line) {
        // Once `exit` has closed the runtime, a call may fail. It must not crash.
        while (is_exiting) pause();
        fprintf(stderr, "runtime_calls.cu:%d: %s instead of %s\n", line, found, wanted);
        _exit(1);
    }

    void expect(cudaError_t wanted, cudaError_t found, int line) {
        if (found != wanted) fail(cudaGetErrorName(found), cudaGetErrorName(wanted), line);
        if (found) last = found, refusals++;
        calls++;
    }

    bool is_own_stream() { return stream && stream != cudaStreamPerThread; }

    Buffer &any() {
        if (buffers.empty()) allocate();
        return buffers[below(buffers.size())];
    }

    Bytes noise(size_t size) {
        Bytes bytes(size);
        for (Byte &byte : bytes) byte = below(256);
        return bytes;
    }

    cudaError_t launch(dim3 grid, dim3 block, size_t shared, cudaStream_t in, Byte *start, int size, int amount) {
        void *args[] = {&start, &size, &amount};
        return cudaLaunchKernel((void *)add, grid, block, args, shared, in);
    }

    void allocate() {
        size_t size = BLOCK + below(below(8) ? 200 : 3000), kind = below(4);
        Buffer made{nullptr, kind == 3, noise(size)};
        GOOD(kind == 0   ? cudaMalloc(&made.start, size)
             : kind == 1 ? cudaMallocManaged(&made.start, size)
             : kind == 2 ? cudaMallocAsync(&made.start, size, stream)
                         : cudaMallocHost(&made.start, size));
        GOOD(cudaMemcpyAsync(made.start, made.model.data(), size, cudaMemcpyDefault, stream));
        buffers.push_back(made);
    }

    void release() {
        Buffer &buffer = any();
        compare(buffer);
        GOOD(buffer.is_pinned ? cudaFreeHost(buffer.start) : below(2) ? cudaFree(buffer.start) : cudaFreeAsync(buffer.start, stream));
        for (size_t index = graphs.size(); index--;) {
            if (graphs[index].target != buffer.start) continue;
            GOOD(cudaGraphExecDestroy(graphs[index].executable));
            GIVES(VALUE, cudaGraphLaunch(graphs[index].executable, stream));
            graphs.erase(graphs.begin() + index);
        }
        buffers.erase(buffers.begin() + (&buffer - buffers.data()));
    }

    void compare(Buffer &buffer) {
        Bytes found(buffer.model.size());
        GOOD(cudaMemcpyAsync(found.data(), buffer.start, found.size(), cudaMemcpyDefault, stream));
        GOOD(cudaStreamSynchronize(stream));
        HOLDS(found == buffer.model);
        HOLDS(called == asked);
    }

    // Rows that may not fit, nor be as narrow as their pitch.
    void write_rows() {
        Buffer &to = any();
        size_t size = to.model.size(), at = below(size), width = below(40), height = below(5), pitch = below(60);
        cudaError_t code = !width || !height                            ? OK
                           : width > pitch                              ? cudaErrorInvalidPitchValue
                           : at + (height - 1) * pitch + width > size ? VALUE
                                                                        : OK;
        Bytes rows = noise(width * height);
        if (below(2)) {
            rows.assign(rows.size(), below(256));
            GIVES(code, cudaMemset2DAsync(to.start + at, pitch, rows.empty() ? 0 : rows[0], width, height, stream));
        } else {
            GIVES(code, cudaMemcpy2DAsync(to.start + at, pitch, rows.data(), width, width, height, cudaMemcpyDefault, stream));
        }
        for (size_t index = 0; !code && index < rows.size(); index++)
            to.model[at + index / width * pitch + index % width] = rows[index];
    }

    void copy() {
        any();
        Buffer &to = any(), &from = any();
        if (&to == &from) return;
        size_t at = below(to.model.size()), source = below(from.model.size()), size = below(150);
        bool fits = at + size <= to.model.size() && source + size <= from.model.size();
        GIVES(fits ? OK : VALUE, cudaMemcpyAsync(to.start + at, from.start + source, size, cudaMemcpyDefault, stream));
        for (size_t index = 0; fits && index < size; index++) to.model[at + index] = from.model[source + index];
    }

    void run_kernel() {
        Buffer &buffer = any();
        Bytes &model = buffer.model;
        if (below(4)) {
            int size = model.size(), amount = below(256);
            GOOD(launch(size / BLOCK + 1, BLOCK, below(2) * 1000, stream, buffer.start, size, amount));
            for (Byte &byte : model) byte += amount;
        } else {
            reverse<<<1, BLOCK, 0, stream>>>(buffer.start);
            for (int index = 0; index < BLOCK / 2; index++) std::swap(model[index], model[BLOCK - 1 - index]);
        }
    }

    void change_stream() {
        Byte *start = any().start;
        cudaStream_t next = below(2) ? 0 : cudaStreamPerThread;
        if (below(3)) GOOD(cudaStreamCreateWithFlags(&next, below(2)));
        if (below(2)) {
            cudaEvent_t event;
            GOOD(cudaEventCreateWithFlags(&event, below(4)));
            GOOD(cudaEventRecord(event, stream));
            GOOD(below(3) ? cudaStreamWaitEvent(next, event) : cudaEventSynchronize(event));
            GOOD(cudaEventDestroy(event));
            GIVES(HANDLE, below(2) ? cudaEventRecord(event, next) : below(2) ? cudaEventQuery(event) : cudaEventDestroy(event));
        } else if (below(2)) {
            cudaError_t code;
            while ((code = cudaStreamQuery(stream)) == cudaErrorNotReady) {}
            GOOD(code);
        } else {
            std::unique_lock<std::shared_mutex> alone(captures);
            GOOD(cudaDeviceSynchronize());
        }
        if (is_own_stream()) {
            GOOD(cudaStreamDestroy(stream));
            GIVES(HANDLE, below(2) ? launch(1, BLOCK, 0, stream, start, 1, 1) : cudaMemsetAsync(start, 1, 1, stream));
            GIVES(HANDLE, below(2) ? cudaStreamSynchronize(stream) : cudaStreamDestroy(stream));
        }
        stream = next;
    }

    void call_back() {
        asked++;
        GOOD(cudaLaunchHostFunc(stream, [](void *count) { ++*(std::atomic<int> *)count; }, &called));
    }

    void capture() {
        Buffer &buffer = any();
        Graph made{nullptr, buffer.start, 0};
        cudaStream_t own;
        cudaGraph_t graph;
        int size = buffer.model.size(), ending = below(5);
        std::shared_lock<std::shared_mutex> undisturbed(captures);
        GOOD(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
        GIVES(cudaErrorIllegalState, cudaStreamEndCapture(own, &graph));
        GOOD(cudaStreamBeginCapture(own, cudaStreamCaptureModeRelaxed));
        for (int count = below(3); count--; made.amount += 7) GOOD(launch(size / BLOCK + 1, BLOCK, 0, own, buffer.start, size, 7));
        if (ending == 0) {
            GIVES(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(own));
            GIVES(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(own, &graph));
        } else if (ending > 1) {
            GIVES(VALUE, cudaMemsetAsync(buffer.start, 0, size + 1, own));
            GOOD(cudaStreamEndCapture(own, &graph));
            GOOD(cudaGraphInstantiate(&made.executable, graph));
            GOOD(cudaGraphDestroy(graph));
            GIVES(VALUE, cudaGraphDestroy(graph));
            graphs.push_back(made);
        }
        GOOD(cudaStreamDestroy(own));
    }

    void run_graph() {
        if (graphs.empty()) return;
        Graph graph = graphs[below(graphs.size())];
        GOOD(cudaGraphLaunch(graph.executable, stream));
        for (Buffer &buffer : buffers)
            for (Byte &byte : buffer.model) byte += buffer.start == graph.target ? graph.amount : 0;
    }

    void launch_badly() {
        const cudaError_t SHAPE = cudaErrorInvalidConfiguration;
        const struct { dim3 grid, block; size_t shared; cudaError_t code; } all[] = {
            {0, 1, 0, SHAPE}, {1, 0, 0, SHAPE}, {{1, 1, 0}, 1, 0, SHAPE}, {1u << 31, 1, 0, SHAPE}, {{1, 65536}, 1, 0, SHAPE},
            {1, 1025, 0, SHAPE}, {1, {1, 1, 65}, 0, SHAPE}, {1, {1024, 1024, 64}, 0, SHAPE}, {{~0u, ~0u, ~0u}, {~0u, ~0u, ~0u}, 0, SHAPE},
            {1, 65, 0, VALUE}, {1, 1, (48 << 10) + 1, VALUE}, {1, 1, SIZE_MAX, VALUE},
        };
        auto bad = all[below(sizeof all / sizeof *all)];
        GIVES(bad.code, launch(bad.grid, bad.block, bad.shared, stream, any().start, 1, 1));
    }

    void misuse_memory() {
        Buffer &buffer = any();
        Byte *start = buffer.start, *other, host[8];
        size_t size = buffer.model.size(), huge = SIZE_MAX >> below(14), pitch;
        Byte *wild = (Byte *)(below(2) ? below(4096) : SIZE_MAX - below(4096));
        switch (below(11)) {
        case 0: return GIVES(VALUE, cudaFree(start + 1 + below(size - 1)));
        case 1: return GIVES(VALUE, buffer.is_pinned ? cudaFree(start) : cudaFreeHost(start));
        case 2: return GIVES(VALUE, below(2) ? cudaFree(host) : cudaMemsetAsync(host, 0, 8, stream));
        case 3: return GIVES(VALUE, cudaMemcpyAsync(host, start, 8, cudaMemcpyHostToDevice, stream));
        case 4: return GIVES(VALUE, cudaMemcpyAsync(wild, start, 8, below(2) ? cudaMemcpyDefault : cudaMemcpyDeviceToHost, stream));
        case 5: return GIVES(VALUE, cudaMemcpyAsync(start, wild, 8, below(2) ? cudaMemcpyDefault : cudaMemcpyHostToDevice, stream));
        case 6: return GIVES(VALUE, below(2) ? cudaMemsetAsync(start, 0, huge, stream) : cudaMemcpyAsync(host, start, huge, cudaMemcpyDefault, stream));
        case 7: return GIVES(VALUE, cudaMemcpy2DAsync(host, huge, start, 1, 1, 2 + below(30), cudaMemcpyDefault, stream));
        case 8: return GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpyAsync(host, start, 8, (cudaMemcpyKind)(5 + below(3)), stream));
        case 9: return GIVES(cudaErrorMemoryAllocation, below(2) ? cudaMalloc(&other, huge) : cudaMallocPitch(&other, &pitch, huge, huge));
        default: return GIVES(cudaErrorMemoryAllocation, below(2) ? cudaMallocHost(&other, huge) : cudaMallocManaged(&other, huge));
        }
    }

    void use_after_free() {
        Byte *stale, host[8] = {};
        GOOD(cudaMalloc(&stale, 8 + below(5000)));
        GOOD(cudaFree(stale));
        GIVES(VALUE, cudaFree(stale));
        GIVES(VALUE, cudaMemsetAsync(stale, 0, 8, stream));
        GIVES(VALUE, cudaMemcpyAsync(stale, host, 8, below(2) ? cudaMemcpyDefault : cudaMemcpyHostToDevice, stream));
        GIVES(VALUE, cudaMemcpyAsync(host, stale, 8, below(2) ? cudaMemcpyDefault : cudaMemcpyDeviceToHost, stream));
    }

    // The last error is the thread's own, and a good call leaves it.
    void ask_for_error() {
        bool clears = below(2);
        GIVES(last, clears ? cudaGetLastError() : cudaPeekAtLastError());
        if (clears) last = OK;
    }

    void step() {
        if (below(100) == 0) {
            std::unique_lock<std::shared_mutex> alone(addresses);
            return use_after_free();
        }
        std::shared_lock<std::shared_mutex> with_others(addresses);
        void (Caller::*const all[])() = {
            &Caller::write_rows, &Caller::write_rows, &Caller::copy, &Caller::run_kernel, &Caller::run_kernel,
            &Caller::change_stream, &Caller::call_back, &Caller::capture, &Caller::run_graph, &Caller::launch_badly,
            &Caller::misuse_memory, &Caller::ask_for_error, below(8) < buffers.size() ? &Caller::release : &Caller::allocate,
        };
        (this->*all[below(sizeof all / sizeof *all)])();
        if (below(8) == 0) compare(any());
    }

public:
    explicit Caller(uint64_t seed) : state(seed * 0x9e3779b97f4a7c15) {}

    void run(long steps) {
        while (steps--) step();
        std::shared_lock<std::shared_mutex> with_others(addresses);
        while (!buffers.empty()) release();
        GOOD(cudaStreamSynchronize(stream));
    }

    // A kernel's failure is the error of every thread, until a reset.
    void fail_and_reset() {
        GOOD(launch(1, BLOCK, 0, 0, nullptr, -1, 0));
        GIVES(cudaErrorAssert, cudaDeviceSynchronize());
        std::thread([&] {
            Byte *start;
            GIVES(cudaErrorAssert, cudaMalloc(&start, 1));
            for (int time = 0; time < 2; time++) GIVES(cudaErrorAssert, cudaGetLastError());
        }).join();
        GOOD(cudaDeviceReset());
        GOOD(cudaGetLastError());
    }
};

int main(int, char **argv) {
    uint64_t seed = strtoull(argv[1], nullptr, 10), next = seed << 8;
    // The threads race for the first call.
    auto start = [&](long steps) {
        std::vector<std::thread> threads;
        for (int count = 2 + seed % 5; count--;) threads.emplace_back([steps, own = ++next] { Caller(own).run(steps); });
        return threads;
    };
    for (std::thread &thread : start(STEPS)) thread.join();
    if (seed % 2) {
        Caller(seed).fail_and_reset();
        for (std::thread &thread : start(STEPS / 10)) thread.join();
    }
    if (seed % 3 == 0) {
        long before = calls;
        for (std::thread &thread : start(-1)) thread.detach();
        while (calls < before + 200) std::this_thread::yield();
        is_exiting = true;
    }
    printf("%ld %ld\n", calls.load(), refusals.load());
}
