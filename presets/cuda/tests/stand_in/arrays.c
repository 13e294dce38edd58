/* The stand-in's arrays. Tiles are 128 x 128, and a mipmapped array has a tail of two from level 2 on. */
#include "driver.h"

#define SHAPE "%zux%zux%zu format=%d channels=%u flags=%#x"
#define OF(it) it->Width, it->Height, it->Depth, it->Format, it->NumChannels, it->Flags

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *it) {
    CALL(SHAPE, OF(it));
    *array = (CUarray)create("array", 0);
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *array, const CUDA_ARRAY3D_DESCRIPTOR *it, unsigned levels) {
    CALL(SHAPE " levels=%u", OF(it), levels);
    *array = (CUmipmappedArray)create("mipmap", 0);
    return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array) { DESTROY(array); }
CUresult cuMipmappedArrayDestroy(CUmipmappedArray array) { DESTROY(array); }
CUresult cuMemRelease(CUmemGenericAllocationHandle pool) { DESTROY((void *)pool); }

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray whole, unsigned level) {
    CALL("%s %u", name_of(whole), level);
    *array = (CUarray)whole;
    return CUDA_SUCCESS;
}

CUresult cuArrayGetSparseProperties(CUDA_ARRAY_SPARSE_PROPERTIES *it, CUarray array) {
    CALL("%s", name_of(array));
    *it = (CUDA_ARRAY_SPARSE_PROPERTIES){.tileExtent = {128, 128, 1}};
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayGetSparseProperties(CUDA_ARRAY_SPARSE_PROPERTIES *it, CUmipmappedArray array) {
    CALL("%s", name_of(array));
    *it = (CUDA_ARRAY_SPARSE_PROPERTIES){{128, 128, 1}, .miptailFirstLevel = 2, .miptailSize = 2 << 16};
    return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationGranularity(size_t *size, const CUmemAllocationProp *it,
                                       CUmemAllocationGranularity_flags option) {
    CALL("option=%d", option);
    *size = 4 << 16;
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *pool, size_t size, const CUmemAllocationProp *it,
                     unsigned long long flags) {
    CALL("%zu type=%d location=%d:%d usage=%d", size, it->type, it->location.type, it->location.id,
         it->allocFlags.usage);
    *pool = (CUmemGenericAllocationHandle)create("pool", 0);
    return CUDA_SUCCESS;
}

CUresult cuMemMapArrayAsync(CUarrayMapInfo *infos, unsigned count, CUstream stream) {
    CALL("count=%u %s", count, name_of(stream));
    for (CUarrayMapInfo *it = infos; it < infos + count; it++) {
        Object *array = live(it->resource.array), *pool = (Object *)it->memHandle.memHandle;
        int is_mipmap = it->resourceType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, fails;
        if (is_mipmap != !strcmp(array->kind, "mipmap")) violation("%s has the wrong type", array->name);
        if (it->flags || it->reserved[0] || it->reserved[1]) violation("reserved members are not zero");
        const char *verb = it->memOperationType == CU_MEM_OPERATION_TYPE_MAP ? "  map" : "  unmap";
        __typeof__(it->subresource.sparseLevel) box = it->subresource.sparseLevel;
        __typeof__(it->subresource.miptail) tail = it->subresource.miptail;
        if (it->subresourceType == CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL)
            fails = record(verb, "%s tail layer=%u %llu+%llu %s+%llu mask=%u", array->name, tail.layer,
                           tail.offset, tail.size, name_of(pool), it->offset, it->deviceBitMask);
        else
            fails = record(verb, "%s level=%u layer=%u %u,%u,%u %ux%ux%u %s+%llu mask=%u", array->name, box.level,
                           box.layer, box.offsetX, box.offsetY, box.offsetZ, box.extentWidth, box.extentHeight,
                           box.extentDepth, name_of(pool), it->offset, it->deviceBitMask);
        enqueue(stream, array, WRITE);
        enqueue(stream, pool, KEEP);
        if (fails) return CUDA_ERROR_UNKNOWN;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *it) {
    int writes = it->dstMemoryType == CU_MEMORYTYPE_ARRAY;
    CUarray array = writes ? it->dstArray : it->srcArray;
    CALL("%s %s at %zu,%zu,%zu %zux%zux%zu host=%zux%zu", writes ? "to" : "from", name_of(array),
         writes ? it->dstXInBytes : it->srcXInBytes, writes ? it->dstY : it->srcY, writes ? it->dstZ : it->srcZ,
         it->WidthInBytes, it->Height, it->Depth, writes ? it->srcPitch : it->dstPitch,
         writes ? it->srcHeight : it->dstHeight);
    use_on_host(live(array), writes ? WRITE : READ);
    if (!writes) memset(it->dstHost, 1, it->dstPitch * it->dstHeight * it->Depth);
    return CUDA_SUCCESS;
}
