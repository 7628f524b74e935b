//! The phone server's side of the core.

pub mod pairing;
pub mod phone;
pub mod serving;
