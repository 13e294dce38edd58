/* The stand-in's graphs. A launch uses what the nodes use, but does not compute. */
#include <stdio.h>
#include <stdlib.h>

#include "driver.h"

typedef struct {
    size_t node_count, edge_count;
    CUgraphNode from[16], to[16];
    CUgraphEdgeData data[16];
} Shape;

static Shape *shape_of(const void *graph) {
    Object *object = live(graph);
    return object->state ? object->state : (object->state = calloc(1, sizeof(Shape)));
}

static void add_edge(CUgraph graph, CUgraphNode from, CUgraphNode to, CUgraphEdgeData data) {
    Shape *shape = shape_of(graph);
    size_t at = shape->edge_count++;
    shape->from[at] = from, shape->to[at] = to, shape->data[at] = data;
}

/* A node's handle is its number, from 1. */
static CUresult add_node(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count) {
    *node = (CUgraphNode)++shape_of(graph)->node_count;
    for (size_t at = 0; at < count; at++) add_edge(graph, after[at], *node, (CUgraphEdgeData){0});
    return CUDA_SUCCESS;
}

#define NODE CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    CALL("flags=%u", flags);
    *graph = (CUgraph)create("graph", 0);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) { DESTROY(graph); }
CUresult cuGraphExecDestroy(CUgraphExec exec) { DESTROY(exec); }
CUresult cuGraphAddEmptyNode(NODE) { CALL("after=%zu", count); return add_node(node, graph, after, count); }

CUresult cuGraphAddKernelNode(NODE, const CUDA_KERNEL_NODE_PARAMS *it) {
    float a = *(float *)it->kernelParams[0], *x = *(float **)it->kernelParams[1];
    float *y = *(float **)it->kernelParams[2];
    int n = *(int *)it->kernelParams[3];
    CALL("after=%zu %s <%u %u %u> <%u %u %u> shared=%u (%g, %s, %s, %d)", count, name_of(it->func), it->gridDimX,
         it->gridDimY, it->gridDimZ, it->blockDimX, it->blockDimY, it->blockDimZ, it->sharedMemBytes, a, AT(x),
         AT(y), n);
    add_part(live(graph), live(it->func), KEEP);
    add_part(live(graph), MEMORY(x, n * sizeof *x), READ);
    add_part(live(graph), MEMORY(y, n * sizeof *y), WRITE);
    return add_node(node, graph, after, count);
}

CUresult cuGraphAddMemcpyNode(NODE, const CUDA_MEMCPY3D *it, CUcontext context) {
    CALL("after=%zu %s <- %s %zux%zux%zu types=%d,%d %s", count, AT(it->dstDevice), AT(it->srcDevice),
         it->WidthInBytes, it->Height, it->Depth, it->dstMemoryType, it->srcMemoryType, name_of(context));
    add_part(live(graph), MEMORY(it->srcDevice, it->WidthInBytes), READ);
    add_part(live(graph), MEMORY(it->dstDevice, it->WidthInBytes), WRITE);
    return add_node(node, graph, after, count);
}

CUresult cuGraphAddMemsetNode(NODE, const CUDA_MEMSET_NODE_PARAMS *it, CUcontext context) {
    CALL("after=%zu %s %#x unit=%u %zux%zu %s", count, AT(it->dst), it->value, it->elementSize, it->width,
         it->height, name_of(context));
    add_part(live(graph), MEMORY(it->dst, it->width * it->elementSize), WRITE);
    return add_node(node, graph, after, count);
}

CUresult cuGraphAddBatchMemOpNode(NODE, const CUDA_BATCH_MEM_OP_NODE_PARAMS *it) {
    CALL("after=%zu %s count=%u flags=%u", count, name_of(it->ctx), it->count, it->flags);
    for (CUstreamBatchMemOpParams *op = it->paramArray; op < it->paramArray + it->count; op++) {
        int fails, kind = op->operation;
        int is_wide = kind == CU_STREAM_MEM_OP_WAIT_VALUE_64 || kind == CU_STREAM_MEM_OP_WRITE_VALUE_64;
        if (kind == CU_STREAM_MEM_OP_WAIT_VALUE_32 || kind == CU_STREAM_MEM_OP_WAIT_VALUE_64) {
            fails = record("  wait", "%d %s %#lx flags=%u", is_wide ? 64 : 32, AT(op->waitValue.address),
                           is_wide ? op->waitValue.value64 : op->waitValue.value, op->waitValue.flags);
            add_part(live(graph), MEMORY(op->waitValue.address, is_wide ? 8 : 4), KEEP);
        } else if (kind == CU_STREAM_MEM_OP_WRITE_VALUE_32 || kind == CU_STREAM_MEM_OP_WRITE_VALUE_64) {
            fails = record("  write", "%d %s %#lx", is_wide ? 64 : 32, AT(op->writeValue.address),
                           is_wide ? op->writeValue.value64 : op->writeValue.value);
            add_part(live(graph), MEMORY(op->writeValue.address, is_wide ? 8 : 4), WRITE);
        } else {
            fails = record(kind == CU_STREAM_MEM_OP_BARRIER ? "  barrier" : "  other", "%d", kind);
        }
        if (fails) return CUDA_ERROR_UNKNOWN;
    }
    return add_node(node, graph, after, count);
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *data, size_t count) {
    const unsigned char *bytes = (const unsigned char *)data;
    CALL("%zu: %zu -> %zu [%d %d %d %d %d %d %d %d]", count, (size_t)*from, (size_t)*to, bytes[0], bytes[1],
         bytes[2], bytes[3], bytes[4], bytes[5], bytes[6], bytes[7]);
    add_edge(graph, *from, *to, *data);
    return CUDA_SUCCESS;
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
    CALL("%s", name_of(graph));
    for (size_t at = 0; nodes && at < *count; at++) nodes[at] = (CUgraphNode)(at + 1);
    *count = shape_of(graph)->node_count;
    return CUDA_SUCCESS;
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *data,
                            size_t *count) {
    CALL("%s", name_of(graph));
    Shape *shape = shape_of(graph);
    for (size_t at = 0; from && at < *count; at++)
        from[at] = shape->from[at], to[at] = shape->to[at], data[at] = shape->data[at];
    *count = shape->edge_count;
    return CUDA_SUCCESS;
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags) {
    CALL("%s flags=%u", name_of(graph), flags);
    FILE *file = fopen(path, "w");
    fprintf(file, "digraph %s {}", name_of(graph));
    fclose(file);
    return CUDA_SUCCESS;
}

static CUresult take_parts(Object *exec, CUgraph graph) {
    memcpy(exec->parts, live(graph)->parts, sizeof exec->parts);
    exec->part_count = live(graph)->part_count;
    *shape_of(exec) = *shape_of(graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
    CALL("%s flags=%llu", name_of(graph), flags);
    *exec = (CUgraphExec)create("exec", 0);
    return take_parts(live(*exec), graph);
}

CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *info) {
    CALL("%s %s", name_of(exec), name_of(graph));
    if (shape_of(exec)->node_count == shape_of(graph)->node_count) return take_parts(live(exec), graph);
    info->result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
    return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
}

CUresult cuGraphLaunch(CUgraphExec handle, CUstream stream) {
    CALL("%s %s", name_of(handle), name_of(stream));
    Object *exec = live(handle);
    for (int at = 0; at < exec->part_count; at++) enqueue(stream, exec->parts[at].object, exec->parts[at].mode);
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    CALL("%s mode=%d", name_of(stream), mode);
    (live(stream)->capture = create("graph", 0))->is_capturing = 1;
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    LOCKED;
    Object *capture = live(stream)->capture;
    capture->is_capturing = 0;
    if (record(__func__, "%s", name_of(stream))) return destroy(capture), CUDA_ERROR_UNKNOWN;
    *graph = (CUgraph)capture;
    return CUDA_SUCCESS;
}
