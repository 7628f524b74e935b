//! The kinds of file that the store is made of, whatever they hold.

pub mod document;
pub mod found;
pub mod jsonl;
pub mod tail;
pub mod watch;
