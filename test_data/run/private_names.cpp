// What is made of a unit's private names stays in that unit, unless it has C's linkage.
// flags: support/private.cpp
#include "check.h"

#define UNIT 1
#include "support/private.h"

extern "C" bool other_has_its_own();

int main() { CHECK(are_own() && other_has_its_own()); }
