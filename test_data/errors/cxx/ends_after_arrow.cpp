// The file ends where the type should be.
int f(int) ->  // error: expected a type
