// What kernc lacks is refused by name.
_Complex int wave;                             // error: complex numbers of 'int' are not supported
_Atomic int shared;                            // error: '_Atomic' types are not supported yet
typedef int four __attribute__((vector_size(16))); // error: 'vector_size' attribute is not supported yet

void unsupported(int count) {
    __asm__("syscall");                         // error: inline assembly 'syscall' is not supported
}
