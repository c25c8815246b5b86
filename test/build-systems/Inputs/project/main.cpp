#include <stdio.h>

#ifndef GREETING
#define GREETING "no greeting"
#endif

int sumOfSquares(int count);

int main() { printf("%s: %d\n", GREETING, sumOfSquares(4)); }
