//! What programs inside are told, so that they find the proxy and their tools.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::Path;

use super::policy::Facts;
use super::proxy::Route;
use crate::ecosystem::all;
use crate::model::{Result, SandboxSettings};
use crate::provider;
use crate::sys::sandbox::GIVEN_PATH;

const JVM: &str = "JAVA_TOOL_OPTIONS";

/// The variables to set. It also writes the private home's shell profiles.
pub fn of(facts: &Facts, route: Option<&Route>) -> Result<Vec<(String, OsString)>> {
    let mut env = vec![
        (provider::INSIDE.to_owned(), SandboxSettings::MECHANISM.to_owned()),
        // Chromium does not start unless it can write crash reports below this.
        ("CHROME_CONFIG_HOME".into(), "/tmp".into()),
    ];
    let mut defaults =
        Vec::from_iter(all(|it| it.env).map(|(name, value)| (*name, value.to_string())));
    // Finding its store on another mount, pnpm would make a new one in the project.
    let names_store = |file: &super::policy::SettingsFile| {
        fs::read_to_string(&file.copy)
            .is_ok_and(|it| it.contains("store-dir") || it.contains("storeDir"))
    };
    if !facts.settings.iter().any(names_store) {
        let store = facts.places_of(".local/share/pnpm/store").swap_remove(0).display().to_string();
        let is_pnpms = |folder: &Path| {
            ["pnpm-lock.yaml", "pnpm-workspace.yaml"].iter().any(|name| folder.join(name).exists())
        };
        // Before version 11 it reads only npm's variable, of which npm itself would warn.
        if facts.top.iter().chain([&facts.folder]).any(|it| is_pnpms(it)) {
            defaults.push(("npm_config_store_dir", store.clone()));
        }
        defaults.push(("pnpm_config_store_dir", store));
    }
    defaults.retain(|(name, _)| !facts.env.contains_key(*name));
    env.extend(defaults.into_iter().map(|(name, value)| (name.to_owned(), value)));

    // Seatbelt denies the user's own folder, and cannot put the team's in its place.
    if cfg!(target_os = "macos") {
        for (name, _) in all(|it| it.moved_by) {
            let below =
                facts.env.get(*name).and_then(|it| Path::new(it).strip_prefix(&facts.home).ok());
            env.extend(
                below.map(|it| {
                    (name.to_string(), facts.private_home.join(it).display().to_string())
                }),
            );
        }
    }

    // The JVM asks the system for the home folder, and reads no variable for a proxy.
    let home = if cfg!(target_os = "macos") { &facts.private_home } else { &facts.home };
    let mut jvm = vec![format!("\"-Duser.home={}\"", home.display())];
    jvm.extend(facts.env.get(JVM).cloned());
    if let Some(Route { port, takes_loopback }) = route {
        let address = format!("http://127.0.0.1:{port}");
        let direct = if *takes_loopback { "" } else { "localhost,127.0.0.1,::1" };
        let proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].map(|name| (name, &*address));
        for (name, value) in proxies.into_iter().chain([("NO_PROXY", direct)]) {
            env.extend([name.into(), name.to_lowercase()].map(|it| (it, value.to_owned())));
        }
        // Yarn from version 2 on has names of its own, and no exception for loopback.
        env.push(("YARN_HTTPS_PROXY".into(), address.clone()));
        env.push(("YARN_HTTP_PROXY".into(), address));
        for scheme in ["http", "https"] {
            jvm.push(format!("-D{scheme}.proxyHost=127.0.0.1 -D{scheme}.proxyPort={port}"));
        }
        jvm.push(format!(
            "-Dhttp.nonProxyHosts={}",
            direct.replace(',', "|").replace("::1", "[::1]")
        ));
        // Maven from 3.9 on goes by those only when it is told to.
        jvm.push("-Daether.connector.http.useSystemProperties=true".into());
        jvm.push("-Daether.transport.apache.useSystemProperties=true".into());
    }
    env.push((JVM.into(), jvm.join(" ")));

    // A login shell resets `PATH`, and the user's profile, which would restore it, is hidden.
    for name in [".profile", ".zprofile"] {
        // An earlier command of the same checkout may have left a link here.
        if let Ok(mut file) = fs::File::create_new(facts.private_home.join(name)) {
            writeln!(file, "export PATH=\"${{{GIVEN_PATH}:-$PATH}}\"")?;
        }
    }
    Ok(env.into_iter().map(|(name, value)| (name, value.into())).collect())
}
