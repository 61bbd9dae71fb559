#include <stido.h>  // error: 'stido.h' file not found; did you mean 'stdio.h'?
