//! A socket whose first caller sets something going. Callers are hung up on once that is done.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Bell {
    path: PathBuf,
    wanted: Option<Arc<()>>,
}

impl Bell {
    #[cfg(unix)]
    pub fn at(path: &Path, work: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        let listener =
            super::scratch::with_address(path, |it| std::os::unix::net::UnixListener::bind(it))?;
        let wanted = Arc::new(());
        let still = Arc::downgrade(&wanted);
        std::thread::spawn(move || {
            let _caller = listener.accept();
            if still.strong_count() > 0 {
                work();
            }
        });
        Ok(Self { path: path.to_owned(), wanted: Some(wanted) })
    }

    #[cfg(not(unix))]
    pub fn at(_: &Path, _: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Drop for Bell {
    /// Wakes the listener, which then finds that nothing is wanted.
    fn drop(&mut self) {
        self.wanted = None;
        #[cfg(unix)]
        let _ = super::scratch::with_address(&self.path, |it| {
            std::os::unix::net::UnixStream::connect(it)
        });
        #[cfg(not(unix))]
        let _ = &self.path;
    }
}
