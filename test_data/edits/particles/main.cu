#include <stdio.h>

#include "vec.h"

struct Failure {
    int line;
};

void check(cudaError_t error, const char* file, int line) {
    if (error == cudaSuccess) return;
    printf("%s: %d\n", file, error);
    throw Failure{line};
}

class Observer {
public:
    virtual ~Observer() {}
    virtual void see(float energy) { seen += 1; }
    int seen = 0;
};

struct Printer : Observer {
    explicit Printer(const char* label) : label(label) {}
    void see(float energy) override { printf("%s %f\n", label, energy); }
    const char* label;
};

static Printer printer("energy");

__global__ void fill(Body* bodies) {
    bodies[threadIdx.x] = Body{{{1, 2, 3}}, {{real(threadIdx.x), 0, 0}}};
}

int main() {
    Observer* observer = &printer;
    Body* bodies;
    try {
        CHECK(cudaMalloc(&bodies, count * sizeof(Body)));
        fill<<<1, count>>>(bodies);
        for (int step = 0; step < square(STEPS); step++) {
            advance(bodies, count, step > 4 ? WALL : OPEN);
            observer->see(total_energy(bodies));
        }
    } catch (const Failure& failure) {
        return failure.line;
    }
}
