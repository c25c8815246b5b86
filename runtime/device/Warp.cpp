// Votes, shuffles, matches and reductions across a warp, and across a block.

// The toolkit declares these under the names of Clang's builtins, but with C++ linkage.
#define VOTE(Result, kind, symbol)                                                                 \
  Result vote_##kind(unsigned mask, int predicate) asm(symbol);                                    \
  Result vote_##kind(unsigned mask, int predicate) {                                               \
    return __nvvm_vote_##kind##_sync(mask, predicate);                                             \
  }
VOTE(int, all, "_Z20__nvvm_vote_all_syncji")
VOTE(int, any, "_Z20__nvvm_vote_any_syncji")
VOTE(int, uni, "_Z20__nvvm_vote_uni_syncji")
VOTE(unsigned, ballot, "_Z23__nvvm_vote_ballot_syncji")

#define SHUFFLE(kind, symbol)                                                                      \
  unsigned shuffle_##kind(unsigned, unsigned, unsigned, unsigned) asm(symbol);                     \
  unsigned shuffle_##kind(unsigned mask, unsigned value, unsigned lane, unsigned bounds) {         \
    return __nvvm_shfl_sync_##kind##_i32(mask, value, lane, bounds);                               \
  }
SHUFFLE(idx, "_Z20__nvvm_shfl_idx_syncjjjj")
SHUFFLE(up, "_Z19__nvvm_shfl_up_syncjjjj")
SHUFFLE(down, "_Z21__nvvm_shfl_down_syncjjjj")
SHUFFLE(bfly, "_Z21__nvvm_shfl_bfly_syncjjjj")

#define REDUCE(Type, operation, signedness, instruction)                                           \
  Type __reduce_##operation##_sync_##signedness##_impl(unsigned mask, Type value) {                \
    return __nvvm_redux_sync_##instruction(value, mask);                                           \
  }

extern "C" {
REDUCE(int, add, signed, add)
REDUCE(int, min, signed, min)
REDUCE(int, max, signed, max)
REDUCE(unsigned, add, unsigned, add)
REDUCE(unsigned, min, unsigned, umin)
REDUCE(unsigned, max, unsigned, umax)
REDUCE(unsigned, and, unsigned, and)
REDUCE(unsigned, or, unsigned, or)
REDUCE(unsigned, xor, unsigned, xor)

unsigned __match32_any_sync(unsigned mask, unsigned value) {
  return __nvvm_match_any_sync_i32(mask, value);
}
unsigned __match64_any_sync(unsigned mask, unsigned long long value) {
  return __nvvm_match_any_sync_i64(mask, value);
}
unsigned __match32_all_sync(unsigned mask, unsigned value, int *allEqual) {
  return __nvvm_match_all_sync_i32p(mask, value, allEqual);
}
unsigned __match64_all_sync(unsigned mask, unsigned long long value, int *allEqual) {
  return __nvvm_match_all_sync_i64p(mask, value, allEqual);
}

int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
}
