//! What is pushed and said of a run, when that is tried again, and what reopens the run.

pub mod feedback;
pub mod job;
pub mod publish;
