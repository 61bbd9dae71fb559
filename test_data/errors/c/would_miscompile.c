// What would otherwise compile to wrong code.

int save(void *) __attribute__((returns_twice)); // error: 'returns_twice' attribute is not supported
struct Wide { unsigned __int128 bits : 100; };   // error: wider than 64 bits are not supported

int half(unsigned __int128 value) {
    switch (value) {
    case 5 ... (unsigned __int128)-2: return 1; // error: case range across the middle
    }
    return 0;
}
