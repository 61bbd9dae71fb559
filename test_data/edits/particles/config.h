#pragma once

#define BLOCK 64
#define STEPS 3
#define CHECK(call) check((call), __FILE__, __LINE__)

typedef float real;
enum Boundary { OPEN, WALL = 2, PERIODIC };
constexpr int count = BLOCK * 4;

void check(cudaError_t error, const char* file, int line);
