/* A stand-in for libcuda with two GPUs: devices, streams, memory and kernels. */
#include "driver.h"

#include <stdio.h>

_Thread_local int current_depth;
static Object *contexts[2];
static int retains[2];

CUresult cuGetErrorString(CUresult status, const char **text) {
    *text = "the stand-in was told to fail";
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) { CALL_ANYWHERE("%u", flags); return CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { CALL_ANYWHERE(""); *count = 2; return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int at) { CALL_ANYWHERE("%d", at); *device = at; return CUDA_SUCCESS; }

CUresult cuDeviceGetName(char *name, int len, CUdevice device) {
    CALL_ANYWHERE("%d", device);
    snprintf(name, len, "Stand-in %d", device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    CALL_ANYWHERE("%d", device);
    *bytes = 1 << 30;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    CALL_ANYWHERE("%d %d", attribute, device);
    *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0;
    return CUDA_SUCCESS;
}

void stand_in_reset_driver(void) { retains[0] = retains[1] = 0; }
int stand_in_current_depth(void) { return current_depth; }

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    CALL_ANYWHERE("%d", device);
    if (!retains[device]++) contexts[device] = create("context", 0);
    *context = (CUcontext)contexts[device];
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    LOCKED;
    if (--retains[device] <= 0) destroy(contexts[device]);
    return record(__func__, "%d", device) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    CALL_ANYWHERE("%s", name_of(context));
    current_depth++;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) { current_depth--; CALL_ANYWHERE(""); return CUDA_SUCCESS; }
CUresult cuCtxSynchronize(void) { CALL(""); return CUDA_SUCCESS; }

CUresult cuMemGetInfo(size_t *available, size_t *total) {
    CALL("");
    *available = 1 << 29, *total = 1 << 30;
    return CUDA_SUCCESS;
}

static CUresult query(Object *object) {
    if (is_slow && !has_happened(&object->clock)) return CUDA_ERROR_NOT_READY;
    host_waits_for(&object->clock);
    return CUDA_SUCCESS;
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    CALL("flags=%u priority=%d", flags, priority);
    *stream = (CUstream)create("stream", 0);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    CALL("%s", name_of(stream));
    if (stream) host_waits_for(&live(stream)->clock);
    return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) { CALL("%s", name_of(stream)); return query(live(stream)); }
CUresult cuStreamDestroy(CUstream stream) { DESTROY(stream); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    CALL("%s %s", name_of(stream), name_of(event));
    Object *capture = live(event)->capture;
    if (capture && capture->is_capturing) live(stream)->capture = capture;
    else join(&live(stream)->clock, &live(event)->clock);
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    CALL("flags=%u", flags);
    *event = (CUevent)create("event", 0);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    CALL("%s %s", name_of(event), name_of(stream));
    live(event)->clock = live(stream)->clock;
    live(event)->capture = live(stream)->capture;
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
    CALL("%s", name_of(event));
    host_waits_for(&live(event)->clock);
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    CALL("%s %s", name_of(start), name_of(end));
    *milliseconds = 250 * (live(end)->number - live(start)->number);
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) { CALL("%s", name_of(event)); return query(live(event)); }
CUresult cuEventDestroy(CUevent event) { DESTROY(event); }

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
    CALL("%zu", size);
    if (size > 1 << 30) return CUDA_ERROR_OUT_OF_MEMORY;
    *address = (CUdeviceptr)create("memory", size)->bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **address, size_t size, unsigned flags) {
    CALL("%zu flags=%u", size, flags);
    *address = create("pinned", size)->bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) { DESTROY(MEMORY(address, 0)); }
CUresult cuMemFreeHost(void *address) { DESTROY(MEMORY(address, 0)); }

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t size) {
    CALL("%s %u %zu", AT(to), value, size);
    use_on_host(MEMORY(to, size), WRITE);
    memset((void *)to, value, size);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) {
    CALL("%s %zu", AT(to), size);
    use_on_host(MEMORY(to, size), WRITE);
    memcpy((void *)to, from, size);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) {
    CALL("%s %zu", AT(from), size);
    use_on_host(MEMORY(from, size), READ);
    memcpy(to, (void *)from, size);
    return CUDA_SUCCESS;
}

#define COPY                                                          \
    CALL("%s <- %s %zu %s", AT(to), AT(from), size, name_of(stream)); \
    enqueue(stream, MEMORY(from, size), READ);                        \
    if (enqueue(stream, MEMORY(to, size), WRITE)) memcpy((void *)to, (const void *)from, size); \
    return CUDA_SUCCESS

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) { COPY; }
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream) { COPY; }
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream) { COPY; }

#define FILL                                                                               \
    CALL("%s %#x %zu %s", AT(to), value, count, name_of(stream));                          \
    if (enqueue(stream, MEMORY(to, count * sizeof value), WRITE))                          \
        for (size_t at = 0; at < count; at++) ((__typeof__(value) *)to)[at] = value;       \
    return CUDA_SUCCESS

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) { FILL; }
CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) { FILL; }
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) { FILL; }

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    CALL("%s", memcmp(image, "\177ELF", 4) ? "text" : "cubin");
    *module = (CUmodule)create("module", 0);
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) { DESTROY(module); }

/* Every module has one kernel, saxpy(float a, const float *x, float *y, int n), and stands for it. */
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    CALL("%s %s", name_of(module), name);
    *function = (CUfunction)module;
    return strcmp(name, "saxpy") ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t at, size_t *offset, size_t *size) {
    CALL("%s %zu", name_of(function), at);
    if (at > 3) return CUDA_ERROR_INVALID_VALUE;
    *offset = at * 8, *size = at == 1 || at == 2 ? 8 : 4;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                        unsigned bz, unsigned shared, CUstream stream, void **arguments, void **extra) {
    float a = *(float *)arguments[0], *x = *(float **)arguments[1], *y = *(float **)arguments[2];
    int n = *(int *)arguments[3];
    CALL("%s <%u %u %u> <%u %u %u> shared=%u %s (%g, %s, %s, %d)", name_of(function), gx, gy, gz, bx, by, bz,
         shared, name_of(stream), a, AT(x), AT(y), n);
    enqueue(stream, live(function), KEEP);
    enqueue(stream, MEMORY(x, n * sizeof *x), READ);
    enqueue(stream, MEMORY(y, n * sizeof *y), WRITE);
    return CUDA_SUCCESS;
}
