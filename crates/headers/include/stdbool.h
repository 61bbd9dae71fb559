/* The boolean type. */
#ifndef _STDBOOL_H
#define _STDBOOL_H
#ifdef __cplusplus
#define _Bool bool
#else
#define bool _Bool
#define true 1
#define false 0
#endif
#define __bool_true_false_are_defined 1
#endif
