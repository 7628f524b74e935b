//! The public Rust paths of release 9a89d18. This file compiles for as long as they all work.
//!
//! A request must keep exactly its fields, since callers build it, and an enum exactly its variants,
//! since callers match on it. A result may gain fields. Never edit a line to follow a change.

#![allow(unused_imports, dead_code, clippy::type_complexity, clippy::unneeded_struct_pattern)]

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use autodev_core::api::{self, *};
use autodev_core::api::{
    attachments::*, browser::*, changes::*, checkpoints::*, control::*, doctor::*, feed::*,
    held::*, init::*, land::*, notices::*, pairing::*, providers::*, quota::*, report::*, runs::*,
    send::*, settings::*, status::*, tail::*, team::*, texts::*, thread::*, trust::*,
    workspaces::*, worktree::*,
};
use autodev_core::model::{self, *};
use autodev_core::tools::{self, Declaration};
use autodev_core::{Error, ErrorKind, Result};
use serde_json::{Map, Value};

type Progress<'a> = &'a mut dyn FnMut(&str);

macro_rules! fields {
    ($it:ident, $($field:ident)*) => {{ $(let _ = &$it.$field;)* }};
}

macro_rules! variants {
    ($enum:path: $($variant:ident)*) => {{
        use $enum as It;
        let _ = |it: It| match it { $(It::$variant { .. } => {})* };
    }};
}

#[rustfmt::skip]
fn paths() {
    { use autodev_core::api::app::{program, AppLog}; }
    { use autodev_core::api::attachments::{NewAttachment, Attachment, AttachmentQuery, AttachedImage, add, add_file, read}; }
    { use autodev_core::api::browser::{BrowserLogin, Window, login, open}; }
    { use autodev_core::api::changes::{DiffQuery, PatchQuery, summary, diff, patch, stream, FileStatus, Diff, FileChange, Patch, Commit, LeftOut, RunChanges}; }
    { use autodev_core::api::check::{check}; }
    { use autodev_core::api::checkpoints::{Checkpoints, Undo, NewCheckpoint, RestoreTarget, list, create, preview, restore, Taken, Checkpoint, CheckpointKind, Restore}; }
    { use autodev_core::api::control::{StartRequest, Started, Heard, Answer, check_start, start, pause, stop, retire, approve, deny}; }
    { use autodev_core::api::demo::{create}; }
    { use autodev_core::api::doctor::{Finding, Health, examine, examine_machine}; }
    { use autodev_core::api::feed::{FeedFilter, FeedQuery, FeedPage, page, LogPosition}; }
    { use autodev_core::api::held::{ShownEdits, list, accept, discard, HeldEdit}; }
    { use autodev_core::api::init::{InitPlan, InitRequest, Initialised, plan, apply}; }
    { use autodev_core::api::land::{LandRequest, land, Landed}; }
    { use autodev_core::api::live::{Topic, Change, Changes, Waker}; }
    { use autodev_core::api::notices::{NoticeId, NoticeAnswer, list, answer, hold, dismiss}; }
    { use autodev_core::api::notifications::{Tray, test}; }
    { use autodev_core::api::pairing::{ServeRequest, Pairing, state, settled, start, stop, rotate, Tunnel}; }
    { use autodev_core::api::providers::{ProviderInfo, ProviderId, Adoption, detect, adopt_all, adopt_detected, adopt, forget}; }
    { use autodev_core::api::quota::{QuotaMeter, meters, clear}; }
    { use autodev_core::api::report::{Report, report, timeline}; }
    { use autodev_core::api::runs::{NewRunRequest, NewRun, PastRun, PastRunTexts, PastRunId, PastThreadQuery, new_run, list, texts, thread}; }
    { use autodev_core::api::send::{SendRequest, Sent, send, check_length}; }
    { use autodev_core::api::serving::{Journal, Serving, Descriptor, OpenTunnel}; }
    { use autodev_core::api::settings::{Config, SetKey, UnsetKey, SchemaRequest, read, set, unset, read_machine, set_machine, unset_machine, schema, value_at, Problem, typed_value, Scope}; }
    { use autodev_core::api::status::{RunStatus, DaemonStatus, JobStatus, JobKind, status}; }
    { use autodev_core::api::tail::{Records, posts, events}; }
    { use autodev_core::api::team::{Team, DefaultTeam, SaveParticipant, ParticipantId, read, find, save, remove, default, save_as_default, adopt_default}; }
    { use autodev_core::api::texts::{EditedText, SaveText, goal, save_goal, memory, save_memory}; }
    { use autodev_core::api::thread::{ThreadQuery, ThreadPage, page}; }
    { use autodev_core::api::trust::{TrustPreview, WouldRun, WouldRunKind, TrustedFolder, Revoked, preview, grant, revoke, list}; }
    { use autodev_core::api::workspaces::{WorkspaceSummary, WorkspacePath, list, add, forget, rebuild}; }
    { use autodev_core::api::worktree::{NewWorktree, Worktree, create}; }
    { use autodev_core::api::{Caller, call, operation_names, Migration, Project}; }
    { use autodev_core::model::text::{headline, sentence, code, counted, duration, dollars, clock_time, is_unseen}; }
    { use autodev_core::model::limits::{MESSAGE_BYTES, MEMORY_LINE_CHARS, EDITED_FILE_BYTES, ATTACHMENT_BYTES, PARTICIPANTS, OUTPUT_LINE_BYTES, WRITING_CALLS_PER_TURN, TASK_LABEL_CHARS}; }
    { use autodev_core::model::{Snapshot, DiffStat, Changes, Result, Error, ErrorKind, Level, Event, Notice, NoticeStatus, Notification, Participant, Access, Confinement, USER, AUTODEV, Post, PostKind, Settings, Limits, Retry, Gates, GitSettings, BranchMode, OwnProvider, OwnProviderKind, MachineSettings, Notify, NotifyKind, Usage, Spend, Span, SpanKind, Seconds, Share, Status, Reason, Gate, Proposal, Claim, Evidence, CheckResult, Verdict, Halt, Login, QuotaWindow, Activity, Timestamp}; }
    { use autodev_core::tools::{Declaration, declarations, call}; }
    { use autodev_core::process::{daemon, supervise, keep, leave_terminal}; }
    { use autodev_cli::main; }
}

#[rustfmt::skip]
mod functions {
    use super::*;

    const _: fn() -> Result<PathBuf> = app::program;
    const _: fn(&Project, NewAttachment) -> Result<Attachment> = attachments::add;
    const _: fn(&Project, &Path) -> Result<Attachment> = attachments::add_file;
    const _: fn(&Project, AttachmentQuery) -> Result<AttachedImage> = attachments::read;
    const _: fn(&Project, BrowserLogin) -> Result<()> = browser::login;
    const _: fn(&Project, BrowserLogin) -> Result<Window> = browser::open;
    const _: fn(&Project, ()) -> Result<RunChanges> = changes::summary;
    const _: fn(&Project, DiffQuery) -> Result<Diff> = changes::diff;
    const _: fn(&Project, PatchQuery) -> Result<Patch> = changes::patch;
    const _: fn(&Project, &Diff, &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<()> = changes::stream;
    const _: fn(&Project, ()) -> Result<Checkpoints> = checkpoints::list;
    const _: fn(&Project, NewCheckpoint, Progress) -> Result<Taken> = checkpoints::create;
    const _: fn(&Project, RestoreTarget) -> Result<Restore> = checkpoints::preview;
    const _: fn(&Project, RestoreTarget, Progress) -> Result<Restore> = checkpoints::restore;
    const _: fn(&Project, &StartRequest, bool) -> Result<()> = control::check_start;
    const _: fn(&Project, StartRequest) -> Result<Started> = control::start;
    const _: fn(&Project, ()) -> Result<Heard> = control::pause;
    const _: fn(&Project, ()) -> Result<Heard> = control::stop;
    const _: fn(&Project, ()) -> Result<()> = control::retire;
    const _: fn(&Project, Answer) -> Result<Heard> = control::approve;
    const _: fn(&Project, Answer) -> Result<Heard> = control::deny;
    const _: fn(()) -> Result<String> = demo::create;
    const _: fn(&Project, ()) -> Result<Vec<Finding>> = doctor::examine;
    const _: fn(()) -> Result<Vec<Finding>> = doctor::examine_machine;
    const _: fn(&Project, FeedQuery) -> Result<FeedPage> = feed::page;
    const _: fn(&Project, ()) -> Result<Vec<HeldEdit>> = held::list;
    const _: fn(&Project, ShownEdits) -> Result<Vec<HeldEdit>> = held::accept;
    const _: fn(&Project, ShownEdits) -> Result<Vec<HeldEdit>> = held::discard;
    const _: fn(&Project, ()) -> Result<InitPlan> = init::plan;
    const _: fn(&Project, InitRequest) -> Result<Initialised> = init::apply;
    const _: fn(&Project, LandRequest) -> Result<Landed> = land::land;
    const _: fn(&Project, ()) -> Result<Vec<Notice>> = notices::list;
    const _: fn(&Project, NoticeAnswer) -> Result<Heard> = notices::answer;
    const _: fn(&Project, NoticeId) -> Result<Heard> = notices::hold;
    const _: fn(&Project, NoticeId) -> Result<Heard> = notices::dismiss;
    const _: fn(()) -> Result<Vec<String>> = notifications::test;
    const _: fn(()) -> Result<Option<Pairing>> = pairing::state;
    const _: fn(Duration) -> Result<Option<Pairing>> = pairing::settled;
    const _: fn(ServeRequest) -> Result<Pairing> = pairing::start;
    const _: fn(()) -> Result<bool> = pairing::stop;
    const _: fn(()) -> Result<Option<Pairing>> = pairing::rotate;
    const _: fn(()) -> Result<Vec<ProviderInfo>> = providers::detect;
    const _: fn(()) -> Result<Vec<ProviderInfo>> = providers::adopt_all;
    const _: fn() -> Result<Vec<String>> = providers::adopt_detected;
    const _: fn(Adoption) -> Result<Vec<String>> = providers::adopt;
    const _: fn(ProviderId) -> Result<Vec<String>> = providers::forget;
    const _: fn(()) -> Result<Vec<QuotaMeter>> = quota::meters;
    const _: fn(ProviderId) -> Result<()> = quota::clear;
    const _: fn(&Project, ()) -> Result<Report> = report::report;
    const _: fn(&Project, ()) -> Result<Vec<Span>> = report::timeline;
    const _: fn(&Project, NewRunRequest) -> Result<NewRun> = runs::new_run;
    const _: fn(&Project, ()) -> Result<Vec<PastRun>> = runs::list;
    const _: fn(&Project, PastRunId) -> Result<PastRunTexts> = runs::texts;
    const _: fn(&Project, PastThreadQuery) -> Result<ThreadPage> = runs::thread;
    const _: fn(&Project, SendRequest) -> Result<Sent> = send::send;
    const _: fn(usize) -> Result<()> = send::check_length;
    const _: fn(&Project, ()) -> Result<Config<Settings>> = settings::read;
    const _: fn(&Project, SetKey) -> Result<Config<Settings>> = settings::set;
    const _: fn(&Project, UnsetKey) -> Result<Config<Settings>> = settings::unset;
    const _: fn(()) -> Result<Config<MachineSettings>> = settings::read_machine;
    const _: fn(SetKey) -> Result<Config<MachineSettings>> = settings::set_machine;
    const _: fn(UnsetKey) -> Result<Config<MachineSettings>> = settings::unset_machine;
    const _: fn(SchemaRequest) -> Result<Value> = settings::schema;
    const _: fn(Scope, &Value, &str) -> Result<Value> = settings::value_at;
    const _: fn(&Project, ()) -> Result<RunStatus> = status::status;
    const _: fn(&Project, Option<usize>) -> Records<Post> = tail::posts;
    const _: fn(&Project, FeedFilter, Option<usize>) -> Records<Event> = tail::events;
    const _: fn(&Project, ()) -> Result<Team> = team::read;
    const _: fn(&Project, &str) -> Result<Participant> = team::find;
    const _: fn(&Project, SaveParticipant) -> Result<Team> = team::save;
    const _: fn(&Project, ParticipantId) -> Result<Team> = team::remove;
    const _: fn(()) -> Result<DefaultTeam> = team::default;
    const _: fn(&Project, ()) -> Result<DefaultTeam> = team::save_as_default;
    const _: fn(&Project, ()) -> Result<Team> = team::adopt_default;
    const _: fn(&Project, ()) -> Result<EditedText> = texts::goal;
    const _: fn(&Project, SaveText) -> Result<EditedText> = texts::save_goal;
    const _: fn(&Project, ()) -> Result<EditedText> = texts::memory;
    const _: fn(&Project, SaveText) -> Result<EditedText> = texts::save_memory;
    const _: fn(&Project, ThreadQuery) -> Result<ThreadPage> = thread::page;
    const _: fn(&Project, ()) -> Result<TrustPreview> = trust::preview;
    const _: fn(&Project, ()) -> Result<()> = trust::grant;
    const _: fn(TrustedFolder) -> Result<Revoked> = trust::revoke;
    const _: fn(()) -> Result<Vec<String>> = trust::list;
    const _: fn(()) -> Result<Vec<WorkspaceSummary>> = workspaces::list;
    const _: fn(WorkspacePath) -> Result<WorkspaceSummary> = workspaces::add;
    const _: fn(WorkspacePath) -> Result<()> = workspaces::forget;
    const _: fn(()) -> Result<Vec<WorkspaceSummary>> = workspaces::rebuild;
    const _: fn(&Project, NewWorktree) -> Result<Worktree> = worktree::create;
    const _: fn(&str, usize) -> String = text::headline;
    const _: fn(&str) -> String = text::sentence;
    const _: fn(&str) -> String = text::code;
    const _: fn(f64) -> String = text::duration;
    const _: fn(f64) -> String = text::dollars;
    const _: fn(Timestamp, Timestamp) -> String = text::clock_time;
    const _: fn(char) -> bool = text::is_unseen;
    const _: fn() -> Vec<Declaration> = tools::declarations;
    const _: fn(&str, Map<String, Value>) -> Result<String> = tools::call;
}

#[rustfmt::skip]
fn types() {
    let _ = |base64| attachments::NewAttachment { base64 };
    let _ = |it: attachments::Attachment| fields!(it, path);
    let _ = |path, run| attachments::AttachmentQuery { path, run };
    let _ = |it: attachments::AttachedImage| fields!(it, mime_type base64);
    let _ = |url| browser::BrowserLogin { url };
    variants!(changes::DiffQuery: Run Checkpoint Turn Range);
    let _ = |from, to, path| changes::PatchQuery { from, to, path };
    variants!(changes::FileStatus: Added Modified Deleted);
    let _ = |it: changes::Diff| fields!(it, from to stat files);
    let _ = |it: changes::FileChange| fields!(it, path status insertions deletions is_test binary too_large);
    let _ = |it: changes::Patch| fields!(it, text truncated);
    let _ = |it: changes::Commit| fields!(it, id ts subject);
    let _ = |it: changes::LeftOut| fields!(it, path reason);
    let _ = |it: changes::RunChanges| fields!(it, branch base landed can_land commit_count commits stat changed_tests uncommitted skipped unavailable);
    let _ = |it: checkpoints::Checkpoints| fields!(it, checkpoints undo);
    let _ = |it: checkpoints::Undo| fields!(it, restored safety redo interrupted);
    let _ = |label| checkpoints::NewCheckpoint { label };
    variants!(checkpoints::RestoreTarget: Checkpoint Undo);
    let _ = |it: checkpoints::Taken| fields!(it, checkpoint left_out);
    let _ = |it: checkpoints::Checkpoint| fields!(it, id ts label kind tree from stat skipped author turn head);
    variants!(checkpoints::CheckpointKind: Start Work Labelled Safety Restored Edits);
    let _ = |it: checkpoints::Restore| fields!(it, target written deleted kept safety commit warnings);
    let _ = |until, confirm| control::StartRequest { until, confirm };
    let _ = |it: control::Started| fields!(it, warnings);
    let _ = |it: control::Heard| fields!(it, delivered);
    let _ = |id, reason| control::Answer { id, reason };
    let _ = |subject, health, message, mend| doctor::Finding { subject, health, message, mend };
    variants!(doctor::Health: Ok Warning Fault);
    let _ = |level, kind, participant, search| feed::FeedFilter { level, kind, participant, search };
    let _ = |filter, after, before, limit| feed::FeedQuery { filter, after, before, limit };
    let _ = |it: feed::FeedPage| fields!(it, events older newer);
    let _ = |edits| held::ShownEdits { edits };
    let _ = |file, diff| held::HeldEdit { file, diff };
    let _ = |it: init::InitPlan| fields!(it, in_git trusted has_config has_team has_goal checks suggested_checks limits default_team);
    let _ = |git_init, checks, built_in_team| init::InitRequest { git_init, checks, built_in_team };
    let _ = |it: init::Initialised| fields!(it, created adopted warnings);
    let _ = |squash, subject| land::LandRequest { squash, subject };
    let _ = |it: land::Landed| fields!(it, branch base commit commits squashed folder warnings);
    variants!(live::Topic: Status Thread Feed Notices Checkpoints Setup Machine);
    let _ = |it: live::Change| fields!(it, project topic);
    let _ = |id| notices::NoticeId { id };
    let _ = |id, text| notices::NoticeAnswer { id, text };
    let _ = |lan, tunnel, port, project| pairing::ServeRequest { lan, tunnel, port, project };
    let _ = |it: pairing::Pairing| fields!(it, url port link qr_code lan tunnel warnings);
    variants!(pairing::Tunnel: Off Opening Up Down);
    let _ = |it: providers::ProviderInfo| fields!(it, id name installed path version tested_version outdated login adopted is_default mend);
    let _ = |id| providers::ProviderId { id };
    let _ = |id, first| providers::Adoption { id, first };
    let _ = |it: quota::QuotaMeter| fields!(it, provider measured_at limited resets_at windows calls spend);
    let _ = |it: report::Report| fields!(it, headline status reason verified evidence caveats changes work notices gate proposal held_edits started_at turns spend seconds participants limits);
    let _ = |keep_memory| runs::NewRunRequest { keep_memory };
    let _ = |it: runs::NewRun| fields!(it, archive warnings);
    let _ = |it: runs::PastRun| fields!(it, id path title status headline reason started_at turns spend);
    let _ = |it: runs::PastRunTexts| fields!(it, run goal memory);
    let _ = |id| runs::PastRunId { id };
    let _ = |id, query| runs::PastThreadQuery { id, query };
    let _ = |text, to, now, attachments| send::SendRequest { text, to, now, attachments };
    let _ = |it: send::Sent| fields!(it, delivered);
    let _ = |it: serving::Descriptor| fields!(it, url port token pid direct_url lan tunnel warnings);
    let _ = |it: settings::Config<Post>| fields!(it, file values problems unparsable held);
    let _ = |key, value| settings::SetKey { key, value };
    let _ = |key| settings::UnsetKey { key };
    let _ = |scope| settings::SchemaRequest { scope };
    let _ = |it: settings::Problem| fields!(it, file line key message hint);
    variants!(settings::Scope: Project Machine);
    let _ = |it: status::RunStatus| fields!(it, status turn reason turns spend daemon gate proposal state_dir warnings problems path name trusted has_goal has_team config_unparsable limits runtime_seconds started_at until job waiting_until halt suspend_at queued held open_notices);
    let _ = |it: status::DaemonStatus| fields!(it, alive pid);
    let _ = |it: status::JobStatus| fields!(it, kind participant provider started_at activity);
    variants!(status::JobKind: Checkpoint Turn Audit Check Gate);
    let _ = |participants, default_provider, problems, held| team::Team { participants, default_provider, problems, held };
    let _ = |it: team::DefaultTeam| fields!(it, participants built_in problems);
    let _ = |participant, base| team::SaveParticipant { participant, base };
    let _ = |id| team::ParticipantId { id };
    let _ = |it: texts::EditedText| fields!(it, text version held);
    let _ = |text, version| texts::SaveText { text, version };
    let _ = |after, before, limit| thread::ThreadQuery { after, before, limit };
    let _ = |it: thread::ThreadPage| fields!(it, posts turns more);
    let _ = |it: trust::TrustPreview| fields!(it, folder trusted_by runs warnings);
    let _ = |it: trust::WouldRun| fields!(it, kind name what);
    variants!(trust::WouldRunKind: Participant Provider Check Gate CliFile);
    let _ = |folder| trust::TrustedFolder { folder };
    let _ = |it: trust::Revoked| fields!(it, removed still_trusted_by);
    let _ = |it: workspaces::WorkspaceSummary| fields!(it, path name status turn reason turns spend updated_at needs_user open_notices missing trusted);
    let _ = |path| workspaces::WorkspacePath { path };
    let _ = |name| worktree::NewWorktree { name };
    let _ = |it: worktree::Worktree| fields!(it, path branch);
    variants!(api::Caller: Desktop Phone);
    let _ = |moved, warnings| api::Migration { moved, warnings };
    let _ = |it: model::Snapshot| fields!(it, checkpoint tree);
    let _ = |it: model::DiffStat| fields!(it, files created insertions deletions);
    let _ = |it: model::Changes| fields!(it, from to stat commit);
    let _ = |it: model::Error| fields!(it, kind message hint);
    let _ = { use model::ErrorKind::*; [Invalid, NotFound, Untrusted, Refused, NeedsConfirmation, Ceiling, Busy, Conflict, DiskFull, System] };
    variants!(model::Level: Info Warn Error);
    let _ = |it: model::Event| fields!(it, ts level kind message role task data);
    let _ = |it: model::Notice| fields!(it, id ts from text options status answer);
    variants!(model::NoticeStatus: Open Answered Held Dismissed);
    let _ = |kind, project, title, text, url| model::Notification { kind, project, title, text, url };
    let _ = |it: model::Participant| fields!(it, id name provider model effort fallback access confinement auditor browser role);
    variants!(model::Access: Read Write);
    variants!(model::Confinement: Tight Standard Loose);
    let _ = |it: model::Post| fields!(it, id ts from text kind next task turn provider attachments key);
    variants!(model::PostKind: Claim ChecksPassed ChecksFailed Accepted Rejected Gate Proposal Wait Message);
    let _ = |it: model::Settings| fields!(it, checks limits retry gates git providers);
    let _ = |it: model::Limits| fields!(it, max_cost_usd max_tokens max_runtime_minutes max_turns turn_minutes max_wait_minutes talk_turns stuck_turns audit_rounds max_quota_percent);
    let _ = |it: model::Retry| fields!(it, base_seconds);
    let _ = |it: model::Gates| fields!(it, auto_approve);
    let _ = |it: model::GitSettings| fields!(it, commit branch);
    variants!(model::BranchMode: New Current);
    let _ = |it: model::OwnProvider| fields!(it, kind command);
    variants!(model::OwnProviderKind: Command Acp);
    let _ = |it: model::MachineSettings| fields!(it, suspend_on_completion notify);
    let _ = |it: model::Notify| fields!(it, on desktop webhook command);
    variants!(model::NotifyKind: Turn Gate Notice Completed Paused Error);
    let _ = |it: model::Usage| fields!(it, cost_usd covered input_tokens output_tokens);
    let _ = |it: model::Spend| fields!(it, cost_usd covered_usd input_tokens output_tokens unpriced_turns);
    let _ = |it: model::Span| fields!(it, id kind started_at ended_at seconds ok failed participant provider label usage changes);
    variants!(model::SpanKind: Turn Audit Check Gate Limited Waiting);
    let _ = |it: model::Seconds| fields!(it, working checking limited waiting);
    let _ = |it: model::Share| fields!(it, turns seconds spend providers);
    variants!(model::Status: Idle Running Waiting Paused AwaitingUser Gated Completed Stopped Crashed Interrupted);
    let _ = |it: model::Reason| fields!(it, kind message ts key);
    let _ = |it: model::Gate| fields!(it, id from summary command approved);
    let _ = |it: model::Proposal| fields!(it, id from reason add remove);
    let _ = |it: model::Claim| fields!(it, from provider summary goal);
    let _ = |it: model::Evidence| fields!(it, files checks verdicts claim repeated disturbed);
    let _ = |it: model::CheckResult| fields!(it, command exit_code output seconds checkpoint);
    let _ = |it: model::Verdict| fields!(it, auditor provider accept reason);
    variants!(model::Halt: Pause Stop);
    variants!(model::Login: LoggedIn Unknown LoggedOut);
    let _ = |it: model::QuotaWindow| fields!(it, name used_percent resets_at);
    let _ = |it: model::Activity| fields!(it, job text since);
    let _ = |it: tools::Declaration| fields!(it, name description schema);
}

#[rustfmt::skip]
fn methods() {
    let _ = app::AppLog::locate;
    let _ = app::AppLog::path;
    let _ = app::AppLog::tail;
    let _ = browser::Window::wait;
    let _ = changes::FileStatus::label;
    let _ = changes::FileChange::amount;
    let _ = land::Landed::describe;
    let _ = live::Changes::new;
    let _ = live::Changes::waker;
    let _ = live::Changes::next;
    let _ = live::Waker::wake;
    let _ = notifications::Tray::claim;
    let _ = notifications::Tray::take;
    let _ = pairing::Pairing::qr_text;
    let _ = serving::Journal::new;
    let _ = serving::Journal::note;
    let _ = serving::Serving::claim;
    let _ = serving::Serving::journal;
    let _ = serving::Serving::announce;
    let _ = serving::Serving::descriptor;
    let _ = serving::Serving::workspaces;
    let _ = serving::Serving::open_tunnel;
    let _ = serving::Serving::withdraw;
    let _ = serving::Descriptor::page_of;
    let _ = tail::Records::<Post>::read;
    let _ = api::Project::open;
    let _ = api::Project::locate;
    let _ = api::Project::at;
    let _ = api::Project::migration;
    let _ = api::Project::path;
    let _ = api::Project::name;
    let _ = model::Event::log_line;
    let _ = model::Notice::is_pending;
    let _ = model::Notification::desktop_body;
    let _ = model::Spend::tokens;
    let _ = model::Seconds::runtime;
    let _ = model::Status::is_active;
    let _ = model::Status::label;
    let _ = model::Evidence::has_proof;
    let _ = model::CheckResult::passed;
    let _ = model::CheckResult::headline;
}
