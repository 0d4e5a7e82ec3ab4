/* The nodes a second of a plain alpha-beta over Gomoku's exported header, by each way of evaluating a leaf.
 *
 *     plyground export learned --game gomoku --out gomoku.h
 *     gcc -O2 -I. benches/gomoku_header.c -o gomoku_header && ./gomoku_header
 *     plyground analyze --game gomoku --moves "h8 i9 j8 h9 g9 i7" --player alphabeta:depth=6,eval=learned
 */
#include <stdio.h>
#include <time.h>

#include "gomoku.h"

#define CELLS (GOMOKU_ROWS * GOMOKU_COLS)
#define WIN 1000.0f

enum Way { FROM_SCRATCH, SET_AND_SET_BACK, AFTER };

/* The board as each player sees it, and the stones within two cells of each cell. */
static unsigned char boards[2][CELLS], nearby[CELLS];
static gomoku_position position;
static long nodes;

static int inside(int row, int col) { return row >= 0 && row < GOMOKU_ROWS && col >= 0 && col < GOMOKU_COLS; }

/* Adds a stone of `mover`, or with a `sign` of -1 takes it away. */
static void put(int cell, int mover, int sign) {
    int row, col;
    boards[mover - 1][cell] = sign > 0 ? 1 : 0;
    boards[2 - mover][cell] = sign > 0 ? 2 : 0;
    for (row = cell / GOMOKU_COLS - 2; row <= cell / GOMOKU_COLS + 2; row++) {
        for (col = cell % GOMOKU_COLS - 2; col <= cell % GOMOKU_COLS + 2; col++) {
            if (inside(row, col)) nearby[row * GOMOKU_COLS + col] += sign;
        }
    }
}

static int wins(int cell, int mover) {
    static const int lines[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    int line, way;
    for (line = 0; line < 4; line++) {
        int length = 1;
        for (way = -1; way <= 1; way += 2) {
            int row = cell / GOMOKU_COLS, col = cell % GOMOKU_COLS;
            while (inside(row += way * lines[line][0], col += way * lines[line][1]) &&
                   boards[0][row * GOMOKU_COLS + col] == mover) {
                length++;
            }
        }
        if (length >= GOMOKU_CONNECT) return 1;
    }
    return 0;
}

static float search(enum Way way, int mover, int depth, float alpha, float beta) {
    int cell;
    if (depth == 0) return way == FROM_SCRATCH ? gomoku_evaluate(boards[mover - 1]) : gomoku_current(&position, mover);
    for (cell = 0; cell < CELLS && alpha < beta; cell++) {
        float value;
        if (boards[0][cell] || !nearby[cell]) continue;
        nodes++;
        if (wins(cell, mover)) {
            value = WIN;
        } else if (way == AFTER && depth == 1) {
            value = -gomoku_after(&position, mover, cell);
        } else {
            put(cell, mover, 1);
            if (way != FROM_SCRATCH) gomoku_set(&position, cell, mover);
            value = -search(way, 3 - mover, depth - 1, -beta, -alpha);
            if (way != FROM_SCRATCH) gomoku_set(&position, cell, 0);
            put(cell, mover, -1);
        }
        if (value > alpha) alpha = value;
    }
    return alpha;
}

int main(void) {
    static const char *const names[] = {"evaluate", "set and current", "after"};
    static const char *const opening[] = {"h8", "i9", "j8", "h9", "g9", "i7"};
    int ply, way;
    for (ply = 0; ply < 6; ply++) put((opening[ply][1] - '1') * GOMOKU_COLS + opening[ply][0] - 'a', 1 + ply % 2, 1);
    gomoku_start(&position, boards[0]);
    for (way = FROM_SCRATCH; way <= AFTER; way++) {
        const clock_t began = clock();
        const float value = (nodes = 0, search((enum Way)way, 1, 4, -WIN, WIN));
        const double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
        printf("%-16s value %.4f, %ld nodes, %.0f a second\n", names[way], value, nodes, nodes / seconds);
    }
    return 0;
}
