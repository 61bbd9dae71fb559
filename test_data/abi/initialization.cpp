// `init_priority` orders initializers across units, and a temporary lives as long as a static reference to it.
#include <stdlib.h>

extern int order;
struct Step {
  int number;
  Step(int number) : number(number) { order = 10 * order + number; }
  ~Step() { if (order % 10 != number) _Exit(number); order /= 10; }
};

#ifdef CALLEE
int order;
Step third __attribute__((init_priority(3000)))(3), first __attribute__((init_priority(101)))(1);
#else
const Step &fourth = Step(4);
Step second __attribute__((init_priority(200)))(2);
static int fifth() { static const Step &kept = Step(5); return kept.number; }
static struct Last { ~Last() { if (order != 1234) _Exit(6); } } last;

int main() { return fifth() + fifth() == 10 && order == 12345 ? 0 : 7; }
#endif
