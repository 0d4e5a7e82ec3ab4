/* The longest side that the functions ending in _sized take. */
#define PREFIX_LONGEST_SIDE 50

/* A plane has a bit for each cell, row after row. A spare bit after each row keeps a line from wrapping round. */
#define PREFIX_WORDS(rows, cols) (((rows) * ((cols) + 1) + 63) / 64)
/* Two words of zeros lie on each side of a register, for shifts to read. */
#define PREFIX_ROOM(rows, cols) (PREFIX_REGISTERS * (PREFIX_WORDS(rows, cols) + 2) + 2)

static inline int prefix_size(const uint64_t *plane, int words) {
    int size = 0, i;
    for (i = 0; i < words; i++) {
        uint64_t bits = plane[i] - (plane[i] >> 1 & 0x5555555555555555u);
        bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
        size += (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
    }
    return size;
}

/* Clears the registers, and fills the first three: the mover's stones, the opponent's, and the empty cells. */
static inline void prefix_load(uint64_t *room, const unsigned char *board, int rows, int cols, int mover) {
    const int stride = PREFIX_WORDS(rows, cols) + 2;
    int row, col, i;
    for (i = 0; i < PREFIX_ROOM(rows, cols); i++) room[i] = 0;
    for (row = 0; row < rows; row++) {
        for (col = 0; col < cols; col++) {
            const int code = board[row * cols + col], bit = row * (cols + 1) + col;
            room[2 + (code == 0 ? 2 : code != mover) * stride + bit / 64] |= (uint64_t)1 << bit % 64;
        }
    }
}

/* Takes one step. If that is an output, it returns the plane. */
static inline const uint64_t *prefix_take(uint64_t *room, const int16_t *step, int words, int cols) {
    uint64_t *out = room + 2 + step[1] * (words + 2), any = 0;
    const uint64_t *a = room + 2 + step[2] * (words + 2), *b = room + 2 + step[3] * (words + 2);
    int shift, i;
    switch (step[0]) {
    case 0:
        for (i = 0; i < words; i++) out[i] = a[i] & b[i];
        return 0;
    case 1:
        for (i = 0; i < words; i++) out[i] = a[i] | b[i];
        return 0;
    case 2:
        for (i = 0; i < words; i++) out[i] = a[i] & ~b[i];
        return 0;
    case 3:
        for (i = 0; i < words; i++) any |= a[i];
        for (i = 0; i < words; i++) out[i] = any ? b[i] : 0;
        return 0;
    case 4:
        shift = 128 + step[4] * (cols + 1) + step[5];
        a += shift / 64 - 2;
        for (i = 0; i < words; i++) out[i] = a[i] >> shift % 64 | a[i + 1] << 1 << (63 - shift % 64);
        return 0;
    default:
        return a;
    }
}

static inline void prefix_count(uint64_t *room, const unsigned char *board, int rows, int cols, int mover,
                                int32_t *sums) {
    int set = 0, at, i;
    prefix_load(room, board, rows, cols, mover);
    for (i = 0; i < PREFIX_WIDTH; i++) sums[i] = 0;
    for (at = 0; at < PREFIX_VALUE_STEPS; at++) {
        const uint64_t *plane = prefix_take(room, &prefix_value_steps[6 * at], PREFIX_WORDS(rows, cols), cols);
        if (plane) {
            const int found = prefix_size(plane, PREFIX_WORDS(rows, cols)), size = found < 255 ? found : 255;
            int32_t row[PREFIX_WIDTH] = {0};
            prefix_add(row, 0, set++ * PREFIX_RANGES + prefix_ranges[size]);
            for (i = 0; i < PREFIX_WIDTH; i++) sums[i] += size * row[i];
        }
    }
}

/* As prefix_accumulate, on a board of any size. */
static inline int prefix_accumulate_sized(const unsigned char *board, int rows, int cols, int32_t *sums) {
    uint64_t room[PREFIX_ROOM(PREFIX_LONGEST_SIDE, PREFIX_LONGEST_SIDE)];
    prefix_count(room, board, rows, cols, 1, sums);
    return 0;
}

static inline int prefix_accumulate(const unsigned char *board, int32_t *sums) {
    uint64_t room[PREFIX_ROOM(PREFIX_ROWS, PREFIX_COLS)];
    prefix_count(room, board, PREFIX_ROWS, PREFIX_COLS, 1, sums);
    return 0;
}
