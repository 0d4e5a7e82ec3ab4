//! Choosing SIMD code at run time, so that a plain build is fast and runs everywhere.

/// Whether the processor has AVX2 and the bit instructions that came with it (x86-64-v3).
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn available() -> bool {
    use std::sync::LazyLock;
    static AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    *AVAILABLE
}

/// Runs `kernel` compiled for the widest instructions that this processor has.
///
/// Only code inlined into the closure gains, so mark it and what it calls `#[inline(always)]`.
/// Results do not depend on the path: Rust never reorders or fuses floating-point operations.
#[inline(always)]
pub(crate) fn widest<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if available() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn wide<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: the processor has every feature that `wide` enables.
        #[allow(unsafe_code)]
        return unsafe { wide(kernel) };
    }
    kernel()
}
