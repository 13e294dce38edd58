/* A stand-in for libnccl. It records calls, and tells the stand-in driver what each operation uses. */
#include <nccl.h>
#include <sched.h>
#include <stdlib.h>

#include "recorder.h"

typedef struct {
    ncclConfig_t config;
    int rank, size;
    /* One that is not blocking is in progress for this many more polls, and only then does its work. */
    int polls_left;
    ncclResult_t error;
    ncclComm_t *slot, child;
    struct { cudaStream_t stream; Object *object; Mode mode; } work[MAX_PARTS];
    int work_count;
} Comm;

static _Thread_local int group_depth, member_count;
static _Thread_local ncclComm_t members[MAX_PARTS];

#define CALL(...) \
    LOCKED;       \
    if (record(__func__, __VA_ARGS__)) return ncclInternalError

static Comm *state_of(ncclComm_t comm) { return live(comm)->state; }
static const char *text(const char *it) { return it ? it : "null"; }

static ncclComm_t make(int rank, int size, const ncclConfig_t *config) {
    Object *object = create("comm", 0);
    Comm *comm = object->state = calloc(1, sizeof *comm);
    *comm = (Comm){.config = *config, .rank = rank, .size = size};
    return (ncclComm_t)object;
}

static void finish(Comm *comm) {
    for (int at = 0; at < comm->work_count; at++)
        enqueue(comm->work[at].stream, comm->work[at].object, comm->work[at].mode);
    if (comm->slot) *comm->slot = comm->child;
    comm->work_count = 0, comm->slot = NULL, comm->child = NULL;
}

static ncclResult_t start(ncclComm_t handle) {
    Comm *comm = state_of(handle);
    if (comm->config.blocking) return finish(comm), ncclSuccess;
    comm->polls_left = 2;
    return ncclInProgress;
}

static void require_ready(ncclComm_t comm) {
    if (state_of(comm)->polls_left) violation("%s is used while it is in progress", name_of(comm));
}

const char *ncclGetErrorString(ncclResult_t status) { return "the stand-in was told to fail"; }

ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
    CALL("");
    for (int at = 0; at < NCCL_UNIQUE_ID_BYTES; at++) id->internal[at] = 2 * at + 1;
    return ncclSuccess;
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t *comm, int size, ncclUniqueId id, int rank, ncclConfig_t *it) {
    LOCKED;
    if (it->size != sizeof *it || it->magic != 0xcafebeef) violation("the config is not initialised");
    if (it->minCTAs > it->maxCTAs) violation("NCCL refuses a minimum above the maximum, set or not");
    /* The real one can leave a handle behind when it fails. */
    *comm = make(rank, size, it);
    int fails = record(__func__, "%d/%d id=%d net=%s name=%s", rank, size,
                       (unsigned char)id.internal[NCCL_UNIQUE_ID_BYTES - 1], text(it->netName), text(it->commName));
    return fails ? ncclInternalError : start(*comm);
}

ncclResult_t ncclCommInitAll(ncclComm_t *comms, int size, const int *devices) {
    CALL("%d first=%d", size, devices[0]);
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    for (int rank = 0; rank < size; rank++) comms[rank] = make(rank, size, &config);
    return ncclSuccess;
}

ncclResult_t ncclCommSplit(ncclComm_t handle, int color, int key, ncclComm_t *slot, ncclConfig_t *config) {
    CALL("%s color=%d key=%d %s", name_of(handle), color, key, config ? "own config" : "inherits");
    require_ready(handle);
    Comm *comm = state_of(handle);
    comm->slot = slot;
    comm->child = color == NCCL_SPLIT_NOCOLOR ? NULL : make(1, 3, config ? config : &comm->config);
    return start(handle);
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t handle, ncclResult_t *status) {
    CALL("%s", name_of(handle));
    Comm *comm = state_of(handle);
    if (comm->polls_left && !is_slow && !--comm->polls_left) finish(comm);
    *status = comm->error ? comm->error : comm->polls_left ? ncclInProgress : ncclSuccess;
    return ncclSuccess;
}

void stand_in_lose_peer(ncclComm_t comm) { LOCKED; state_of(comm)->error = ncclRemoteError; }

ncclResult_t ncclCommCount(const ncclComm_t comm, int *size) {
    CALL("%s", name_of(comm));
    return *size = state_of(comm)->size, ncclSuccess;
}

ncclResult_t ncclCommUserRank(const ncclComm_t comm, int *rank) {
    CALL("%s", name_of(comm));
    return *rank = state_of(comm)->rank, ncclSuccess;
}

/* Both read the name, as the real ones do for their log. */
ncclResult_t ncclCommDestroy(ncclComm_t comm) {
    LOCKED;
    int fails = record(__func__, "%s name=%s", name_of(comm), text(state_of(comm)->config.commName));
    destroy(comm);
    return fails ? ncclInternalError : ncclSuccess;
}

/* The real one waits for the graphs that have captured the communicator. */
static _Atomic int are_aborts_held;
void stand_in_hold_aborts(int are_held) { are_aborts_held = are_held; }

ncclResult_t ncclCommAbort(ncclComm_t handle) {
    while (are_aborts_held) sched_yield();
    LOCKED;
    Comm *comm = state_of(handle);
    int fails = record(__func__, "%s name=%s", name_of(handle), text(comm->config.commName));
    if (comm->child) destroy(comm->child);
    /* Work that was under way may still reach its stream. */
    comm->slot = NULL;
    finish(comm);
    live(handle)->is_live = 0;
    return fails ? ncclInternalError : ncclSuccess;
}

ncclResult_t ncclGroupStart(void) { CALL(""); group_depth++; return ncclSuccess; }
int stand_in_group_depth(void) { return group_depth; }

ncclResult_t ncclGroupEnd(void) {
    LOCKED;
    ncclResult_t status = ncclSuccess;
    for (group_depth--; member_count; member_count--)
        if (start(members[member_count - 1]) == ncclInProgress) status = ncclInProgress;
    return record(__func__, "") ? ncclInternalError : status;
}

static void uses(ncclComm_t handle, cudaStream_t stream, Object *object, Mode mode) {
    Comm *comm = state_of(handle);
    comm->work[comm->work_count++] = (__typeof__(*comm->work)){stream, object, mode};
}

/* `sends` and `receives` are how many times `count` elements the two buffers have on this rank. */
static ncclResult_t operate(const char *function, const void *send, int sends, void *recv, int receives,
                            size_t count, ncclDataType_t type, int op, int rank, ncclComm_t comm,
                            cudaStream_t stream) {
    static const int sizes[] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1};
    LOCKED;
    if (record(function, "%s -> %s count=%zu type=%d op=%d rank=%d %s %s", place_of(send), place_of(recv), count,
               type, op, rank, name_of(comm), name_of(stream)))
        return ncclInternalError;
    require_ready(comm);
    if ((sends && !send) || (receives && !recv)) violation("%s lacks a buffer", function);
    uses(comm, stream, live(comm), KEEP);
    if (sends) uses(comm, stream, memory_at(send, sends * count * sizes[type]), READ);
    if (receives) uses(comm, stream, memory_at(recv, receives * count * sizes[type]), WRITE);
    if (!group_depth) return start(comm);
    members[member_count++] = comm;
    return ncclSuccess;
}

#define BOTH const void *send, void *recv, size_t count, ncclDataType_t type
#define WHERE ncclComm_t comm, cudaStream_t stream
#define SIZE state_of(comm)->size
#define IS_ROOT (state_of(comm)->rank == root)
#define OPERATE(sends, receives, op, rank) \
    return operate(__func__, send, sends, recv, receives, count, type, op, rank, comm, stream)

ncclResult_t ncclAllReduce(BOTH, ncclRedOp_t op, WHERE) { OPERATE(1, 1, op, -1); }
ncclResult_t ncclReduce(BOTH, ncclRedOp_t op, int root, WHERE) { OPERATE(1, IS_ROOT, op, root); }
ncclResult_t ncclBroadcast(BOTH, int root, WHERE) { OPERATE(IS_ROOT, 1, -1, root); }
ncclResult_t ncclAllGather(BOTH, WHERE) { OPERATE(1, SIZE, -1, -1); }
ncclResult_t ncclReduceScatter(BOTH, ncclRedOp_t op, WHERE) { OPERATE(SIZE, 1, op, -1); }
#if NCCL_VERSION_CODE >= 22800
ncclResult_t ncclAlltoAll(BOTH, WHERE) { OPERATE(SIZE, SIZE, -1, -1); }
ncclResult_t ncclGather(BOTH, int root, WHERE) { OPERATE(1, IS_ROOT * SIZE, -1, root); }
ncclResult_t ncclScatter(BOTH, int root, WHERE) { OPERATE(IS_ROOT * SIZE, 1, -1, root); }
#endif

ncclResult_t ncclSend(const void *send, size_t count, ncclDataType_t type, int peer, WHERE) {
    void *recv = NULL;
    OPERATE(1, 0, -1, peer);
}

ncclResult_t ncclRecv(void *recv, size_t count, ncclDataType_t type, int peer, WHERE) {
    const void *send = NULL;
    OPERATE(0, 1, -1, peer);
}
