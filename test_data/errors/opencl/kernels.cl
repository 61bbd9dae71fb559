kernel int returns(void) { return 0; }  // error: void return type
static kernel void hidden(void) {}  // error: cannot be declared static
kernel void to_private(int *p) {}  // error: must reside in
kernel void twice_removed(global int *global *p) {}  // error: pointer to a pointer
kernel void truth(bool b) {}  // error: kernel parameter
kernel void waits(event_t e) {}  // error: kernel parameter
void variadic(int n, ...);  // error: variadic

struct Holder { global int *p; };
kernel void holds(struct Holder h) {}  // error: may not contain pointers

__attribute__((reqd_work_group_size(8, 1, 1))) void plain(void) {}  // error: OpenCL kernel function
kernel __attribute__((reqd_work_group_size(8, 0, 1))) void empty(void) {}  // error: greater than 0
kernel __attribute__((vec_type_hint(void))) void hinted(void) {}  // error: vec_type_hint
void on_variable(void) { __kernel int x; }  // error: '__kernel' attribute only applies to functions
