/* Functions of libraries that are loaded at first use: one that every system has, and one that none has. */
#pragma once

typedef enum { LINK_OK, LINK_NO_LIBRARY, LINK_NO_SYMBOL } link_status;

double cbrt(double value);
link_status math_of_the_future(void);

link_status absent_start(void);
int absent_count(void);
