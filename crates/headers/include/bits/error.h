/* glibc's file of this name wraps error() in inline functions that need __builtin_va_arg_pack, which
   kernc lacks. <error.h> declares the functions themselves without it. */
