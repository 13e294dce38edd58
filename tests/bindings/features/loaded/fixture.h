/* Functions of libraries that are loaded at first use: one that every system has, and one that none has. */
#pragma once

typedef enum { LINK_OK, LINK_NO_LIBRARY, LINK_NO_SYMBOL } link_status;

typedef struct { link_status code; int detail; } link_report;

#define MATH_VERSION 6020

double cbrt(double value);
static inline double cube_side(double volume) { return cbrt(volume); }
link_status math_of_the_future(void);

link_status absent_start(void);
int absent_count(void);
link_report absent_check(void);
static inline link_status start_inline(void) { return absent_start(); }
