//! The integration tests, as one crate so that they are compiled and linked once.

mod command;
