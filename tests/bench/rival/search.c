/* An exact search of the kind that a keen entrant writes: a position is its count of legal moves in
 * each residue, a move is a few vector instructions, and every result is remembered by its hash. */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

enum { LANES = 32, TABLE_BITS = 26, LOST = 0, UNKNOWN = -1, LARGEST = 30000 };
typedef uint16_t State __attribute__((vector_size(2 * LANES)));

static uint64_t *table, stored, steps;
static double deadline;
static int modulus;
static State turned[LANES], carried[LANES];

static double now(void) { return (double)clock() / CLOCKS_PER_SEC; }

static void use_modulus(int wanted) {
    if (!table) table = calloc(1 << TABLE_BITS, sizeof *table);
    if (modulus == wanted) return;
    modulus = wanted;
    for (int turn = 0; turn < modulus; turn++)
        for (int lane = 0; lane < LANES; lane++) {
            turned[turn][lane] = lane < modulus ? (lane - turn + modulus) % modulus : 0;
            carried[turn][lane] = lane < turn;
        }
}

static State after(State counts, int move, int largest) {
    for (; move <= largest; move *= 2) {
        int turn = move % modulus;
        State sums = __builtin_shuffle(counts, turned[turn]) + carried[turn] + (uint16_t)(move / modulus);
        State is_less = (State)(sums < counts);
        counts = (sums & is_less) | (counts & ~is_less);
    }
    return counts;
}

/* Gives the position's slot. Its top 48 bits are the key, and the rest hold the winning move. */
static uint64_t *slot_of(State counts, uint64_t *key) {
    union { State counts; uint64_t words[LANES / 4]; } view = {counts};
    uint64_t hash = modulus;
    for (int word = 0; 4 * word < modulus; word++) {
        __uint128_t product = (__uint128_t)(hash ^ view.words[word]) * 0x9e3779b97f4a7c15;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    *key = (hash | 1 << 16) & ~0xffffULL;
    uint64_t at = hash * 0xd1b54a32d192ed03 >> (64 - TABLE_BITS);
    while (table[at] && (table[at] & ~0xffffULL) != *key) at = (at + 1) % (1 << TABLE_BITS);
    return &table[at];
}

static int remember(State counts, int move) {
    uint64_t key, *slot = slot_of(counts, &key);
    if (stored++ < (3 << TABLE_BITS) / 4) *slot = key | move;
    return move;
}

/* Gives a winning move, LOST or UNKNOWN. 2 and 3 must be legal, and are never tried. */
static int search(State counts) {
    uint64_t key, found = *slot_of(counts, &key);
    if (found) return found & 0xffff;
    if (++steps % 1024 == 0 && now() > deadline) deadline = 0;
    if (deadline == 0) return UNKNOWN;
    int largest = 3;
    for (int lane = 1; lane < modulus; lane++) {
        int top = (counts[lane] - 1) * modulus + lane;
        largest = top > largest ? top : largest;
    }
    uint64_t refuted[largest / 64 + 1];
    for (int word = 0; word <= largest / 64; word++) refuted[word] = 0;
    for (int move = 4, lane = 4 % modulus, lap = 4 / modulus; move <= largest; move++) {
        if (lap < counts[lane] && !(refuted[move / 64] >> move % 64 & 1)) {
            int reply = search(after(counts, move, largest));
            if (reply == UNKNOWN) return UNKNOWN;
            if (reply == LOST) return remember(counts, move);
            refuted[reply / 64] |= 1ULL << reply % 64;
        }
        if (++lane == modulus) lane = 0, lap++;
    }
    return remember(counts, LOST);
}

/* The smallest number comes first, and is at most 32. No legal move may exceed LARGEST. */
static State state_of(const uint16_t *numbers, int count) {
    use_modulus(numbers[0]);
    State counts = {0};
    for (int lane = 1; lane < modulus; lane++) counts[lane] = LARGEST;
    for (int index = 1; index < count; index++) counts = after(counts, numbers[index], LARGEST);
    return counts;
}

/* With no seconds, it only looks the position up. */
int solve(const uint16_t *numbers, int count, double seconds) {
    deadline = seconds > 0 ? now() + seconds : 0;
    return search(state_of(numbers, count));
}

/* A book is lost positions, each as its generators and then a 0. */
void learn(const uint16_t *book, long length) {
    for (long start = 0, end = 0; end < length; end++)
        if (book[end] == 0) {
            remember(state_of(book + start, end - start), LOST);
            start = end + 1;
        }
}
