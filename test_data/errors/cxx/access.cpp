class Box {
    using Hidden = int;
    enum { secret };
    union { int inside; };
    static int count;
    int value;
    void method(int);
    void operator()();
    explicit Box(int);
    friend int peek(Box &);
    friend struct Key;

protected:
    int shared;
    static int total;
    void helper();

public:
    Box();
    int open;
    void method(long);
};

Box::Hidden hidden;  // error: 'Box::Hidden' is a private member of 'Box'

int peek(Box &box) { return box.value; }
int peek(Box *box) { return box->value; }  // error: private member

void outside(Box box) {
    box.method(1L);
    box.method(1);  // error: 'Box::method' is a private member
    box();  // error: private member
    box.inside = Box::secret;  // error: 'Box::(unnamed)::inside' is a private member // error: private member
    Box::total = 1;  // error: protected member
    Box other(1);  // error: 'Box::Box' is a private member
}

struct Heir : Box {
    void use(Heir &heir, Box &box) {
        shared = heir.shared + Box::shared + this->Box::shared + box.total;
        heir.helper();
        box.shared = 1;  // error: protected member
        box.helper();  // error: protected member
        count = 1;  // error: private member
    }
};

class Sealed : Box {
public:
    using Box::shared;
    Box *base() { return this; }
};
struct Shy : Box {
private:
    using Box::open;
};

void convert(Sealed &sealed, Shy &shy, Box *box) {
    sealed.shared = shy.Box::open;
    sealed.open = 1;  // error: private member of 'Sealed'
    shy.open = 1;  // error: private member of 'Shy'
    box = (Box *)&sealed;
    box = &sealed;  // error: 'Box' is a private base class of 'Sealed'
    Box &reference = sealed;  // error: private base class
    static_cast<Sealed *>(box);  // error: private base class
}

class Eternal { ~Eternal() = default; };
void destroy(Eternal *eternal) {
    new Eternal;
    delete eternal;  // error: private member
}
