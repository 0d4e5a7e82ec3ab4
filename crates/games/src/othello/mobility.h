
/* Whether the mover (plane 0) or the opponent (plane 1) could place a disc on this cell. */
static inline int prefix_marks_move(const unsigned char *board, int plane, int cell) {
    int direction;
    for (direction = 0; direction < 9 && !board[cell]; direction++) {
        int down = direction / 3 - 1, across = direction % 3 - 1, run = 0;
        int row = cell / PREFIX_COLS + down, col = cell % PREFIX_COLS + across;
        for (; row >= 0 && row < PREFIX_ROWS && col >= 0 && col < PREFIX_COLS; row += down, col += across, run++) {
            if (run > 0 && board[row * PREFIX_COLS + col] == 1 + plane) return 1;
            if (board[row * PREFIX_COLS + col] != 2 - plane) break;
        }
    }
    return 0;
}
