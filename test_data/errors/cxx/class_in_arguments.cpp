// What follows a `<` is read ahead, and the bodies in it must count once, for their own declaration.

template <class T> struct Box { Box(); };
Box<decltype(sizeof(struct { void member() {} }))>::Box() {}

template <class T int unclosed() {} // error: expected
void takes(struct { void member() {} });
