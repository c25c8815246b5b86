// A program for the fake GPU. It follows its arguments in order:
// KERNEL=NANOSECONDS launches, `pause` rests, `fork` makes a child that exits, `abort` crashes.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

#ifndef SPEED
#define SPEED 1
#endif

extern "C" int cuInit(unsigned);
extern "C" void fakeLaunch(const char *name, uint64_t nanoseconds);

int main(int, char **argv) {
  cuInit(0);
  for (char **step = argv + 1; *step; ++step) {
    if (char *equals = strchr(*step, '=')) {
      *equals = 0;
      fakeLaunch(*step, strtoull(equals + 1, nullptr, 10) / SPEED);
    } else if (strcmp(*step, "pause") == 0) {
      usleep(30'000);
    } else if (strcmp(*step, "fork") == 0) {
      if (fork() == 0)
        return 0;
      wait(nullptr);
    } else {
      abort();
    }
  }
  puts("launched");
}
