// A later declaration does not help an earlier use.
int grown(int, int);
int without_default = grown(0);  // error: no matching function
int grown(int, int = 0);

constexpr int constant();
static_assert(constant());  // error: not an integral constant
constexpr int constant() { return 1; }

extern int bounded[];
int size = sizeof bounded;  // error: incomplete type
int bounded[2];

struct Host { friend int befriended(int); };
int hidden = befriended(1);  // error: undeclared identifier

void declares() { extern int inside; }
int outside = inside;  // error: undeclared identifier

// An unknown macro does not swallow what follows it.
BOUNDS(256) void bounded_kernel() {}  // error: 
int after = missing;  // error: undeclared identifier
