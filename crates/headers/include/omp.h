/* OpenMP's routines for an implementation whose teams have one thread, and that has no devices. */
#ifndef __KERNC_OMP_H__
#define __KERNC_OMP_H__

/* The C library's functions have other names here, so that this header declares none of the program's. */
struct __kernc_time { long __seconds, __nanoseconds; };
int __kernc_read_clock(int __clock, struct __kernc_time *__time) __asm__("clock_gettime");
int __kernc_processors(void) __asm__("get_nprocs");
int __kernc_yield(void) __asm__("sched_yield");
unsigned long __kernc_this_thread(void) __asm__("pthread_self");

typedef enum omp_sched_t { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided, omp_sched_auto } omp_sched_t;
typedef enum omp_proc_bind_t {
  omp_proc_bind_false, omp_proc_bind_true, omp_proc_bind_master, omp_proc_bind_close, omp_proc_bind_spread
} omp_proc_bind_t;
typedef enum omp_lock_hint_t {
  omp_lock_hint_none = 0, omp_lock_hint_uncontended = 1, omp_lock_hint_contended = 2,
  omp_lock_hint_nonspeculative = 4, omp_lock_hint_speculative = 8
} omp_lock_hint_t;

#define __OMP static __inline__
#define __OMP_SETS(name) __OMP void omp_set_##name(int __value) { (void)__value; }
#define __OMP_IS(name, value) __OMP int omp_##name(void) { return value; }
__OMP_SETS(num_threads) __OMP_SETS(dynamic) __OMP_SETS(nested) __OMP_SETS(max_active_levels) __OMP_SETS(default_device)
__OMP_IS(get_num_threads, 1) __OMP_IS(get_max_threads, 1) __OMP_IS(get_thread_limit, 1) __OMP_IS(get_thread_num, 0)
__OMP_IS(get_num_procs, __kernc_processors())
__OMP_IS(in_parallel, 0) __OMP_IS(in_final, 0) __OMP_IS(get_dynamic, 0) __OMP_IS(get_nested, 0) __OMP_IS(get_cancellation, 0)
__OMP_IS(get_level, 0) __OMP_IS(get_active_level, 0) __OMP_IS(get_max_active_levels, 0) __OMP_IS(get_max_task_priority, 0)
__OMP_IS(get_num_places, 0) __OMP_IS(get_place_num, -1) __OMP_IS(get_num_teams, 1) __OMP_IS(get_team_num, 0)
__OMP_IS(get_num_devices, 0) __OMP_IS(get_default_device, 0) __OMP_IS(get_initial_device, 0) __OMP_IS(is_initial_device, 1)
__OMP int omp_get_ancestor_thread_num(int __level) { return __level == 0 ? 0 : -1; }
__OMP int omp_get_team_size(int __level) { return __level == 0 ? 1 : -1; }
__OMP omp_proc_bind_t omp_get_proc_bind(void) { return omp_proc_bind_false; }
__OMP void omp_set_schedule(omp_sched_t __kind, int __chunk) { (void)__kind, (void)__chunk; }
__OMP void omp_get_schedule(omp_sched_t *__kind, int *__chunk) { *__kind = omp_sched_static, *__chunk = 0; }

__OMP double omp_get_wtick(void) { return 1e-9; }
__OMP double omp_get_wtime(void) {
  struct __kernc_time __now;
  __kernc_read_clock(/* CLOCK_MONOTONIC */ 1, &__now);
  return (double)__now.__seconds + 1e-9 * (double)__now.__nanoseconds;
}

/* Locks do exclude, since a program may start threads by other means. */
typedef struct omp_lock_t { int __is_held; } omp_lock_t;
__OMP void omp_init_lock(omp_lock_t *__lock) { __lock->__is_held = 0; }
__OMP void omp_init_lock_with_hint(omp_lock_t *__lock, omp_lock_hint_t __hint) { (void)__hint, omp_init_lock(__lock); }
__OMP void omp_destroy_lock(omp_lock_t *__lock) { (void)__lock; }
__OMP int omp_test_lock(omp_lock_t *__lock) { return !__atomic_exchange_n(&__lock->__is_held, 1, __ATOMIC_ACQUIRE); }
__OMP void omp_set_lock(omp_lock_t *__lock) { while (!omp_test_lock(__lock)) __kernc_yield(); }
__OMP void omp_unset_lock(omp_lock_t *__lock) { __atomic_store_n(&__lock->__is_held, 0, __ATOMIC_RELEASE); }

typedef struct omp_nest_lock_t { omp_lock_t __plain; int __depth; unsigned long __owner; } omp_nest_lock_t;
__OMP void omp_init_nest_lock(omp_nest_lock_t *__lock) {
  omp_init_lock(&__lock->__plain);
  __lock->__depth = 0, __lock->__owner = 0;
}
__OMP void omp_init_nest_lock_with_hint(omp_nest_lock_t *__lock, omp_lock_hint_t __hint) { (void)__hint, omp_init_nest_lock(__lock); }
__OMP void omp_destroy_nest_lock(omp_nest_lock_t *__lock) { (void)__lock; }
__OMP int omp_test_nest_lock(omp_nest_lock_t *__lock) {
  unsigned long __self = __kernc_this_thread();
  if (__atomic_load_n(&__lock->__owner, __ATOMIC_RELAXED) != __self && !omp_test_lock(&__lock->__plain)) return 0;
  __atomic_store_n(&__lock->__owner, __self, __ATOMIC_RELAXED);
  return ++__lock->__depth;
}
__OMP void omp_set_nest_lock(omp_nest_lock_t *__lock) { while (!omp_test_nest_lock(__lock)) __kernc_yield(); }
__OMP void omp_unset_nest_lock(omp_nest_lock_t *__lock) {
  if (--__lock->__depth > 0) return;
  __atomic_store_n(&__lock->__owner, 0, __ATOMIC_RELAXED);
  omp_unset_lock(&__lock->__plain);
}

#undef __OMP
#undef __OMP_SETS
#undef __OMP_IS
#endif
