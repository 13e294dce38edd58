/* Prints what cuRAND's host generator gives to C. */
#include <curand.h>
#include <stdio.h>

int main(void) {
    curandGenerator_t generator;
    unsigned numbers[64];
    if (curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10) ||
        curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcdefULL) ||
        curandGenerate(generator, numbers, 64))
        return 1;
    for (int at = 0; at < 64; at++) printf("%u\n", numbers[at]);
    return curandDestroyGenerator(generator);
}
