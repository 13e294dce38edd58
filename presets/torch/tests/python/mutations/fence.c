/* Preloaded, it ends each tensor's memory at a page that cannot be touched, and never uses an address twice. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

enum { PAGE = 4096, PAGES = 1 << 22, TENSOR_ALIGNMENT = 64, LARGEST_FENCED = 1 << 22, LARGEST = 1 << 28 };
static const int MAPPING = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

static char *arena;
static _Atomic size_t next_page = 1;
static unsigned short pages_from[PAGES];

void raise_fence(void) { arena = mmap(NULL, (size_t)PAGES * PAGE, PROT_NONE, MAPPING, -1, 0); }

int posix_memalign(void **block, size_t alignment, size_t size) {
    if (arena && size > LARGEST) return ENOMEM;
    if (arena && alignment == TENSOR_ALIGNMENT && size > 0 && size < LARGEST_FENCED) {
        size_t pages = (size + PAGE - 1) / PAGE, rounded = (size + alignment - 1) / alignment * alignment;
        size_t first = (next_page += pages + 1) - pages - 1;
        if (first + pages < PAGES && mprotect(arena + first * PAGE, pages * PAGE, PROT_READ | PROT_WRITE) == 0) {
            pages_from[first] = pages;
            *block = memset(arena + (first + pages) * PAGE - rounded, 0xA5, rounded);
            return 0;
        }
    }
    return (*block = __libc_memalign(alignment, size)) ? 0 : ENOMEM;
}

void free(void *block) {
    size_t first = ((size_t)block - (size_t)arena) / PAGE;
    if (arena && first < PAGES) mmap(arena + first * PAGE, pages_from[first] * PAGE, PROT_NONE, MAPPING | MAP_FIXED, -1, 0);
    else __libc_free(block);
}
