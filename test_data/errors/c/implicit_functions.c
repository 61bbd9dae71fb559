int f(void) {
    __builtin_absent(); // error: use of undeclared identifier '__builtin_absent'
    return absent(1);   // warning: implicit declaration of function 'absent'
}
