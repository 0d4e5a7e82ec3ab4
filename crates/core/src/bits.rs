//! Walking and choosing among the set bits of words.

use crate::simd::{SimdBase, SimdMask, f32x16, with_simd};

/// The positions of the set bits, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Writes bit `i` of `words` to `out[i]` as 0 or 1.
#[inline]
pub fn spread(words: &[u64], out: &mut [f32]) {
    static BYTES: [[f32; 8]; 256] = byte_table(0.0, 1.0);
    spread_with(&BYTES, words, out);
}

/// Sets bit `i` of `words` where `marks[i]` is above a half. Words past the marks stay as they are.
pub fn gather(marks: &[f32], words: &mut [u64]) {
    with_simd!(|simd| {
        for (word, marks) in words.iter_mut().zip(marks.chunks(64)) {
            let (whole, rest) = marks.as_chunks::<16>();
            *word = rest.iter().rev().fold(0, |word, &mark| word << 1 | u64::from(mark > 0.5));
            for marks in whole.iter().rev() {
                *word = *word << 16 | f32x16::load_array_ref(simd, marks).simd_gt(0.5).to_bitmask();
            }
        }
    });
}

/// Writes bit `i` of `words` to `out[i]`.
#[inline]
pub fn spread_flags(words: &[u64], out: &mut [bool]) {
    static BYTES: [[bool; 8]; 256] = byte_table(false, true);
    spread_with(&BYTES, words, out);
}

/// The bits of each byte, lowest first.
const fn byte_table<T: Copy>(clear: T, set: T) -> [[T; 8]; 256] {
    let mut table = [[clear; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = if (index / 8) >> (index % 8) & 1 == 1 { set } else { clear };
        index += 1;
    }
    table
}

#[inline]
fn spread_with<T: Copy>(table: &[[T; 8]; 256], words: &[u64], out: &mut [T]) {
    let (whole, rest) = out.as_chunks_mut::<64>();
    for (out, word) in whole.iter_mut().zip(words) {
        out.as_chunks_mut::<8>()
            .0
            .iter_mut()
            .zip(word.to_le_bytes())
            .for_each(|(out, byte)| *out = table[usize::from(byte)]);
    }
    if !rest.is_empty() {
        let byte = |index: usize| &table[(words[whole.len()] >> (index * 8)) as usize & 0xff];
        let (bytes, rest) = rest.as_chunks_mut::<8>();
        bytes.iter_mut().enumerate().for_each(|(index, out)| *out = *byte(index));
        rest.iter_mut().zip(byte(bytes.len())).for_each(|(out, bit)| *out = *bit);
    }
}

/// The position of one set bit of `words`; uniform if `entropy` is. `None` if no bit is set.
#[inline]
pub fn choose_one(words: &[u64], entropy: u64) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = crate::simd::avx2() {
        return choose_one_by_deposit(avx2, words, entropy);
    }
    choose_one_by_bytes(words, entropy)
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn choose_one_by_deposit(_avx2: Avx2, words: &[u64], entropy: u64) -> Option<usize> {
        choose_one_with(words, entropy, |word, rank| {
            std::arch::x86_64::_pdep_u64(1 << rank, word).trailing_zeros() as usize
        })
    }
);

#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn choose_one_by_bytes(words: &[u64], entropy: u64) -> Option<usize> {
    choose_one_with(words, entropy, nth_one)
}

/// The position of the set bit that has `rank` others below it, with no branch (Vigna's broadword selection).
#[inline(always)]
fn nth_one(word: u64, rank: u32) -> usize {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    static POSITIONS: [[u8; 8]; 256] = {
        let (mut table, mut byte) = ([[0; 8]; 256], 1);
        while byte < 256 {
            let ([a, b, c, d, e, f, g, _], lowest) = (table[byte & (byte - 1)], byte.trailing_zeros() as u8);
            table[byte] = [lowest, a, b, c, d, e, f, g];
            byte += 1;
        }
        table
    };
    let pairs = word - (word >> 1 & (0x55 * EACH_BYTE));
    let nibbles = (pairs & (0x33 * EACH_BYTE)) + (pairs >> 2 & (0x33 * EACH_BYTE));
    // Each byte of this counts the set bits up to the end of that byte.
    let counts = ((nibbles + (nibbles >> 4)) & (0x0f * EACH_BYTE)).wrapping_mul(EACH_BYTE);
    let is_past_rank = (counts + u64::from(0x7f - rank) * EACH_BYTE) & (0x80 * EACH_BYTE);
    let start = is_past_rank.trailing_zeros() & 56;
    let within = rank - (counts << 8 >> start) as u8 as u32;
    start as usize + usize::from(POSITIONS[(word >> start) as usize & 0xff][within as usize & 7])
}

#[inline(always)]
fn choose_one_with(words: &[u64], entropy: u64, select: impl Fn(u64, u32) -> usize) -> Option<usize> {
    // A saturating sum is not vectorised, which would be slower for so few words.
    let count = words.iter().fold(0, |count: u32, word| count.saturating_add(word.count_ones()));
    let rank = ((u128::from(entropy) * u128::from(count)) >> 64) as u32;
    // No early exit: which word holds the bit is random, so a branch on it would be mispredicted.
    let (mut before, mut found, mut skipped) = (0, 0, 0);
    for word in words {
        before += word.count_ones();
        let passed = before <= rank;
        found += usize::from(passed);
        skipped = std::hint::select_unpredictable(passed, before, skipped);
    }
    words.get(found).map(|&word| found * 64 + select(word, rank - skipped))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;

    #[test]
    fn every_level_gathers_the_bits_that_were_spread() {
        let mut random = Random::new(1);
        for length in 0..192 {
            let (words, mut marks, mut found) = ([(); 3].map(|()| random.bits()), vec![0.0; length], [0; 3]);
            spread(&words, &mut marks);
            gather(&marks, &mut found);
            let bit = |words: [u64; 3], at: usize| words[at / 64] >> (at % 64) & 1 == 1;
            assert!((0..192).all(|at| bit(found, at) == (at < length && bit(words, at))));
        }
    }

    #[test]
    fn every_level_chooses_the_bit_that_counting_finds() {
        let mut random = Random::new(1);
        for _ in 0..5000 {
            let words: Vec<u64> = (0..random.below(6)).map(|_| random.bits() * random.below(2) as u64).collect();
            let set: Vec<usize> = (0..words.len() * 64).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1).collect();
            let entropy = random.bits();
            let expected = set.get(((u128::from(entropy) * set.len() as u128) >> 64) as usize).copied();
            assert_eq!(choose_one(&words, entropy), expected);
            assert_eq!(choose_one_by_bytes(&words, entropy), expected);
        }
    }
}
