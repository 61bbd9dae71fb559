int statements(int value) {
    int value_again;
    int value_again;       // error: redefinition of 'value_again'
    break;                 // error: 'break' statement not in loop or switch
    goto nowhere;          // error: use of undeclared label 'nowhere'
    switch (value) {
    case 1:
    case 0 ... 2:          // error: duplicate case value
    case value:            // error: not an integer constant expression
        continue;          // error: 'continue' statement not in loop
    }
    return;                // error: non-void function should return a value
}

void syntax(void) {
    int first = 1          // error: expected ';'
    int second = (2;       // error: expected ')'
    return first;          // error: void function should not return a value
}
