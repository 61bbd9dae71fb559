// The C library's headers, macros and callbacks.
#include "../check.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void goodbye(void) { puts("goodbye"); }

static jmp_buf escape;
static void descend(int depth) { depth ? descend(depth - 1) : longjmp(escape, 3); }

static volatile sig_atomic_t caught;
static void on_signal(int number) { caught = number; }

static __thread long own = 1;
static void *in_thread(void *amount) { return (void *)(own += (long)amount); }

int main(void) {
    atexit(goodbye);
    int numbers[] = {5, -1, 9, 3}, key = 5;
    qsort(numbers, 4, sizeof *numbers, by_value);
    assert(numbers[0] == -1 && bsearch(&key, numbers, 4, sizeof key, by_value) == numbers + 2);

    char word[8], *end;
    double real;
    CHECK(sscanf("12 abc 2.5", "%d %7s %lf", &key, word, &real) == 3 && key == 12 && real == 2.5);
    CHECK(isalpha(word[0]) && !isdigit(word[0]) && toupper(word[1]) == 'B');
    errno = 0;
    CHECK(strtol("99999999999999999999x", &end, 10) > 0 && errno == ERANGE && *end == 'x');
    CHECK(fabs(sin(M_PI / 6) - 0.5) < 1e-15 && powf(real, 2) == 6.25f && lround(real) == 3 && HUGE_VAL > 1e308);
    CHECK(isinf(real / 0) && isfinite(real) && fpclassify(real * 1e-310) == FP_SUBNORMAL && isless(real, 3) && isnan(NAN));
    CHECK(isless(real, -1ul) && isgreater(3u, real) && isless(-1LL, real) && !isless(16777216.0f, 16777217));

    FILE *file = tmpfile();
    struct stat status;
    CHECK(fwrite(numbers, sizeof numbers, 1, file) == 1 && fflush(file) == 0);
    CHECK(fstat(fileno(file), &status) == 0 && status.st_size == 16 && S_ISREG(status.st_mode) && fclose(file) == 0);

    struct timeval now;
    time_t day = 86400 * 365;
    CHECK(gettimeofday(&now, NULL) == 0 && now.tv_sec > 0 && gmtime(&day)->tm_year == 71 && getpid() > 0);

    volatile int passes = 0;
    if (setjmp(escape) != 3) {
        passes++;
        descend(5);
    }
    CHECK(passes == 1);

    struct sigaction action = {.sa_handler = on_signal};
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && raise(SIGUSR1) == 0 && caught == SIGUSR1);

    pthread_t thread;
    void *result;
    CHECK(pthread_create(&thread, NULL, in_thread, (void *)4) == 0 && pthread_join(thread, &result) == 0);
    printf("%" PRId64 " %ld %s\n", (int64_t)result, own, word);
}
