// What kernc lacks is named.

char8_t letter; // error: it is C++20
