//! The images that messages carry, kept in the project's `attachments/` under a hash of their bytes.

use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::model::limits::ATTACHMENT_BYTES;
use crate::model::{Error, Result};
use crate::store::{Store, fingerprint};
use crate::sys::disk::{self, Durability};

const FOLDER: &str = "attachments";
/// What every vendor's models take. None of them can hold a script, as an SVG can.
const KINDS: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

#[derive(Debug, Deserialize, TS)]
pub struct NewAttachment {
    /// The bytes of a PNG, JPEG, GIF or WebP image of at most 20 MiB, without a `data:` prefix.
    pub base64: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Attachment {
    /// What `send` takes in `attachments`, and a post gives back.
    pub path: String,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AttachmentQuery {
    /// As a post has it.
    pub path: String,
    /// The past run that the post belongs to, if it is not of the present one.
    pub run: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AttachedImage {
    pub mime_type: String,
    pub base64: String,
}

/// Stores an image that was pasted, dropped or picked.
pub fn add(project: &Project, NewAttachment { base64 }: NewAttachment) -> Result<Attachment> {
    let bytes = BASE64_STANDARD.decode(base64).map_err(|cause| {
        Error::invalid(format!("The attachment is not base64: {cause}"), "Attach it again.")
    })?;
    keep(project, "The attachment", &bytes)
}

/// Stores a copy of a file of this machine. It is no named operation, so the phone cannot call it.
pub fn add_file(project: &Project, file: &Path) -> Result<Attachment> {
    if !file.is_file() {
        let message = format!("There is no file at {}.", file.display());
        return Err(Error::not_found(message, "Check the path of the image."));
    }
    keep(project, &file.display().to_string(), &read_within_limit(file)?)
}

/// A stored image, for showing.
pub fn read(
    project: &Project,
    AttachmentQuery { path, run }: AttachmentQuery,
) -> Result<AttachedImage> {
    let file = match run {
        None => {
            let store = &project.store;
            stored(store, &path).or_else(|error| left_behind(store, &path).ok_or(error))?
        }
        Some(run) => put_away(&project.store, &run, &path)?,
    };
    let bytes = read_within_limit(&file)?;
    let mime_type = kind(&path, &bytes)?.mime_type().to_owned();
    Ok(AttachedImage { mime_type, base64: BASE64_STANDARD.encode(bytes) })
}

/// Makes sure that a message of this run can name `path`. An image that was attached to a draft
/// before the last run was put away is copied back.
pub(super) fn require(project: &Project, path: &str) -> Result<()> {
    let store = &project.store;
    if stored(store, path).is_err()
        && let Some(file) = left_behind(store, path)
    {
        keep(project, path, &read_within_limit(&file)?)?;
    }
    stored(store, path).map(drop)
}

/// Where the image at `path` is now, if a past run took it along.
fn left_behind(store: &Store, path: &str) -> Option<PathBuf> {
    Path::new(path).parent().filter(|folder| *folder == store.file(FOLDER))?;
    store.past_runs().iter().rev().find_map(|run| put_away(store, run, path).ok())
}

/// A past run's posts still name the folder from which its images were moved.
fn put_away(store: &Store, run: &str, path: &str) -> Result<PathBuf> {
    let past = store.past_run(run)?;
    let moved = past.file(FOLDER).join(Path::new(path).file_name().unwrap_or_default());
    stored(&past, &moved.to_string_lossy())
}

/// `path`, if it is a file in `attachments/` and no link is on the way. The phone names these
/// paths, and must be able neither to read nor to hand a model any other file of the machine.
pub(crate) fn stored(store: &Store, path: &str) -> Result<PathBuf> {
    let (file, folder) = (PathBuf::from(path), store.file(FOLDER));
    let linked = [store.state_dir(), &folder, &file].iter().any(|path| path.is_symlink());
    if file.parent() == Some(&folder) && file.is_file() && !linked {
        return Ok(file);
    }
    let message = format!("{path} is not one of this project's attachments.");
    Err(Error::invalid(message, "Attach the image again."))
}

fn keep(project: &Project, name: &str, bytes: &[u8]) -> Result<Attachment> {
    let extension = kind(name, bytes)?.extension();
    project.require_project()?;
    let locked = project.store.lock()?;
    let folder = locked.file(FOLDER);
    let path = folder.join(format!("{}.{extension}", &fingerprint(bytes)[..16]));
    disk::ensure_private_dir(&folder)?;
    disk::write_private(&path, bytes, Durability::Synced)?;
    Ok(Attachment { path: path.to_string_lossy().into_owned() })
}

fn kind(name: &str, bytes: &[u8]) -> Result<infer::Type> {
    if bytes.len() > ATTACHMENT_BYTES {
        let message = format!("{name} is larger than the limit of {} MiB.", ATTACHMENT_BYTES >> 20);
        return Err(Error::invalid(message, "Shrink or crop the image."));
    }
    infer::get(bytes).filter(|kind| KINDS.contains(&kind.mime_type())).ok_or_else(|| {
        Error::invalid(
            format!("{name} is not a PNG, JPEG, GIF or WebP image."),
            "Convert it to one of those, or put it in the project and name it in your message.",
        )
    })
}

/// One byte more than the limit shows that a file is over it.
fn read_within_limit(file: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs_err::File::open(file)?.take(ATTACHMENT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::super::send::{SendRequest, send};
    use super::*;
    use crate::store::Machine;

    const GIF: &str = "R0lGODlhAQABAAAAADs=";

    fn project(folder: &Path) -> Project {
        let root = folder.join("project");
        disk::ensure_dir(&root.join(".git")).unwrap();
        Project { store: Store::at(root, Machine::at(folder.join("machine"))) }
    }

    #[test]
    fn a_pasted_image_comes_back_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let project = project(folder.path());
        let Attachment { path } = add(&project, NewAttachment { base64: GIF.into() }).unwrap();
        let image = read(&project, AttachmentQuery { path, run: None }).unwrap();
        assert_eq!((image.mime_type.as_str(), image.base64.as_str()), ("image/gif", GIF));
        for base64 in ["not base64!".into(), BASE64_STANDARD.encode("<svg></svg>")] {
            assert!(add(&project, NewAttachment { base64 }).is_err());
        }
    }

    #[test]
    fn an_image_in_a_draft_outlives_its_run() {
        let folder = tempfile::tempdir().unwrap();
        let project = project(folder.path());
        let Attachment { path } = add(&project, NewAttachment { base64: GIF.into() }).unwrap();
        project.store.lock().unwrap().archive_run(false).unwrap();
        assert!(!Path::new(&path).exists());
        let query = AttachmentQuery { path: path.clone(), run: None };
        assert_eq!(read(&project, query).unwrap().base64, GIF);
        let request = SendRequest { attachments: vec![path.clone()], ..SendRequest::default() };
        send(&project, request).unwrap();
        assert!(Path::new(&path).is_file());
    }

    #[test]
    #[cfg(unix)]
    fn no_file_outside_the_folder_is_read_or_sent() {
        let folder = tempfile::tempdir().unwrap();
        let project = project(folder.path());
        let Attachment { path } = add(&project, NewAttachment { base64: GIF.into() }).unwrap();
        let (attachments, outside) =
            (project.store.file(FOLDER), project.store.file("private.gif"));
        std::fs::copy(path, &outside).unwrap();
        std::os::unix::fs::symlink(&outside, attachments.join("link.gif")).unwrap();
        for path in [outside, attachments.join("../private.gif"), attachments.join("link.gif")] {
            let path = path.display().to_string();
            let request = SendRequest { attachments: vec![path.clone()], ..SendRequest::default() };
            assert!(send(&project, request).unwrap_err().message.contains("not one of"), "{path}");
            assert!(read(&project, AttachmentQuery { path, run: None }).is_err());
        }
    }
}
