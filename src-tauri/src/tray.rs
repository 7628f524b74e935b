//! The tray: an icon for the state of all runs, and a menu that opens, pauses and resumes them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use autodev_core::Result;
use autodev_core::api::workspaces::WorkspaceSummary;
use autodev_core::api::{Project, control};
use autodev_core::model::{Notification, NotifyKind, Status};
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
    mood: Mood,
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Mood {
    #[default]
    Idle,
    Working,
    NeedsUser,
}

#[derive(PartialEq)]
struct Row {
    folder: PathBuf,
    label: String,
    status: Status,
}

/// What a menu item does. As JSON, it is the item's id.
#[derive(Serialize, Deserialize)]
enum Action {
    Ask(Request),
    Pause(PathBuf),
    Resume(PathBuf),
}

pub fn install(app: &AppHandle) {
    let build = || {
        let view = View::default();
        let tray = TrayIconBuilder::with_id(ID).icon(view.mood.icon()).tooltip(view.mood.tooltip());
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
            mood: present().map(Mood::of).max().unwrap_or_default(),
            rows: present().take(LISTED).map(Row::of).collect(),
        };
        if now.mood != self.mood {
            tray.set_icon(Some(now.mood.icon()))?;
            tray.set_tooltip(Some(now.mood.tooltip()))?;
        }
        if now.rows != self.rows {
            tray.set_menu(Some(now.menu(app)?))?;
        }
        *self = now;
        Ok(())
    }

    fn menu(&self, app: &AppHandle) -> tauri::Result<Menu<Wry>> {
        let mut menu = MenuBuilder::new(app).text(Action::Ask(Request::Home), "Open AutoDev");
        if !self.rows.is_empty() {
            menu = menu.separator();
        }
        for Row { folder, label, status } in &self.rows {
            let open = Action::Ask(Request::Project(folder.clone()));
            let project = SubmenuBuilder::new(app, label).text(open, "Open");
            let project = match status {
                Status::Running | Status::Waiting => {
                    project.text(Action::Pause(folder.clone()), "Pause")
                }
                Status::Paused | Status::Stopped | Status::Interrupted | Status::Crashed => {
                    project.text(Action::Resume(folder.clone()), "Resume")
                }
                _ => project,
            };
            menu = menu.item(&project.build()?);
        }
        menu.separator().text(Action::Ask(Request::Quit), "Quit (runs go on)").build()
    }
}

impl Mood {
    fn of(workspace: &WorkspaceSummary) -> Self {
        match workspace {
            WorkspaceSummary { needs_user: true, .. } => Self::NeedsUser,
            WorkspaceSummary { status, .. } if status.is_active() => Self::Working,
            _ => Self::Idle,
        }
    }

    fn icon(self) -> Image<'static> {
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
        Self {
            folder: workspace.path.as_str().into(),
            label: format!("{name} — {}{notices}", workspace.status.label()),
            status: workspace.status,
        }
    }
}

impl From<Action> for tauri::menu::MenuId {
    fn from(action: Action) -> Self {
        Self(serde_json::to_string(&action).unwrap_or_default())
    }
}

fn chosen(app: &AppHandle, event: MenuEvent) {
    match serde_json::from_str(event.id().as_ref()) {
        Ok(Action::Ask(request)) => request.carry_out(app),
        Ok(Action::Pause(folder)) => {
            steer(app, folder, "was not paused", |project| control::pause(project, ()).map(drop))
        }
        Ok(Action::Resume(folder)) => steer(app, folder, "was not resumed", |project| {
            control::start(project, Default::default()).map(drop)
        }),
        Err(cause) => tracing::error!("tray: {cause}"),
    }
}

/// A menu has nowhere to show a refusal, so a notification does.
fn steer(app: &AppHandle, folder: PathBuf, failed: &'static str, run: fn(&Project) -> Result<()>) {
    let app = app.clone();
    std::thread::spawn(move || {
        login_path::wait(&app);
        if let Err(error) = Project::open(&folder).and_then(|project| run(&project)) {
            let title = format!("{} {failed}", folder.file_name().unwrap_or_default().display());
            tracing::error!("tray: {title}: {error}");
            let (project, text) = (folder.display().to_string(), error.to_string());
            let refusal = Notification { kind: NotifyKind::Error, project, title, text, url: None };
            notifications::show(&app, &refusal);
        }
    });
}
