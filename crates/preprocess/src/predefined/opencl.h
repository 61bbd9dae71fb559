// OpenCL C. The macros of extensions and features are in <opencl-c-base.h>.
#define __STDC_VERSION__ 199901L
#define __ENDIAN_LITTLE__ 1
#define __SPIRV__ 1
#define __SPIRV64__ 1
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define CL_VERSION_3_1 310
