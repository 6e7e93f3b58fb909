/* Games a second between two plain money players, by the rules of the C yardstick, which must be on the include path. */
#define main learners_main
#include "realm.c"
#undef main

int main(int argc, char **argv) {
    long games = atol(argv[1]);
    double start = seconds(), lead = 0;
    is_script[0] = is_script[1] = 1;
    for (long game = 0; game < games; game++) lead += one_game();
    printf("%.0f %f\n", games / (seconds() - start), lead / games);
}
