// The allocation functions that every C++ unit declares implicitly.
#pragma once

namespace std {
enum class align_val_t : __SIZE_TYPE__;
}

void *operator new(__SIZE_TYPE__);
void *operator new[](__SIZE_TYPE__);
void *operator new(__SIZE_TYPE__, std::align_val_t);
void *operator new[](__SIZE_TYPE__, std::align_val_t);
void operator delete(void *) noexcept;
void operator delete[](void *) noexcept;
void operator delete(void *, __SIZE_TYPE__) noexcept;
void operator delete[](void *, __SIZE_TYPE__) noexcept;
void operator delete(void *, std::align_val_t) noexcept;
void operator delete[](void *, std::align_val_t) noexcept;
void operator delete(void *, __SIZE_TYPE__, std::align_val_t) noexcept;
void operator delete[](void *, __SIZE_TYPE__, std::align_val_t) noexcept;

#ifdef __CUDACC__
// CUDA has placement without <new>. A new-expression never calls these, so they serve both sides.
void *operator new(__SIZE_TYPE__, void *) noexcept;
void *operator new[](__SIZE_TYPE__, void *) noexcept;
#endif

// What `new T[n]` calls if `n` is negative, too large, or less than its initializers need.
__attribute__((noreturn)) void __kernc_bad_array_length() asm("__cxa_throw_bad_array_new_length");
