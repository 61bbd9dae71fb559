//! What mutations put into a program. Entries are separated by two spaces or a line's end.
//!
//! In an entry, `@` stands for the text that it replaces, and `$` for an operand from nearby.

pub fn entries(list: &'static str) -> Vec<&'static str> {
    list.lines().flat_map(|line| line.split("  ")).filter(|entry| !entry.is_empty()).collect()
}

pub const TYPES: &str = "
void  bool  char  short  int  long  unsigned  float  double  auto  size_t  half  uint  uchar  ulong
signed char  unsigned long long  long double  __int128  _Float16  _Bool  wchar_t  char16_t  __auto_type
_Complex float  _Complex double  _Complex int  _Atomic(int)  __builtin_va_list  decltype(nullptr)  decltype(auto)
float2  float3  float4  int2  int4  uchar4  char16  double2  long8  half4  dim3  __half
image2d_t  sampler_t  event_t  queue_t  atomic_int  pipe int  clk_event_t
@ *  @ &  @ &&  const @  volatile @  @ const *  @ **  void *  _Atomic(@)  _Complex @  @ __attribute__((vector_size(16)))
struct Missing  enum Missing  union Missing  struct {}  struct { @ m; }  union { @ m; char c; }  enum { Only }
struct { @ m : 3; }  struct { @ m[]; }  struct { @ m[0]; }  enum : @ { Only }  @::type  typename @::type  @<int>  @<>
__typeof__($)  decltype($)  decltype(($))  __typeof__(@[2])  __typeof__(@[])  __typeof__(@[0])  __typeof__(@[$])
__typeof__(@())  __typeof__(@(*)(@))  __typeof__(@(*)[])  __underlying_type(@)  __decay(@)
";

pub const NUMBERS: &str = "
0  1  2  3  7  8  16  31  32  33  63  64  65  128  255  256  1025  65536  -1  -2  (-2147483647 - 1)  2147483647
4294967295u  4294967296  9223372036854775807  (-9223372036854775807 - 1)  18446744073709551615u  ((__int128)1 << 100)
0u  1L  1ull  0.0  -0.0f  0.5  1e38f  1e400  1e-50f  1.0L  1.0f16  2.0i  'a'  L'a'  true  __LINE__  sizeof(int)
";

pub const EXPRESSIONS: &str = r#"
$  &@  *@  -@  +@  !@  ~@  ++@  @--  (@)  &&@  @()  @($)  @($, $)  @[0]  @[$]  @{}  @{$}  @...  @<int>  @<$>  ::@
@.x  @.xy  @.s0  @.hi  @->x  @.$  @->$  @::$  @.*$  @->*$  @.~$()  @.operator()  @.template $<int>  &$::@
(@, $)  ($, @)  (@ = $)  (@ += $)  (@ <<= $)  (@ + $)  (@ - $)  (@ / 0)  (@ % $)  (@ << $)  (@ == $)  (@ < $)  (@ && $)
(@ ? $ : $)  ($ ? @ : $)  (1 ? @ : @)  (0 ? $ : @)  (@ ?: $)  ($ ? @ : throw 0)  (@ + ...)  (... , @)
(void)@  (bool)@  (char)@  (long)@  (float)@  (long double)@  (__int128)@  (_Float16)@  (_Complex float)@  (void *)@
(int &)@  (int4)@  (float2)(@, $)  *(float *)&@  *(@ *)0  (__typeof__($))@  (__typeof__(@)){$}  (__typeof__(@)){}
(int[]){@, $}  (struct { int m; }){@}  static_cast<decltype($)>(@)  static_cast<decltype(@) &&>(@)
reinterpret_cast<decltype($) &>(@)  dynamic_cast<void *>(@)  const_cast<decltype($)>(@)  decltype(@)()  decltype($){@}
sizeof(@)  sizeof...(@)  __alignof__(@)  noexcept(@)  typeid(@)  vec_step(@)  __real__ @  __imag__ @
{}  {@}  {@, $}  {{@}}  {.x = @}  {[2] = @}  {[0 ... 3] = @}  ""  "text"  L"wide"  nullptr  __null  this  *this  __func__  (void)0
({ @; })  ({ })  ({ return $; @; })  ({ break; @; })  ({ continue; @; })  ({ __typeof__(@) t = @; t; })
[] {}  [&] { return @; }()  [=] { return @; }()  [&](auto p) { return p; }(@)  [c = @] { return c; }()  [@] {}  ^{ return @; }()
new auto(@)  new int[@]  new decltype(@)[2]{@}  new (@) int  delete @  delete[] @  throw @
_Generic(@, default: @)  __builtin_choose_expr(1, @, $)  __builtin_constant_p(@)  __builtin_expect(@, $)
__builtin_bit_cast(long, @)  __builtin_addressof(@)  __builtin_va_arg($, __typeof__(@))  __builtin_offsetof(@, $)
__builtin_memcpy(&@, &$, $)  __builtin_alloca(@)  __builtin_popcount(@)  __builtin_isnan(@)  __builtin_unreachable()
__builtin_add_overflow(@, $, &$)  __atomic_load_n(&@, $)  __atomic_fetch_add(&@, $, 0)  __sync_lock_test_and_set(&@, $)
printf("%d", @)  min(@, $)  atomicAdd(&@, $)  __shfl_sync(-1, @, $)  __syncthreads_or(@)  as_int(@)  convert_int(@)
__is_empty(decltype(@))  __is_constructible(decltype(@), decltype($))  @<<<1, 1>>>($)
"#;

/// Here `@` is a name that is declared nearby.
pub const REFERENCES: &str = "
@  @  @  @  @  @  @()  @{}  sizeof(@)  __typeof__(@)  decltype(@())  @::@  @<@>  struct @  struct @ {}
";

pub const OPERATORS: &str = "
+  -  *  /  %  &  |  ^  <<  >>  <  >  <=  ==  !=  &&  ||  =  +=  -=  *=  /=  %=  &=  |=  <<=  >>=  ,  .  ->  ::  .*  ->*
";

pub const SPECIFIERS: &str = r#"
static  extern  inline  const  volatile  register  typedef  constexpr  thread_local  mutable  virtual  explicit  friend
unsigned  long  _Complex  _Atomic  _Noreturn  __restrict__  extern "C"  static constexpr  static const  using
template  template <>  template <class Z>  template <class... Z>  template <int Z = 0>  extern template  typename
__device__  __host__  __global__  __host__ __device__  __shared__  extern __shared__  __constant__  __managed__
__noinline__  __forceinline__  __launch_bounds__($)  kernel  global  local  constant  private  generic  read_only  write_only
alignas($)  alignas(64)  [[noreturn]]  [[no_unique_address]]  [[nodiscard]]  [[deprecated]]
__attribute__((packed))  __attribute__((aligned($)))  __attribute__((aligned(4096)))  __attribute__((weak))
__attribute__((vector_size($)))  __attribute__((ext_vector_type(3)))  __attribute__((mode(TI)))  __attribute__((used))
__attribute__((constructor))  __attribute__((always_inline))  __attribute__((cleanup($)))  __attribute__((alias("main")))
__attribute__((overloadable))  __attribute__((reqd_work_group_size($, 1, 1)))  __attribute__((format(printf, $, 2)))
"#;

pub const DECLARATORS: &str = r#"
*@  &@  &&@  **@  *const @  @[]  @[0]  @[1]  @[3]  @[$]  @[2][2]  @[][2]  @[2][]  @[*]  (*@)[]  (&@)[2]  (*@)[$]
@()  @(void)  @(...)  (*@)()  (^@)()  (@)  ...@  @ : 3  @ : 0  @ : $  $::*@  $::@  ::@  ~@  @<int>  [@, other]  &[@]
@ = $  @ = {}  @{}  @($)  @, @  @, other  @ asm("other")  operator()  operator+  operator new  operator int  main
"#;

/// What follows a function's parameters.
pub const FUNCTION_ENDS: &str = "
const  volatile  &  &&  noexcept  noexcept($)  throw()  override  final  -> auto  -> decltype($)  try  : $($)
= 0;  = default;  = delete;  ;  {}
";

pub const STATEMENTS: &str = r#"
{ @ }  @ @  if ($) { @ }  if (0) { @ }  if ($) return; else { @ }  if constexpr ($) { @ }  if (auto v = $) { @ }
while ($) { @ }  for (;;) { @ }  do { @ } while ($);  for (int r = 0; r < 3; r++) { @ }  for (auto e : $) { @ }
switch ($) { case 0: @ default: break; }  switch ($) { @ case 1 ... 9:; }  case 77: @  default: @  break; @  continue; @
return; @  return $; @  return {}; @  goto past; @ past:;  again:; @ if ($) goto again;  goto *$; @
if ($) goto in; while ($) { @ in:; }  try { @ } catch (...) { throw; }  try { throw $; } catch (decltype($) e) { @ }
[&] { @ }();  [=](auto...) mutable { @ }($);  ({ @ });  ^{ @ }();  struct Local { void f() { @ } };  struct Local { @ };
union { @ };  namespace { @ }  namespace inner { @ }  extern "C" { @ }  void outer() { @ }  private: @
template <class Z> struct Outer { @ }; template struct Outer<int>;  __device__ void outer() { @ }
static_assert($, ""); @  static auto kept = $; @  constexpr auto known = $; @  auto &&bound = $; @  auto [b0, b1] = $; @
int sized[$]; @  enum { Value = $ }; @  using $::$; @  using namespace $; @  asm("" : "+r"($)); @  asm("" :: "m"($), "i"($)); @
__syncthreads(); @  __syncwarp(); @  barrier(CLK_LOCAL_MEM_FENCE); @  __builtin_unreachable(); @  __builtin_trap(); @
_Pragma("unroll") @  _Pragma("unroll 3") @  _Pragma("pack(1)") @
"#;

/// Only the fuzzer of the parser needs these, since it makes its own macros. `~` is a line's end.
pub const PREPROCESSOR: &str = r#"
~#define A  ~#define F(a)  ~#define G(a, ...)  A  F(  G(  ~#undef  ~#if  ~#ifdef  ~#ifndef  ~#elif  ~#elifdef  ~#else~  ~#endif~
~#include "a.h"~  ~#include <s.h>~  ~#include_next <s.h>~  ~#include "main"~  ~#include <missing.h>~  ~#include
~#line 7 "f"~  ~# 1 "f" 3~  # 1 "<kernc  ~#error  ~#warning  ~#pragma once~  ~#pragma unroll  ~#pragma pack(push, 2)~
~#pragma pack(pop)~  ~#pragma push_macro("A")~  ~#pragma pop_macro("A")~  ~#pragma GCC diagnostic ignored "-Wall"~
~#pragma OPENCL EXTENSION cl_khr_fp16 : enable~  ~#pragma STDC FP_CONTRACT OFF~  _Pragma("  defined(  ##  #a  %:  %:%:  <%  :>
__VA_ARGS__  __VA_OPT__(  __FILE__  __LINE__  __COUNTER__  __INCLUDE_LEVEL__  __CUDA_ARCH__  __has_include(  __has_builtin(
__has_attribute(  __has_cpp_attribute(gnu::  \~  /*  */  //  R"x(  )x"  u8"  U'  \u00e9  \U0001F600  \x  0x1p  0b1  1'0  é  and  not_eq
"#;
