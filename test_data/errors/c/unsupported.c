// What kernc lacks is refused by name.
_Complex double wave;                          // error: complex types are not supported yet
_Atomic int shared;                            // error: '_Atomic' types are not supported yet
typedef int four __attribute__((vector_size(16))); // error: 'vector_size' attribute is not supported yet

void unsupported(int count) {
    int varying[count];                        // error: variable length arrays are not supported yet
    __asm__("nop");                            // error: inline assembly is not supported yet
}
