// glibc's <error.h>, which takes a C++ compiler for a GCC that can forward variable arguments.
#include <error.h>

int main() {
    error(0, 0, "%d", 1);
    return error_message_count != 1;
}
