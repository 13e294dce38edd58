// What stands for the bindings on docs.rs: the names that `src` has outside the bodies of its functions.

pontoon::placeholders! {
    CUDA_ARRAY3D_DESCRIPTOR CUDA_MEMCPY3D CU_AD_FORMAT_FLOAT CU_AD_FORMAT_SIGNED_INT16
    CU_AD_FORMAT_SIGNED_INT32 CU_AD_FORMAT_SIGNED_INT8 CU_AD_FORMAT_UNSIGNED_INT16
    CU_AD_FORMAT_UNSIGNED_INT32 CU_AD_FORMAT_UNSIGNED_INT8 CUarray CUarrayMapInfo CUarray_format CUarray_st
    CUcontext CUctx_st CUdevice CUdevice_attribute CUdeviceptr CUevent CUevent_flags CUevent_st
    CUfileError_t CUfileOpError CUfunc_st CUfunction CUfunction_attribute CUgraph CUgraphEdgeData
    CUgraphExec CUgraphExec_st CUgraphNode CUgraph_st CUmemGenericAllocationHandle CUmipmappedArray
    CUmipmappedArray_st CUmod_st CUmodule CUptiResult CUresult CUstream CUstreamBatchMemOpParams CUstream_st
    NppStatus cublasStatus_t cudaArraySparseProperties cudaError_t cudnnStatus_t cufftResult curandStatus_t
    cusolverStatus_t cusparseStatus_t cutensorStatus_t libraries nvFatbinResult nvJitLinkResult
    nvcompStatus_t nvjpegStatus_t nvmlReturn_t nvrtcProgram nvrtcResult
}
