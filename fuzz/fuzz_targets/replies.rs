#![no_main]

libfuzzer_sys::fuzz_target!(
    // The engine may have gone before we write to it. Rust's `main` ignores SIGPIPE, but libFuzzer's does not.
    init: signal_hook::flag::register(signal_hook::consts::SIGPIPE, Default::default()).expect("SIGPIPE can be caught"),
    |data: &[u8]| {
        plyground::fuzzing::replies(data);
    }
);
