
struct prefix_position {
    unsigned char board[PREFIX_ROWS * PREFIX_COLS];
    int marked;
    /* Each look-up's feature, with player 1 to move and with player 2. */
    int32_t features[2][PREFIX_LOOKUPS];
};

/* The digit of a code when player 2 is to move, who sees 1 and 2 swapped. */
static inline int32_t prefix_swapped_digit(int code) {
    return prefix_digits[PREFIX_RADIX > 2 && (code == 1 || code == 2) ? 3 - code : code];
}

/* Adds to the digit of a cell in each look-up that reads it. */
static inline void prefix_change_digit(prefix_position *position, int cell, int32_t first, int32_t second) {
    int32_t i;
    for (i = prefix_readers_ends[cell]; i < prefix_readers_ends[cell + 1]; i += 2) {
        position->features[0][prefix_readers[i]] += first * prefix_readers[i + 1];
        position->features[1][prefix_readers[i]] += second * prefix_readers[i + 1];
    }
}

static inline void prefix_start(prefix_position *position, const unsigned char *board) {
    int i;
    position->marked = 0;
    for (i = 0; i < PREFIX_LOOKUPS; i++) position->features[0][i] = position->features[1][i] = prefix_starts[i];
    for (i = 0; i < PREFIX_ROWS * PREFIX_COLS; i++) {
        position->board[i] = board[i];
        position->marked += board[i] != 0;
        prefix_change_digit(position, i, prefix_digits[board[i]], prefix_swapped_digit(board[i]));
    }
}

static inline void prefix_set(prefix_position *position, int cell, int code) {
    const int old = position->board[cell];
    position->board[cell] = (unsigned char)code;
    position->marked += (code != 0) - (old != 0);
    prefix_change_digit(position, cell, prefix_digits[code] - prefix_digits[old],
                        prefix_swapped_digit(code) - prefix_swapped_digit(old));
}

static inline float prefix_current(const prefix_position *position, int mover) {
    const int stage = prefix_stages[position->marked];
    int32_t sums[PREFIX_WIDTH] = {0};
    int i;
    for (i = 0; i < PREFIX_LOOKUPS; i++) {
        prefix_add(sums + i * PREFIX_GROUPS / PREFIX_LOOKUPS * PREFIX_UNITS, stage, position->features[mover - 1][i]);
    }
#ifdef PREFIX_COUNTS
    prefix_add_counts(position->board, mover, sums);
#endif
    return prefix_value(sums, stage);
}
