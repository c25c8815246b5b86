#include <stdio.h>

int main(int count, char **arguments) {
  for (int i = 1; i < count; ++i)
    printf("[%s]", arguments[i]);
  return count - 1;
}
