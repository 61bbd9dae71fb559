// What follows a `<` is read ahead, and the bodies in it must count once, for their own declaration.

template <class T> struct Box { Box(); };
Box<decltype(sizeof(struct { void member() {} }))>::Box() {} // error: does not match

template <class T int unclosed() {} // error: expected // error: cannot combine
void takes(struct { void member() {} });
