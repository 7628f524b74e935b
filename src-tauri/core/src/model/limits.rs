//! The stated limits on what people and agents hand in.

const MIB: usize = 1024 * 1024;

pub const MESSAGE_BYTES: usize = MIB;
pub const MEMORY_LINE_CHARS: usize = 2_000;
pub const EDITED_FILE_BYTES: usize = MIB;
/// The goal and the memory, which grow with each message and each night.
pub const LONG_FILE_BYTES: usize = 16 * MIB;
pub const ATTACHMENT_BYTES: usize = 20 * MIB;
pub const PARTICIPANTS: usize = 32;
pub const OUTPUT_LINE_BYTES: usize = 16 * MIB;
pub const WRITING_CALLS_PER_TURN: u32 = 200;
pub const TASK_LABEL_CHARS: usize = 200;
