void pick(long);
void pick(double);
void change(int &);
struct Locked { Locked(const Locked &) = delete; explicit Locked(int); void change(); };
struct Holder { Locked inner; };
namespace inner { int known; }
struct Guard { ~Guard(); };
struct Later;

void calls(const Locked &locked, Holder holder, Later *later) {
    pick(1);                 // error: ambiguous function for call to 'pick'
    pick("text");            // error: no matching function for call to 'pick'
    change(1);               // error: no matching function for call to 'change'
    int &temporary = 1;      // error: cannot bind to a temporary
    Locked copy = locked;    // error: call to deleted function 'Locked::Locked'
    Holder other = holder;   // error: implicitly-deleted
    Locked converted = 1;    // error: no viable conversion from 'int'
    locked.change();         // error: no matching function for call to 'Locked::change'
    inner::unknown = 1;      // error: no member named 'unknown' in namespace 'inner'
    int *pointer = (void *)later; // error: no viable conversion from 'void *'
    sizeof *later;           // error: incomplete type 'Later'
    goto past;               // error: bypasses the initialization
    Guard guard;
past:;
}

struct Later {};
void Locked::missing() {}    // error: out-of-line definition of 'missing' does not match

struct Tree { Tree *left = new Tree{}, *right = new Tree{}; };  // error: needed within itself
Tree grow() { return {}; }
