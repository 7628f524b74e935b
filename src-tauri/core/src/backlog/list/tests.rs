use super::*;

fn read(text: &str) -> Reading {
    List::parse(text).unwrap().read(None)
}

fn texts(text: &str) -> Vec<String> {
    read(text).items.into_iter().map(|item| item.text).collect()
}

/// "bullets: A, B", with a question mark if it is in doubt.
#[track_caller]
fn check(text: &str, wanted: &str) {
    let reading = read(text);
    let titles: Vec<&str> = reading.items.iter().filter_map(|it| it.text.lines().next()).collect();
    let doubt = if reading.doubt.is_some() { "?" } else { "" };
    assert_eq!(format!("{}{doubt}: {}", reading.by.name(), titles.join(", ")), wanted, "{text:?}");
}

fn shared_with(reading: &Reading, place: usize) -> String {
    let texts = reading.items[place].shared.iter().map(|it| &*reading.texts[*it]);
    texts.collect::<Vec<_>>().join("\n\n")
}

#[test]
fn a_list_gives_the_same_tasks_however_it_was_saved() {
    let wanted = ["Add CSV export\n- with a header\n- in UTF-8", "Fix `login`"];
    for list in [
        "- Add CSV export\n  - with a header\n  - in UTF-8\n- Fix `login`\n",
        "\u{feff}# Tonight\r\n\r\n* Add CSV export  \r\n\t- with a header\r\n\t- in UTF-8\r\n* Fix `login`",
        "Tonight:\n1. Add CSV export\n   - with a header\n   - in UTF-8\n\n2) Fix `login`\n\nThanks!",
        "---\ntags:\n- work\n---\n- [ ] Add CSV export\n    - with a header\n    - in UTF-8\n- [X] Old\n  - [ ] part\n- [ ]\n+ [] Fix `login`\n",
        "    • Add CSV export\n      ◦ with a header\n      ◦ in UTF-8\n    •\u{a0}Fix `login`\r",
        "## Now\n- Add CSV export\n  - with a header\n  - in UTF-8\n\n<!--\n- hidden\n-->\n## Later\n- Fix `login`",
        "TODO:\n\t- Add CSV export\n\t\t- with a header\n\t\t- in UTF-8\n\t- Fix `login`",
        "[ ] Add CSV export\n  - with a header\n  - in UTF-8\n[x]Old\n☐ Fix `login`",
        "-Add CSV export\n  - with a header\n  - in UTF-8\n-Fix `login`",
        "Add CSV export\n  - with a header\n  - in UTF-8\nFix `login`",
        "Rules.\n\n---\n- Add CSV export\n  - with a header\n  - in UTF-8\n- Fix `login`\n---\n",
    ] {
        assert_eq!(texts(list), wanted, "{list:?}");
    }
}

#[test]
fn what_is_done_is_skipped_however_it_is_marked() {
    for done in [
        "- [x]Old",
        "- [ x ] Old",
        "-[x] Old",
        "- ~~Old~~",
        "- ~~Old~~ (in #12)",
        "- ✅ Old",
        "- Old ✅",
        "- [✓] Old",
        "- [-] Old",
        "- DONE: Old",
        "- Old (done)",
        "\n## Done\n- Old",
    ] {
        let reading = read(&format!("- New\n{done}\n"));
        assert_eq!(Vec::from_iter(reading.items.iter().map(|it| &*it.text)), ["New"], "{done}");
        assert!(reading.skipped.last().unwrap().text.contains("Old"), "{done}");
    }
    check(
        "- ~~Redis~~ Memcached\n- [x](url) site\n- [P] A",
        "bullets: ~~Redis~~ Memcached, [x](url) site, [P] A",
    );
    check("## ~~Old~~\nText\n## New\nText", "headings: New");
}

#[test]
fn headings_are_tasks_or_groups() {
    check(
        "## Fix login\n- on Safari\n- keep it\n## Add export\nAs CSV.",
        "headings?: Fix login, Add export",
    );
    check(
        "## Fix login\n- Add a test\n- Update docs\n\n## Add export\n",
        "headings?: Fix login, Add export",
    );
    check("## Fix login\n- on Safari\n## Add export\n- as CSV", "headings?: Fix login, Add export");
    check("## Anmeldung\n- in Safari\n## Export\nAls CSV.", "headings?: Anmeldung, Export");
    check(
        "## Fix login\n- Add tests\n## Add export\n- Add tests",
        "bullets?: Add tests, Add tests",
    );
    check("## Backend\n- Add tests\n## Frontend\n- Add tests", "bullets: Add tests, Add tests");
    check(
        "## Bugs\n- Login\n- Search\n## Add export\nAs CSV.",
        "bullets?: Login, Search, Add export",
    );
    check("## Regeln\nKeine.\n## Aufgaben\n- A\n- B\n## Later\n", "bullets: A, B");
    check(
        "# Plan\n## Rules\n- Be brief\n## Export\nText\n## Login\nText",
        "headings: Export, Login",
    );
    check("# Notes\n- A\n- B", "bullets: A, B");
    check("## Top 10 tasks\n### 1. [ ] Export\n- why\n### 2. [x] Old\n", "checkboxes: Export");
    let wanted = ["Port to C#\n\nAll of it.\n\n### How\nSlowly.", "Login"];
    for page in [
        "# Plan\nSome words.\n## Port to C#\n\nAll of it.\n\n### How\nSlowly.\n## Login ##\n",
        "Port to C#\n==========\nAll of it.\n\n### How\nSlowly.\n\nLogin\n=====",
    ] {
        assert_eq!(texts(page), wanted, "{page:?}");
    }
}

#[test]
fn checkboxes_are_the_tasks_and_other_bullets_are_notes() {
    check("- No new crates\n\n## Work\n- [ ] A\n- [ ] B\n## Ideas\n- C", "checkboxes: A, B");
    check("- [ ] A\n- see the wiki\n- [ ] B", "checkboxes?: A, B");
    check("- Backend\n  - [ ] A\n- Frontend\n  - [ ] B", "checkboxes: A, B");
    check("- Export\n  - [ ] header\n- Login", "bullets?: Export, Login");
    check("- Export\n  - [x] header\n", "bullets?: Export");
    check("## Setup\n- [ ] A\n## Validation Checklist\n- [ ] All is tested", "checkboxes: A");
    check("- [ ] A\n## Out of scope\n- [ ] B", "checkboxes: A");
    check("## Plan\n- [x] A\n## Strategy\n- Small steps", "checkboxes: ");
}

#[test]
fn plain_text_is_one_task_or_one_on_each_line() {
    check("Add export\nFix login\nDark mode", "lines: Add export, Fix login, Dark mode");
    check("Add export.\n\nFix login.", "lines: Add export., Fix login.");
    check("# Tonight\nExport\nLogin", "lines: Export, Login");
    check("Add export\n\nIt needs a header", "whole: Add export");
    check("Add an export that the\naccountants can open", "whole: Add an export that the");
    check("A shop.\nIt sells tea.", "whole: A shop.");
    check("Add export\n- with a header\n- in UTF-8", "whole?: Add export");
    check("Add no dependencies.\n- export\n- login", "bullets: export, login");
}

#[test]
fn code_and_criteria_stay_in_their_task() {
    for (list, own) in [
        ("- A\n```sh\n- x\n```\n- B", "A\n```sh\n- x\n```"),
        ("1. A\n\nIt fails so:\n\n```\nx\n```\n\n2. B", "A\n\nIt fails so:\n\n```\nx\n```"),
        ("- A\n  Done when:\n  - [ ] x\n- B", "A\nDone when:\n- [ ] x"),
        ("- A\nDone when:\n- x\n- y\n\n- B", "A\nDone when:\n- x\n- y"),
        (
            "- [ ] A\n\n**Acceptance criteria**\n- [ ] x\n\n- [ ] B",
            "A\n\n**Acceptance criteria**\n- [ ] x",
        ),
        (
            "## A\n### Acceptance criteria\n- [ ] x\n## B\nText",
            "A\n\n### Acceptance criteria\n- [ ] x",
        ),
        ("## A\n## Done when\n- x\n## B\n## Done when\n- y", "A\n\n## Done when\n- x"),
        (
            "# Shop\n## Goals\n- Sell\n## User stories\n### A\n**Acceptance Criteria:**\n- [ ] x\n### B\n**Acceptance Criteria:**\n- [ ] y\n## Risks\n- None",
            "A\n\n**Acceptance Criteria:**\n- [ ] x",
        ),
    ] {
        let texts = texts(list);
        assert_eq!((&*texts[0], texts.len()), (own, 2), "{list:?}");
    }
}

#[test]
fn each_task_is_given_its_headings_and_the_text_around_it() {
    let list = "# Shop\nRules for all tasks:\n- No new crates\n\n## Backend\nUse axum.\n- A\n\n\
                ## Frontend\nPages:\n- B\n- C\n\nKeep the public API.\n\n## Notes\n- Be brief";
    let reading = read(list);
    assert_eq!(texts(list), ["A", "B", "C"]);
    assert_eq!(reading.items[1].headings, ["Shop", "Frontend", "Pages"]);
    let all =
        "Rules for all tasks:\n- No new crates\n\nKeep the public API.\n\n## Notes\n- Be brief";
    assert_eq!(shared_with(&reading, 0), format!("{all}\n\nUse axum."));
    assert_eq!(shared_with(&reading, 2), all);
    check("Rules:\n- Be brief\nTasks:\n- A\n- Note: soon\n- B", "bullets: A, B");
}

#[test]
fn the_plans_of_planning_tools_keep_their_order() {
    let stages = |text: &str| Vec::from_iter(read(text).items.iter().map(|item| item.stage));
    let spec_kit = "---\n\ndescription: \"Shop\"\n---\n# Tasks: Shop\n## Format\n- **[P]**: parallel\n\
        ## Phase 1: Setup\n- [X] T001 Create it\n- [ ] T002 Add lints\n\n---\n\n## Phase 2: Cart\n\
        - [ ] T003 [P] [US1] Cart\n- [ ] T004 [P] [US1] Price\n- [ ] T005 [P] Sum (depends on T003)\n\
        - [ ] T006 Page\n\n**Checkpoint**: It sells\n## Implementation Strategy\n1. Complete Phase 1";
    assert_eq!(stages(spec_kit), [0, 1, 1, 2, 3]);
    assert_eq!(read(spec_kit).doubt, None);

    for indent in ["", "  "] {
        let kiro = format!(
            "# Implementation Plan\n- [x] 1. Set up\n\n\n  - _Requirements: 1.1_\n- [-] 2. Cart\n\
             {indent}- [x] 2.1 Model\n{indent}- [ ]* 2.2 Tests\n- [ ]* 3. Docs\n## Notes\n- Stars are optional"
        );
        assert_eq!(texts(&kiro), ["2. Cart\n- [x] 2.1 Model\n- [ ]* 2.2 Tests", "3. Docs"]);
        assert_eq!(stages(&kiro), [0, 1]);
    }

    let ralph = "# Fix Plan\n## High Priority\n- [ ] A\n## Low Priority\n- [ ] B\n\
                 ## ✅ Completed\n- [x] C\n- D too\n## Notes\n- Start small";
    assert_eq!(stages(ralph), [0, 0]);
    assert_eq!(shared_with(&read(ralph), 0), "## Notes\n- Start small");
}

/// Each line has a word of its own, which must reach an agent or be named, and never both.
#[test]
fn every_line_is_a_task_part_of_one_shared_or_named_as_skipped() {
    #[rustfmt::skip]
    let shapes = [
        "- W", "- Add W", "* W", "1. W", "- [ ] W", "- [ ] W", "- [x] W", "[x]W", "- ~~W~~", "• W", "- - W",
        "- [ ] 2. W", "- [ ] 2.1 W", "- [ ] T001 [P] W", "# W", "## W", "## Fix W", "### W", "### [ ] W",
        "## Notes (W)", "## Done (W)", "## Tasks (W)", "### Done when (W)", "Done when (W):", "- Done when: W",
        "W", "Add W", "W.", "W:", "**W**", "Rules (W):", "> W", "> - W", "| W |", "[W]: x", "<!-- W -->",
        "<!-- W", "W -->", "<div>W", "``` W", "```", "---", "===", "key: W", "é W", "", "", "", "-",
    ];
    let indents = ["", "", "", "", "", "  ", "    ", "\t"];
    for seed in 0..std::env::var("AUTODEV_TEST_SEEDS").map_or(1_000, |seeds| seeds.parse().unwrap())
    {
        let mut rng = fastrand::Rng::with_seed(seed);
        let lines = (0..rng.usize(..16)).map(|n| {
            let shape = shapes[rng.usize(..shapes.len())].replace('W', &format!("w{n}w"));
            format!("{}{shape}", indents[rng.usize(..indents.len())])
        });
        let lines: Vec<String> = lines.collect();
        let text = lines.join(if seed % 3 == 0 { "\r\n" } else { "\n" });
        let list = List::parse(&text).unwrap();
        for by in ReadBy::ALL.map(Some).into_iter().chain([None]) {
            let reading = list.read(by);
            for word in (0..lines.len()).map(|n| format!("w{n}w")).filter(|it| text.contains(it)) {
                let items = || reading.items.iter().enumerate();
                let has = |passages: &[Passage]| passages.iter().any(|it| it.text.contains(&word));
                let own = items().filter(|(_, item)| item.text.contains(&word)).count();
                let above = items().any(|(_, item)| item.headings.concat().contains(&word));
                let given = items().any(|(place, _)| shared_with(&reading, place).contains(&word));
                let (shared, skipped) = (has(&reading.shared), has(&reading.skipped));
                let roles = own + [above, shared, skipped].into_iter().filter(|is| *is).count();
                assert_eq!(roles, 1, "{word}, seed {seed}, {by:?}:\n{text}\n{reading:#?}");
                assert!(given == shared || reading.items.is_empty(), "{word}, seed {seed}");
            }
            assert!(reading.items.iter().all(|item| !item.text.trim().is_empty()));
        }
    }
}
