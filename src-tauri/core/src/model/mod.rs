//! The nouns of AutoDev: plain data, with no I/O.

mod changes;
mod error;
mod event;
pub mod limits;
mod notice;
mod operation;
mod participant;
mod post;
mod settings;
mod spend;
mod state;
pub mod text;
mod turn;

pub use changes::*;
pub use error::*;
pub use event::*;
pub use notice::*;
pub(crate) use operation::*;
pub use participant::*;
pub use post::*;
pub use settings::*;
pub use spend::*;
pub use state::*;
pub use turn::*;

pub type Timestamp = chrono::DateTime<chrono::Utc>;
