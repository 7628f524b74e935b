//! Where the server listens, and the address under which a phone finds it.

use std::io::ErrorKind::AddrInUse;
use std::net::{IpAddr, Ipv4Addr, TcpListener};

use autodev_core::api::serving::{Descriptor, Journal};
use autodev_core::model::Level;
use autodev_core::{Error, Result};

use super::Reach;

const USUAL_PORT: u16 = 4717;
/// Tried before just any port, because a phone keeps its token for one address.
const NEIGHBOURS: u16 = 10;
/// How the interfaces of containers and virtual machines are named. No phone reaches those.
const VIRTUAL: [&str; 6] = ["docker", "br-", "virbr", "veth", "vmnet", "lxc"];

pub fn listen(reach: Reach, journal: &Journal) -> Result<(TcpListener, Descriptor)> {
    let ip = if reach.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    let wanted = reach.port.unwrap_or(USUAL_PORT);
    let bound = (wanted..=wanted.saturating_add(NEIGHBOURS))
        .map(|port| TcpListener::bind((ip, port)))
        .find(|bound| !bound.as_ref().is_err_and(|cause| cause.kind() == AddrInUse));
    let listener = bound.unwrap_or_else(|| TcpListener::bind((ip, 0))).map_err(|cause| {
        let message = format!("The phone server cannot listen on port {wanted}: {cause}.");
        Error::system(message, "Choose another with `--port`.")
    })?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();

    let mut warnings = Vec::new();
    if ![0, port].contains(&wanted) {
        let message = format!("Port {wanted} is taken, so the phone server uses {port} instead.");
        journal.note(Level::Warn, "serve.port_taken", &message);
        warnings.push(message);
    }
    let on_lan = reach.lan.then(lan_address).flatten();
    if reach.lan && on_lan.is_none() {
        warnings.push("This machine is on no network. Start the server again once it is.".into());
    }
    let direct_url = format!("http://{}:{port}", on_lan.unwrap_or(Ipv4Addr::LOCALHOST));
    Ok((listener, Descriptor { port, direct_url, lan: reach.lan, warnings, ..Default::default() }))
}

fn lan_address() -> Option<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    likeliest(interfaces.filter(|it| it.is_oper_up()).map(|it| (it.name.clone(), it.ip())))
}

fn likeliest(interfaces: impl Iterator<Item = (String, IpAddr)>) -> Option<Ipv4Addr> {
    let ranked = interfaces.filter_map(|(name, ip)| match ip {
        IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => {
            let is_virtual = VIRTUAL.iter().any(|prefix| name.starts_with(prefix));
            Some(((is_virtual, !ip.is_private(), ip.octets()[0] != 192), ip))
        }
        _ => None,
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, ip)| ip)
}

#[cfg(test)]
mod tests {
    use super::likeliest;

    #[test]
    fn the_home_network_is_chosen_over_containers_and_vpns() {
        let check = |interfaces: &[(&str, &str)]| {
            let parsed =
                interfaces.iter().map(|(name, ip)| (name.to_string(), ip.parse().unwrap()));
            likeliest(parsed).map(|ip| ip.to_string())
        };
        let all = [
            ("lo", "127.0.0.1"),
            ("virbr0", "192.168.122.1"),
            ("tailscale0", "100.64.0.7"),
            ("tun0", "10.8.0.2"),
            ("wlan0", "192.168.1.20"),
        ];
        assert_eq!(check(&all).as_deref(), Some("192.168.1.20"));
        assert_eq!(check(&all[..3]).as_deref(), Some("100.64.0.7"));
        assert_eq!(check(&all[..1]), None);
    }
}
