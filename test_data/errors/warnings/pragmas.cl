// A pragma can turn on what no flag does, and reaches the preprocessor's own warnings.
#define QUIETLY(code) _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wunused\"") code _Pragma("clang diagnostic pop")

kernel void k(global int *out) {
  int before;
#pragma GCC diagnostic push
#pragma GCC diagnostic warning "-Wunused-variable"
  int inside;  // warning: unused variable 'inside'
  QUIETLY(int in_macro;)
#pragma GCC diagnostic error "-Wdiv-by-zero"
  *out /= 0;  // error: division by zero is undefined [-Werror=division-by-zero]
#pragma GCC diagnostic ignored "-Wmacro-redefined"
#define QUIETLY 1
#pragma GCC diagnostic pop
#define QUIETLY 2  // warning: macro redefined
  int after;
  *out /= 0;  // warning: division by zero
#pragma GCC diagnostic ignore "-Wformat"  // warning: ignoring this diagnostic pragma
}
