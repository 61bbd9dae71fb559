// OpenMP, with teams of one thread.
// flags: -Xcompiler -fopenmp -lgomp
#include <omp.h>

#include "../check.h"

int main(void) {
    double start = omp_get_wtime();
    int sum = 0, teams = 0, sections = 0;
    omp_set_num_threads(4);
#pragma omp parallel num_threads(4)
    {
#pragma omp atomic
        teams++;
        CHECK(omp_get_thread_num() == 0 && omp_get_num_threads() == 1);
#pragma omp for reduction(+ : sum) schedule(dynamic)
        for (int i = 1; i <= 100; i++) sum += i;
#pragma omp sections
        {
#pragma omp section
            sections += 1;
            _Pragma("omp section") sections += 2;
        }
    }
    CHECK(_OPENMP == 201511 && sum == 5050 && teams == 1 && sections == 3);
    CHECK(omp_get_max_threads() == 1 && omp_get_num_procs() >= 1 && start > 0 && omp_get_wtime() >= start);

    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_lock(&lock);
    CHECK(!omp_test_lock(&lock));
    omp_unset_lock(&lock);
    CHECK(omp_test_lock(&lock));

    omp_nest_lock_t nested;
    omp_init_nest_lock(&nested);
    omp_set_nest_lock(&nested);
    CHECK(omp_test_nest_lock(&nested) == 2);
    omp_unset_nest_lock(&nested);
    omp_unset_nest_lock(&nested);
    CHECK(omp_test_nest_lock(&nested) == 1);
}
