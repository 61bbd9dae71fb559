/* The types and macros that OpenCL C 2.0 adds. */

#define CLK_IMAGE_MEM_FENCE 4

typedef enum memory_order {
  memory_order_relaxed = 0,
  memory_order_acquire = 2,
  memory_order_release = 3,
  memory_order_acq_rel = 4,
  memory_order_seq_cst = 5
} memory_order;

typedef enum memory_scope {
  memory_scope_work_item = 0,
  memory_scope_work_group = 1,
  memory_scope_device = 2,
  memory_scope_all_svm_devices = 3,
  memory_scope_all_devices = 3,
  memory_scope_sub_group = 4
} memory_scope;

typedef atomic_int atomic_flag;
typedef atomic_long atomic_intptr_t;
typedef atomic_long atomic_ptrdiff_t;
typedef atomic_ulong atomic_uintptr_t;
typedef atomic_ulong atomic_size_t;

#define ATOMIC_VAR_INIT(value) (value)
#define ATOMIC_FLAG_INIT 0

#define CLK_NULL_RESERVE_ID ((reserve_id_t)0)
#define CLK_NULL_QUEUE ((queue_t)0)
#define CLK_NULL_EVENT ((clk_event_t)0)

typedef int kernel_enqueue_flags_t;
typedef int clk_profiling_info;

#define CLK_ENQUEUE_FLAGS_NO_WAIT 0
#define CLK_ENQUEUE_FLAGS_WAIT_KERNEL 1
#define CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP 2
#define CLK_PROFILING_COMMAND_EXEC_TIME 1

#define CL_COMPLETE 0
#define CL_RUNNING 1
#define CL_SUBMITTED 2
#define CL_QUEUED 3

#define CLK_SUCCESS 0
#define CLK_OUT_OF_RESOURCES (-5)
#define CLK_INVALID_ARG_SIZE (-51)
#define CLK_INVALID_EVENT_WAIT_LIST (-57)
#define CLK_EVENT_ALLOCATION_FAILURE (-100)
#define CLK_ENQUEUE_FAILURE (-101)
#define CLK_INVALID_QUEUE (-102)
#define CLK_INVALID_NDRANGE (-160)
#define CLK_DEVICE_QUEUE_FULL (-161)

#define MAX_WORK_DIM 3

/* SPIR-V's layout. A group size of zero leaves the choice to the driver. */
typedef struct {
  uint workDimension;
  size_t globalWorkOffset[MAX_WORK_DIM];
  size_t globalWorkSize[MAX_WORK_DIM];
  size_t localWorkSize[MAX_WORK_DIM];
} ndrange_t;

#define __KERNC_RANGE static inline __attribute__((overloadable)) ndrange_t
__KERNC_RANGE ndrange_1D(size_t __size) {
  return (ndrange_t){1, {0, 0, 0}, {__size, 0, 0}, {0, 0, 0}};
}
__KERNC_RANGE ndrange_1D(size_t __size, size_t __group) {
  return (ndrange_t){1, {0, 0, 0}, {__size, 0, 0}, {__group, 0, 0}};
}
__KERNC_RANGE ndrange_1D(size_t __offset, size_t __size, size_t __group) {
  return (ndrange_t){1, {__offset, 0, 0}, {__size, 0, 0}, {__group, 0, 0}};
}
__KERNC_RANGE ndrange_2D(const size_t __size[2]) {
  return (ndrange_t){2, {0, 0, 0}, {__size[0], __size[1], 0}, {0, 0, 0}};
}
__KERNC_RANGE ndrange_2D(const size_t __size[2], const size_t __group[2]) {
  return (ndrange_t){2, {0, 0, 0}, {__size[0], __size[1], 0}, {__group[0], __group[1], 0}};
}
__KERNC_RANGE ndrange_2D(const size_t __offset[2], const size_t __size[2], const size_t __group[2]) {
  return (ndrange_t){2, {__offset[0], __offset[1], 0}, {__size[0], __size[1], 0}, {__group[0], __group[1], 0}};
}
__KERNC_RANGE ndrange_3D(const size_t __size[3]) {
  return (ndrange_t){3, {0, 0, 0}, {__size[0], __size[1], __size[2]}, {0, 0, 0}};
}
__KERNC_RANGE ndrange_3D(const size_t __size[3], const size_t __group[3]) {
  return (ndrange_t){3, {0, 0, 0}, {__size[0], __size[1], __size[2]}, {__group[0], __group[1], __group[2]}};
}
__KERNC_RANGE ndrange_3D(const size_t __offset[3], const size_t __size[3], const size_t __group[3]) {
  return (ndrange_t){3, {__offset[0], __offset[1], __offset[2]}, {__size[0], __size[1], __size[2]}, {__group[0], __group[1], __group[2]}};
}
