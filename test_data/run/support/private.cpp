#define UNIT 2
#include "private.h"

namespace {
extern "C" bool other_has_its_own() { return are_own(); }
}
