//! The order that a planning tool means its tasks to have. Each task starts from the base, so
//! without it the second step of a plan would not see the first.

use super::Item;

/// Gives each item its `stage`, if the list is Spec Kit's or Kiro's.
pub fn assign(items: &mut [Item], is_kiro: bool) {
    let is_spec_kit =
        2 * items.iter().filter(|item| spec_kit_id(item).is_some()).count() > items.len();
    if !is_spec_kit && !is_kiro {
        return;
    }
    let (mut stage, mut first) = (0, 0);
    for place in 1..items.len() {
        let (item, so_far) = (&items[place], &items[first..place]);
        let needs = |earlier: &Item| spec_kit_id(earlier).is_some_and(|id| item.text.contains(id));
        let joins = is_parallel(item)
            && is_parallel(&so_far[0])
            && item.headings == so_far[0].headings
            && !so_far.iter().rev().take(100).any(needs);
        if !joins {
            (stage, first) = (stage + 1, place);
        }
        items[place].stage = stage;
    }
}

/// Such as `T004`.
fn spec_kit_id(item: &Item) -> Option<&str> {
    let id = item.text.split_whitespace().next()?.trim_matches(['*', '[', ']', ':']);
    let digits = id.strip_prefix('T')?.get(..3)?;
    digits.chars().all(|c| c.is_ascii_digit()).then_some(id)
}

fn is_parallel(item: &Item) -> bool {
    item.text.split_whitespace().take(3).any(|word| word.trim_matches('*') == "[P]")
}
