/* How each function of the stand-in driver starts. The real header checks every signature. */
#include <cuda.h>
#include <string.h>

#include "recorder.h"

extern _Thread_local int current_depth;

#define CALL_ANYWHERE(...) \
    LOCKED;                \
    if (record(__func__, __VA_ARGS__)) return CUDA_ERROR_UNKNOWN

#define CALL(...)              \
    CALL_ANYWHERE(__VA_ARGS__); \
    if (!current_depth) violation("%s has no current context", __func__)

/* It destroys even when it fails, so that what is left over is the caller's doing. */
#define DESTROY(handle)                                     \
    LOCKED;                                                 \
    int fails = record(__func__, "%s", name_of(handle));    \
    destroy(handle);                                        \
    return fails ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS

#define AT(address) place_of((const void *)(address))
#define MEMORY(address, size) memory_at((const void *)(address), size)
