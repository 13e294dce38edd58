using Step = int(int);

inline int negate(int x) { return -x; }
inline int twice(Step &step, int x) { return step(step(x)); }
inline Step &opposite() { return negate; }
inline int first(int (&read)(const int *)) { int numbers[] = {8, 9}; return read(numbers); }
struct Stage { Step &step; int run(int x) const { return step(x); } };
inline Stage stage(Step &step) { return {step}; }
