/* The longest side that the functions ending in _sized take. */
#define PREFIX_LONGEST_SIDE 50

/* Slides a window along one line. Each cell of `packed` gets the shapes there as one more digit. */
static inline void prefix_scan(const unsigned char *board, uint16_t (*packed)[2], int cell, int step, int length,
                               int power) {
    /* 0 is an empty cell, 1 the player's stone, and 2 the opponent's or a cell off the board. */
    static const unsigned char digits[4][2] = {{0, 0}, {1, 2}, {2, 1}, {2, 2}};
    uint32_t windows[2] = {PREFIX_WINDOWS - 1, PREFIX_WINDOWS - 1};
    int ahead, side;
    for (ahead = 0; ahead < length + PREFIX_REACH; ahead++) {
        int code = ahead < length ? board[cell + ahead * step] : 3, middle = ahead - PREFIX_REACH;
        for (side = 0; side < 2; side++) {
            windows[side] = windows[side] / 3 + digits[code][side] * (uint32_t)(PREFIX_WINDOWS / 3);
            if (middle >= 0) {
                uint16_t *shapes = &packed[cell + middle * step][side];
                *shapes = (uint16_t)(*shapes + prefix_shapes[windows[side]] * power);
            }
        }
    }
}

/* As prefix_accumulate, on a board of any size. */
static inline int prefix_accumulate_sized(const unsigned char *board, int rows, int cols, int32_t *sums) {
    const int second = PREFIX_SHAPES, third = second * PREFIX_SHAPES, fourth = third * PREFIX_SHAPES;
    uint16_t packed[PREFIX_LONGEST_SIDE * PREFIX_LONGEST_SIDE][2];
    int row, col, cell, side, i;
    for (cell = 0; cell < rows * cols; cell++) packed[cell][0] = packed[cell][1] = 0;
    for (row = 0; row < rows; row++) {
        for (col = 0; col < cols; col++) {
            int down = rows - row, up = row + 1, right = cols - col;
            cell = row * cols + col;
            if (col == 0) prefix_scan(board, packed, cell, 1, right, 1);
            if (row == 0) prefix_scan(board, packed, cell, cols, down, second);
            if (col == 0 || row == 0) prefix_scan(board, packed, cell, cols + 1, down < right ? down : right, third);
            if (col == 0 || down == 1) prefix_scan(board, packed, cell, 1 - cols, up < right ? up : right, fourth);
        }
    }
    for (i = 0; i < PREFIX_WIDTH; i++) sums[i] = 0;
    for (cell = 0; cell < rows * cols; cell++) {
        for (side = 0; side < 2; side++) {
            const int32_t *features = &prefix_features[(2 * prefix_combinations[packed[cell][side]] + side) * PREFIX_LISTED];
            for (i = 0; i < PREFIX_LISTED && features[i] >= 0; i++) prefix_add(sums, 0, features[i]);
        }
    }
    return 0;
}

static inline int prefix_accumulate(const unsigned char *board, int32_t *sums) {
    return prefix_accumulate_sized(board, PREFIX_ROWS, PREFIX_COLS, sums);
}
