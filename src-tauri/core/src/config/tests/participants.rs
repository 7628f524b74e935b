use super::{Folder, saved_forms};
use crate::config::{participant, team};
use crate::model::{Access, Participant};

fn read(text: &str) -> (Option<Participant>, Vec<String>) {
    let config = r#"{"providers": {"MyLLM": {"kind": "command", "command": ["llm"]}}}"#;
    let mut setup = Folder::with(&[("config.json", config), ("participants/a.md", text)]).setup();
    (setup.team.pop(), setup.problems.iter().map(ToString::to_string).collect())
}

fn member(id: &str, role: &str) -> Participant {
    Participant { id: id.into(), role: role.into(), ..Participant::default() }
}

#[test]
fn a_participant_reads_the_same_however_it_was_typed() {
    let expected = Participant {
        provider: Some("claude".into()),
        model: Some("4.10".into()),
        fallback: vec!["codex".into(), "MyLLM".into()],
        access: Access::Read,
        auditor: true,
        ..member("a", "One.\n\nTwo.")
    };
    for front in [
        "---\nprovider: claude\nmodel: '4.10'\nfallback: [codex, MyLLM]\naccess: read\nauditor: true\n---",
        "\n--- \nProvider: Claude # ours\nMODEL : 4.10\nfallback: Codex, myllm\naccess: Read-only\nauditor: yes\nname:\n---\n",
        "---\n  provider:claude\n\n  # why\n  model:\t4.10\n  fallback:\n  - codex # first\n  - MyLLM\n  access: \"read\"\n  auditor: True\n...",
    ] {
        for text in saved_forms(&format!("{front}\nOne.\n\nTwo.\n")) {
            assert_eq!(read(&text), (Some(expected.clone()), vec![]), "{text}");
        }
    }
    assert_eq!(read("---\nfallback: claude\n---\nA.").0.unwrap().fallback, ["claude"]);
}

#[test]
fn prose_is_never_taken_for_front_matter() {
    for role in [
        "Just a role.",
        "---\nA role.",
        "---\n\nNote: be brief.\n\n---\n\nMore.",
        "---\nAudit\n---\nAll.",
    ] {
        assert_eq!(read(role), (Some(member("a", role)), vec![]));
    }
    assert_eq!(read("---\nname: A\n---\n---\nRole.").0.unwrap().role, "---\nRole.");
}

#[test]
fn a_bad_key_leaves_the_others_in_force() {
    let (found, problems) =
        read("---\nprovder: codex\nauditor: maybe\naccess: reed\nmodel: m\n---\nRole.");
    let expected =
        Participant { access: Access::Read, model: Some("m".into()), ..member("a", "Role.") };
    assert_eq!(found, Some(expected));
    insta::assert_snapshot!(problems.join("\n"));
}

#[test]
fn a_file_that_does_not_parse_is_left_out() {
    for (text, cause) in [
        ("---\naccess: read\nRole.", "line 1: The front matter never ends"),
        ("---\nname: A\nfallback: [claude\n---\nRole.", "line 3: The value of `fallback`"),
        ("", "no text"),
    ] {
        let (found, problems) = read(text);
        assert!(found.is_none() && problems[0].contains(cause), "{problems:?}");
    }
}

#[test]
fn unfit_names_and_a_crowd_are_reported() {
    let folder = Folder::with(&[]);
    let names = (0..33).map(|n| format!("p{n:02}.md"));
    for name in names.chain(["User.md", "autodev.md", "a b.md", "._p.md", "p.md~"].map(Into::into))
    {
        folder.write(&format!("participants/{name}"), "Role.");
    }
    let setup = folder.setup();
    assert_eq!((setup.team.len(), setup.problems.len()), (32, 4));
    assert!(setup.problems[3].message.contains("the limit is 32"));
}

#[test]
fn a_change_of_team_is_checked() {
    let check = |add: &[Participant], remove: &[&str]| {
        let remove = Vec::from_iter(remove.iter().map(ToString::to_string));
        team::check_change(&["a".into()], add, &remove).is_ok()
    };
    assert!(check(&[member("b", "Role.")], &[]) && check(&[member("a", "New.")], &["a"]));
    for unfit in
        [member("A", "Role."), member("../b", "Role."), member("user", "Role."), member("b", " ")]
    {
        assert!(!check(&[unfit], &[]));
    }
    assert!(!check(&[], &["a"]) && !check(&[], &["b"]) && !check(&[], &[]));
}

#[test]
fn whatever_is_written_reads_back() {
    let pieces = [
        "a",
        "B c",
        ": ",
        " #",
        "\"",
        "'",
        "null",
        "yes",
        "1.0",
        "\nauditor: true",
        "\n---\n",
        "é",
        "[",
        "\\",
        "~",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut text =
        || (0..random.usize(1..4)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
    let mut old = member("a", "Role.");
    let mut file = old.role.clone();
    for round in 0..300 {
        let new = Participant {
            name: (round % 3 > 0).then_some(text()),
            fallback: (0..round % 4).map(|_| text()).collect(),
            browser: round % 2 == 0,
            ..member("a", format!("{}.", text()).trim())
        };
        file = participant::patch("a.md", &file, &old, &new).unwrap();
        for file in [&file, &participant::render(&new)] {
            assert_eq!(participant::parse("a", "a.md", file), Ok((new.clone(), vec![])), "{file}");
        }
        old = new;
    }
}
