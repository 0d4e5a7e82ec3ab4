
/* The cell so many rows down and columns across from another, or -1 off the board. */
static inline int prefix_neighbour(int cell, int down, int across) {
    const int row = cell / PREFIX_COLS + down, col = cell % PREFIX_COLS + across;
    return row >= 0 && row < PREFIX_ROWS && col >= 0 && col < PREFIX_COLS ? row * PREFIX_COLS + col : -1;
}

/* Makes a legal move, with its flips. The action after the last cell is a pass. */
static inline void prefix_play(prefix_position *position, int mover, int action) {
    int direction;
    if (action == PREFIX_ROWS * PREFIX_COLS) return;
    for (direction = 0; direction < 9; direction++) {
        const int down = direction / 3 - 1, across = direction % 3 - 1;
        int end = prefix_neighbour(action, down, across);
        while (end >= 0 && position->board[end] == 3 - mover) end = prefix_neighbour(end, down, across);
        if (end < 0 || position->board[end] != mover) continue;
        while ((end -= down * PREFIX_COLS + across) != action) prefix_set(position, end, mover);
    }
    prefix_set(position, action, mover);
}
