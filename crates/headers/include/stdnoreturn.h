/* Functions that do not return. */
#if !defined __cplusplus && !defined noreturn
#define noreturn _Noreturn
#endif
