/* For kernels and functions that have a `failure` parameter. */
#define EXPECT(...) ((__VA_ARGS__) ? 0 : (*failure = __LINE__))
