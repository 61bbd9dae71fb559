// What kernc lacks is refused by name.
_Complex int wave;                             // error: complex numbers of 'int' are not supported
_Atomic int shared;                            // error: '_Atomic' types are not supported yet
typedef int four __attribute__((vector_size(16))); // error: 'vector_size' attribute is not supported yet

void unsupported(int count) {
    __asm__("syscall");                         // error: inline assembly 'syscall' is not supported
}

register long stack_pointer __asm__("rsp");    // error: a global register variable is not supported yet
enum __attribute__((mode(QI))) Small { tiny }; // error: the 'mode' attribute on an enum is not supported yet
enum __attribute__((aligned(8))) Far { away }; // error: an enum that is aligned beyond its size is not supported yet
void handler(void *) __attribute__((interrupt)); // error: the 'interrupt' attribute is not supported yet
#pragma redefine_extname old new               // error: '#pragma redefine_extname old new' is not supported
#pragma scalar_storage_order big-endian        // error: is not supported
#pragma ms_struct on                           // error: is not supported
#pragma ms_struct off
#pragma weak handler                           // warning: ignoring #pragma weak
#pragma GCC warning "mind the gap"             // warning: mind the gap
#pragma GCC error "not here"                   // error: not here
