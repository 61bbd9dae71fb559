// `auto` where nothing deduces it.
void abbreviated(auto value) {}  // error: 'auto' is not allowed in a function's parameter before C++20
typedef auto Anything;           // error: 'auto' is not allowed in a typedef
struct Holder { auto *field; };  // error: 'auto' is not allowed in a field

void catches() {
    try {
    } catch (auto &thrown) {     // error: 'auto' is not allowed in a handler
    }
}
