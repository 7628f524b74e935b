//! The tray: an icon for the state of all runs, and a menu that opens, pauses and resumes them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use autodev_core::Result;
use autodev_core::api::backlog::{self, BacklogSummary};
use autodev_core::api::workspaces::WorkspaceSummary;
use autodev_core::api::{Project, control, settings, status};
use autodev_core::model::{Action, ActionKind, Notification, NotifyKind, Status};
use serde::{Deserialize, Serialize};
use tauri::image::Image;
use tauri::menu::{Menu, MenuBuilder, MenuEvent, SubmenuBuilder};
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Wry, include_image};

use crate::launch::Request;
use crate::{log, login_path, notifications};

const ID: &str = "autodev";
/// Those that need the user come first, and the home window has the rest.
const LISTED: usize = 12;

/// What the tray shows. It is drawn again only when this changes, since that closes an open menu.
#[derive(Default, PartialEq)]
pub struct View {
    icon: Icon,
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Icon {
    #[default]
    Idle,
    Working,
    NeedsUser,
}

#[derive(PartialEq)]
struct Row {
    folder: PathBuf,
    label: String,
    /// The labels of the run's actions that need no window.
    steps: Vec<(String, Step)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Step {
    Pause,
    Resume,
    RaiseAndResume,
    PauseTasks,
    StartTasks,
}

/// What a menu item does. As JSON, it is the item's id.
#[derive(Serialize, Deserialize)]
enum Item {
    Ask(Request),
    Take(Step, PathBuf),
}

pub fn install(app: &AppHandle) {
    if exists(app) {
        return;
    }
    let build = || {
        let view = View::default();
        let tray =
            TrayIconBuilder::with_id(ID).icon(view.icon.image()).tooltip(view.icon.tooltip());
        tray.menu(&view.menu(app)?).on_menu_event(chosen).build(app).map(drop)
    };
    // It panics where the system has no appindicator library.
    match catch_unwind(AssertUnwindSafe(build)) {
        Ok(built) => log::failed("tray", built),
        Err(_) => tracing::warn!("tray: there is none, so the app ends with its last window"),
    }
}

pub fn exists(app: &AppHandle) -> bool {
    app.tray_by_id(ID).is_some()
}

impl View {
    pub fn update(&mut self, app: &AppHandle, all: &[WorkspaceSummary]) -> tauri::Result<()> {
        let Some(tray) = app.tray_by_id(ID) else { return Ok(()) };
        let present = || all.iter().filter(|workspace| !workspace.missing);
        let now = Self {
            icon: present().map(Icon::of).max().unwrap_or_default(),
            rows: present().take(LISTED).map(Row::of).collect(),
        };
        if now.icon != self.icon {
            tray.set_icon(Some(now.icon.image()))?;
            tray.set_tooltip(Some(now.icon.tooltip()))?;
        }
        if now.rows != self.rows {
            tray.set_menu(Some(now.menu(app)?))?;
        }
        *self = now;
        Ok(())
    }

    fn menu(&self, app: &AppHandle) -> tauri::Result<Menu<Wry>> {
        let mut menu = MenuBuilder::new(app).text(Item::Ask(Request::Home), "Open AutoDev");
        if !self.rows.is_empty() {
            menu = menu.separator();
        }
        for Row { folder, label, steps } in &self.rows {
            let open = Item::Ask(Request::Project(folder.clone()));
            let mut project = SubmenuBuilder::new(app, label).text(open, "Open");
            for (label, step) in steps {
                project = project.text(Item::Take(*step, folder.clone()), label);
            }
            menu = menu.item(&project.build()?);
        }
        menu.separator().text(Item::Ask(Request::Quit), "Quit (runs go on)").build()
    }
}

impl Icon {
    fn of(workspace: &WorkspaceSummary) -> Self {
        match workspace {
            WorkspaceSummary { needs_user: true, .. } => Self::NeedsUser,
            _ if workspace.is_active() => Self::Working,
            _ => Self::Idle,
        }
    }

    fn image(self) -> Image<'static> {
        match self {
            Self::Idle => include_image!("icons/tray/idle.png"),
            Self::Working => include_image!("icons/tray/working.png"),
            Self::NeedsUser => include_image!("icons/tray/attention.png"),
        }
    }

    fn tooltip(self) -> &'static str {
        match self {
            Self::Idle => "AutoDev",
            Self::Working => "AutoDev is at work",
            Self::NeedsUser => "AutoDev needs you",
        }
    }
}

impl Row {
    fn of(workspace: &WorkspaceSummary) -> Self {
        // A single `&` would mark the item's shortcut key.
        let name = workspace.name.replace('&', "&&").replace(char::is_control, " ");
        let notices = match workspace.open_notices {
            0 => String::new(),
            1 => ", 1 notice".to_owned(),
            count => format!(", {count} notices"),
        };
        let backlog = workspace.backlog.as_ref().filter(|backlog| backlog.is_open());
        let run = (backlog.is_none() || workspace.status != Status::Idle)
            .then(|| workspace.status.label());
        let tasks = backlog.map(|backlog| backlog.headline.trim_end_matches('.'));
        let state = Vec::from_iter(run.into_iter().chain(tasks)).join("; ");
        Self {
            folder: workspace.path.as_str().into(),
            label: format!("{name} — {state}{notices}"),
            steps: steps(&workspace.actions)
                .into_iter()
                .chain(backlog.and_then(task_step))
                .collect(),
        }
    }
}

fn steps(actions: &[Action]) -> Vec<(String, Step)> {
    let (mut steps, mut raises) = (Vec::new(), Vec::new());
    for Action { kind, label } in actions {
        match kind {
            ActionKind::Pause => steps.push((label.clone(), Step::Pause)),
            ActionKind::Resume => steps.push((label.clone(), Step::Resume)),
            ActionKind::Raise { .. } => raises.push(label.as_str()),
            _ => {}
        }
    }
    if !raises.is_empty() {
        steps.push((format!("{} and resume", raises.join(", ")), Step::RaiseAndResume));
    }
    steps
}

fn task_step(backlog: &BacklogSummary) -> Option<(String, Step)> {
    backlog.actions.iter().find_map(|Action { kind, label }| {
        let step = match kind {
            ActionKind::Pause => Step::PauseTasks,
            ActionKind::Start | ActionKind::Resume => Step::StartTasks,
            _ => return None,
        };
        Some((format!("{label} the tasks"), step))
    })
}

impl Step {
    fn take(self, project: &Project) -> Result<()> {
        match self {
            Self::Pause => return control::pause(project, ()).map(drop),
            Self::PauseTasks => return backlog::pause(project, ()).map(drop),
            Self::StartTasks => return backlog::start(project, Default::default()).map(drop),
            Self::Resume | Self::RaiseAndResume => {}
        }
        if self == Self::RaiseAndResume {
            for action in status::status(project, ())?.actions {
                if let ActionKind::Raise { key, value } = action.kind {
                    settings::set(
                        project,
                        settings::SetKey { key, value: value.into(), label: None },
                    )?;
                }
            }
        }
        control::start(project, Default::default()).map(drop)
    }
}

impl From<Item> for tauri::menu::MenuId {
    fn from(item: Item) -> Self {
        Self(serde_json::to_string(&item).unwrap_or_default())
    }
}

fn chosen(app: &AppHandle, event: MenuEvent) {
    match serde_json::from_str(event.id().as_ref()) {
        Ok(Item::Ask(request)) => request.carry_out(app),
        Ok(Item::Take(step, folder)) => steer(app, step, folder),
        Err(cause) => tracing::error!("tray: {cause}"),
    }
}

/// A menu has nowhere to show a refusal, so a notification does. A click on that opens the controls.
fn steer(app: &AppHandle, step: Step, folder: PathBuf) {
    let app = app.clone();
    std::thread::spawn(move || {
        login_path::wait(&app);
        if let Err(error) = Project::open(&folder).and_then(|project| step.take(&project)) {
            let failed = if matches!(step, Step::Pause | Step::PauseTasks) {
                "was not paused"
            } else {
                "was not resumed"
            };
            let title = format!("{} {failed}", folder.file_name().unwrap_or_default().display());
            tracing::error!("tray: {title}: {error}");
            let text = if error.action.is_some() { error.message } else { error.to_string() };
            let project = folder.display().to_string();
            let refusal = Notification { kind: NotifyKind::Error, project, title, text, url: None };
            notifications::show(&app, &refusal);
        }
    });
}
