//! The nouns of AutoDev: plain data, with no I/O.

mod action;
mod approval;
mod changes;
mod effect;
mod error;
mod event;
mod evidence;
mod job;
pub mod limits;
mod notice;
mod operation;
mod participant;
mod payer;
mod post;
mod proof;
mod run;
mod settings;
mod spend;
mod status;
mod stop;
pub mod text;
mod turn;
mod wait;

pub use action::*;
pub use approval::*;
pub use changes::*;
pub(crate) use effect::*;
pub use error::*;
pub use event::*;
pub use evidence::*;
pub(crate) use job::*;
pub use notice::*;
pub(crate) use operation::*;
pub use participant::*;
pub use payer::*;
pub use post::*;
pub use proof::*;
pub(crate) use run::*;
pub use settings::*;
pub use spend::*;
pub use status::*;
pub use stop::*;
pub use turn::*;
pub(crate) use wait::*;

pub type Timestamp = chrono::DateTime<chrono::Utc>;
