use pontoon::Result;
use pontoon_fixtures::views::events::*;
use pontoon_fixtures::views::ruled::*;
use pontoon_fixtures::views::shown::*;

use crate::support::field;

#[track_caller]
fn assert_says(name: &str, key: &str, part: &str) {
    let text = field("views", name, key).unwrap_or_default();
    assert!(text.contains(part), "{name}: {text}");
}

#[test]
fn handles_change_their_owner_and_outlive_each_other() -> Result<()> {
    let chain = Chain::new()?;
    let (mut node, mut nodes) = (chain.first()?, Vec::new());
    node.append(3)?;
    node.append(2)?;
    while node.to_bool()? {
        nodes.push(node);
        node = node.next()?;
    }
    assert_eq!(nodes.iter().map(Node::value).collect::<Result<Vec<_>>>()?, [1, 2, 3]);
    Ok(())
}

#[test]
fn the_report_tells_where_a_lifetime_came_from() {
    assert_says("shown::Node", "why_lifetime", "`shown::Chain::first` can give one that points into `self`");
    assert_says("shown::Node::next", "why_lifetime", "borrows what is borrowed by `self`");
    assert_says("ruled::Ticket", "why_lifetime", "the rule `ruled::Ticket` in `views`");
    assert_eq!(field("views", "shown::Blob", "why_lifetime"), None);
}

#[test]
fn what_may_keep_its_argument_is_unsafe_and_says_why() -> Result<()> {
    assert_says("shown::Log::attach", "why_unsafe", "keep a pointer into `chain`");
    assert_says("shown::make_current", "why_unsafe", "keep a pointer into `chain`");
    assert_says("ruled::Peeker::hold", "why_unsafe", "give that the role `not-kept`");
    assert_eq!(Log::new().look_at(&mut Chain::new()?)?, 1);
    Ok(())
}

#[test]
fn a_rule_overrides_the_members() -> Result<()> {
    let desk = Desk::new()?;
    assert_says("ruled::Ticket::Ticket", "why_lifetime", "borrows `desk`");
    assert_eq!(Ticket::new(&desk)?.desk()?, desk.name());

    let symbol = Symbol::new(&desk)?;
    drop(desk);
    assert_eq!(Peeker::new().peek(symbol.name()?)?, 36);
    Ok(())
}

#[test]
fn a_class_that_locks_itself_is_used_through_shared_references() -> Result<()> {
    let counter = Counter::new()?;
    let (one, other) = (&counter, &counter);
    assert_eq!((one.bump()?, other.bump()?, one.bump()?), (1, 2, 3));
    Ok(())
}

#[test]
fn a_closure_that_removes_itself_runs_to_its_end() -> Result<()> {
    let numbers = vec![4; 100];
    Bus::on(move || {
        Bus::clear().unwrap();
        numbers.iter().sum()
    })?;
    assert_eq!((Bus::fire()?, Bus::fire()?), (400, -1));
    Ok(())
}

struct Leaver(Vec<i32>);

impl ListenerImpl for Leaver {
    fn hear(&self, _: &mut ListenerSubclass) -> i32 {
        Bus::clear().unwrap();
        self.0.iter().sum()
    }
}

#[test]
fn a_subclass_that_removes_itself_runs_to_its_end() -> Result<()> {
    Bus::join(Listener::implement(Leaver(vec![4; 100]))?.upcast())?;
    assert_eq!((Bus::fire()?, Bus::fire()?), (400, -1));
    Ok(())
}
