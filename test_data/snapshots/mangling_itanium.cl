// flags: --emit=ir -cl-std=CL2.0 --mangling=itanium
#include "support/overloads.h"
