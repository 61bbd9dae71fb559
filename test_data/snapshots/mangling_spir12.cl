// flags: --emit=ir -cl-std=CL2.0 --mangling=spir12
#include "support/overloads.h"
