// The allocation functions that every C++ unit declares implicitly.
#pragma once

void *operator new(__SIZE_TYPE__);
void *operator new[](__SIZE_TYPE__);
void operator delete(void *) noexcept;
void operator delete[](void *) noexcept;
