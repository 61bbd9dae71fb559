// flags: -cl-std=CL2.0
typedef int (^Getter)(void);

void takes(Getter getter);         // error: a parameter cannot have the block type
Getter gives(void);                // error: function cannot return type
struct Holder { Getter getter; };  // error: a field cannot have the block type
extern Getter elsewhere;           // error: 'extern' variable cannot have the block type

kernel void rules(int which) {
  Getter one = ^{ return 1; }, two = ^{ return 2; };
  Getter *pointer;                 // error: the target of a pointer
  Getter both[2];                  // error: an array element
  Getter later;                    // error: must be initialized
  Getter other = ^{ return 1.0f; }; // error: incompatible type
  Getter again = ^{ return again(); }; // error: a block cannot call itself
  one = two;                       // error: const-qualified
  (which ? one : two)();           // error: ternary
  ^{ which = 1; }();               // error: a block captures a read-only copy
  for (;;) ^{ break; }();          // error: 'break' statement not in loop
}
