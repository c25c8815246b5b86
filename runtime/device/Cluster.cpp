// Thread block clusters.

#define DIMENSIONS(name, specialRegister)                                                          \
  void __nv_##name##_impl(unsigned *x, unsigned *y, unsigned *z) {                                 \
    *x = __nvvm_read_ptx_sreg_##specialRegister##_x();                                             \
    *y = __nvvm_read_ptx_sreg_##specialRegister##_y();                                             \
    *z = __nvvm_read_ptx_sreg_##specialRegister##_z();                                             \
  }

extern "C" {
DIMENSIONS(clusterDim, cluster_nctaid)
DIMENSIONS(clusterRelativeBlockIdx, cluster_ctaid)
DIMENSIONS(clusterGridDimInClusters, nclusterid)
DIMENSIONS(clusterIdx, clusterid)

unsigned __nv_clusterDimIsSpecifed_impl() { return __nvvm_is_explicit_cluster(); }
unsigned __nv_clusterRelativeBlockRank_impl() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
unsigned __nv_clusterSizeInBlocks_impl() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }

unsigned __nv_isClusterShared_impl(void *pointer) {
  return __nvvm_isspacep_shared_cluster(pointer);
}
void *__nv_cluster_map_shared_rank_impl(void *pointer, unsigned rank) {
  return __nvvm_mapa(pointer, rank);
}
unsigned __nv_cluster_query_shared_rank_impl(void *pointer) { return __nvvm_getctarank(pointer); }

void __nv_cluster_barrier_arrive_impl() { __nvvm_barrier_cluster_arrive(); }
void __nv_cluster_barrier_arrive_relaxed_impl() { __nvvm_barrier_cluster_arrive_relaxed(); }
void __nv_cluster_barrier_wait_impl() { __nvvm_barrier_cluster_wait(); }
void __nv_threadfence_cluster_impl() { __nvvm_fence_sc_cluster(); }
}
