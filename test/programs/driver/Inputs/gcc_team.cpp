#include <omp.h>

int gccThreadNumber() { return omp_get_thread_num(); }

void gccAdd(volatile int &unnamed, volatile int &named) {
#pragma omp critical
  unnamed = unnamed + 1;
#pragma omp critical(ledger)
  named = named + 1;
}

/// A loop that joins the team of whoever calls it.
void gccCount(int *visits, int size) {
#pragma omp for
  for (int i = 0; i < size; ++i)
    ++visits[i];
}
