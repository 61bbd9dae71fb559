// Parameters that are declared after their list.

int deduced(a) __auto_type a; { return 0; }         // error: 'auto' is not allowed here
int initialized(a) __auto_type a = 1; { return 0; } // error: cannot be initialized
