//! The store's edge cases, which need no second process.

use std::fs;

use serde_json::{Value, json};

use super::io::jsonl;
use super::io::tail::Tail;
use super::project::events;
use super::project::files::{Cursors, Notices};
use super::{Machine, Store};
use crate::model::{Event, Level, NoticeStatus, Post, PostKind, RunState, Status};
use crate::sys::clock;
use crate::sys::disk::Durability;

fn store() -> (tempfile::TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let machine = Machine::at(folder.path().join("machine"));
    let state = machine.state_dir_of(&folder.path().join("project"));
    let store = Store::at(folder.path().join("project"), machine).with_state_dir(state);
    drop(store.lock().unwrap());
    (folder, store)
}

fn stored(store: &Store, name: &str) -> Value {
    serde_json::from_slice(&fs::read(store.file(name)).unwrap()).unwrap()
}

#[test]
fn unknown_fields_survive_a_rewrite_at_any_depth() {
    let (_folder, store) = store();
    let state = json!({"status": "paused", "later": [1], "spend": {"costUsd": 1.0, "euros": 2}});
    let notices = json!({"notices": [{"id": "1", "later": "a"}, {"id": "2", "later": "b"}]});
    fs::write(store.file("state.json"), state.to_string()).unwrap();
    fs::write(store.file("notices.json"), notices.to_string()).unwrap();
    let locked = store.lock().unwrap();
    locked.write(&RunState { status: Status::Running, ..locked.read() }).unwrap();
    locked
        .update(|Notices { notices }| {
            notices.remove(0);
            notices[0].status = NoticeStatus::Held;
        })
        .unwrap();

    let (state, notices) = (stored(&store, "state.json"), stored(&store, "notices.json"));
    assert_eq!([&state["status"], &state["later"]], [&json!("running"), &json!([1])]);
    assert_eq!(state["spend"]["euros"], 2);
    assert_eq!([&notices["notices"][0]["status"], &notices["notices"][0]["later"]], ["held", "b"]);
}

#[test]
fn each_damage_is_set_aside_and_none_replaces_another() {
    let (_folder, store) = store();
    for bytes in ["first", "second", "third"] {
        fs::write(store.file("cursors.json"), bytes).unwrap();
        assert!(store.read::<Cursors>().0.is_empty());
        store.lock().unwrap().write(&Cursors::default()).unwrap();
    }
    let aside = |suffix| fs::read_to_string(store.file(&format!("cursors.json{suffix}"))).unwrap();
    assert_eq!([".damaged.1", ".damaged.2", ".damaged"].map(aside), ["first", "second", "third"]);
    let warned = store.events().after(None).filter(|entry| entry.event.level == Level::Warn);
    assert_eq!(warned.count(), 3);
}

#[test]
fn a_thread_that_lost_its_end_reuses_no_id_that_was_seen() {
    let (_folder, store) = store();
    let locked = store.lock().unwrap();
    locked.write(&Cursors([("builder".to_owned(), 7)].into())).unwrap();
    assert_eq!(locked.post(Post::new(clock::now(), "user", PostKind::Message, "Hi")).unwrap(), 8);
}

#[test]
fn lines_read_the_same_from_either_end() {
    let (_folder, store) = store();
    let (mut random, path) = (fastrand::Rng::with_seed(3), store.file("lines.jsonl"));
    for _ in 0..20 {
        let (mut text, mut whole) = (String::new(), Vec::new());
        for n in 0..random.usize(..40) {
            let length = if random.u8(..10) == 0 { random.usize(..70_000) } else { n };
            let record = json!({"n": n, "text": "x".repeat(length)});
            let line = record.to_string();
            match random.u8(..4) {
                0 => text += &line[..random.usize(..line.len())],
                _ => {
                    text += &line;
                    whole.push(record);
                }
            }
            text += ["\n", "\r\n", "\n\n"][random.usize(..3)];
        }
        fs::write(&path, if random.bool() { text.trim_end() } else { &text }).unwrap();
        assert!(jsonl::oldest_first::<Value>(&path).eq(whole.iter().cloned()));
        assert!(jsonl::newest_first::<Value>(&path).eq(whole.into_iter().rev()));
    }
}

#[test]
fn an_event_is_one_line_of_the_mirror_whatever_it_holds() {
    let (_folder, store) = store();
    let at = "2026-03-01T22:00:00Z".parse().unwrap();
    let event = |level| Event::new(at, level, "a.b", "one\ntwo\r\u{1b}three");
    let task = "é".repeat(300);
    let events = [
        event(Level::Info),
        event(Level::Warn).role("builder"),
        event(Level::Error).role("builder").task(Some(&task)),
    ];
    store.lock().unwrap().log_events(&events, Durability::Unsynced).unwrap();
    let task = "é".repeat(200);
    assert_eq!(
        fs::read_to_string(store.file("logs/daemon.log")).unwrap().lines().collect::<Vec<_>>(),
        [
            "2026-03-01T22:00:00Z a.b: one two  three",
            "2026-03-01T22:00:00Z [WARN] a.b (builder): one two  three",
            &format!("2026-03-01T22:00:00Z [ERROR] a.b (builder · {task}): one two  three"),
        ]
    );
    assert!(store.events().after(None).map(|entry| entry.event).eq(events));
}

#[test]
fn rotation_under_several_writers_loses_and_repeats_nothing() {
    const WRITERS: usize = 4;
    const EACH: usize = 30;
    let (_folder, store) = store();
    let store = &store;
    store.lock().unwrap().log(Level::Info, "begun", "").unwrap();
    let first = store.events().before(None).next().unwrap().end;
    let mut tail = Tail::open(store, events::NAME);
    tail.keep_last(0, |_: &Event| true);
    let (mut tailed, mut paged, mut position) = (Vec::new(), Vec::new(), first);
    std::thread::scope(|scope| {
        let write = move |writer| {
            for n in 0..EACH {
                let kind = format!("{writer}.{n}");
                store.lock().unwrap().log(Level::Info, &kind, "x".repeat(100_000)).unwrap();
            }
        };
        let writers: Vec<_> = (0..WRITERS).map(|id| scope.spawn(move || write(id))).collect();
        let mut done = false;
        while !done {
            done = writers.iter().all(|writer| writer.is_finished());
            tailed.extend(tail.read().map(|event: Event| event.kind));
            for entry in store.events().after(Some(&position.clone())) {
                paged.push(entry.event.kind);
                position = entry.end;
            }
        }
    });

    let mirror = |name| fs::read_to_string(store.file(name)).unwrap();
    let (older, newer) = (mirror("logs/daemon.log.1"), mirror("logs/daemon.log"));
    let kind = |line: &str| line.split(' ').nth(1).unwrap().trim_end_matches(':').to_owned();
    let mirrored: Vec<_> = older.lines().chain(newer.lines()).skip(1).map(kind).collect();
    assert_eq!(mirrored.len(), WRITERS * EACH);
    assert_eq!((&tailed, &paged), (&mirrored, &mirrored));
    assert_eq!(newer.lines().count(), mirror(events::NAME).lines().count());
}
