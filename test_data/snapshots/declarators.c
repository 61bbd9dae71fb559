// flags: --emit=tree
int (*pick(int n))[2];
int twice(int x) { return x ? 2 * x : -1; }
