//! Tracing a compiler's errors to the lines of a generated file.

/// What `owner` makes of the line of `file` behind each error, with the error's message.
///
/// gcc says where a template was needed before the error, clang after it.
pub fn blame<T: Copy>(messages: &str, file: &str, owner: impl Fn(usize) -> Option<T>) -> Vec<(T, String)> {
    let (mut blamed, mut needed_by, mut unblamed) = (Vec::new(), None, None);
    let start = format!("{file}:");
    for line in messages.lines() {
        let place = line.split_once(&start).and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
        let own = place.and_then(&owner);
        if let Some((_, message)) = line.split_once("error: ") {
            unblamed = None;
            match own.or(needed_by) {
                Some(own) => blamed.push((own, message.to_owned())),
                None => unblamed = Some(message.to_owned()),
            }
        } else if line.contains("required from") || line.contains("in 'constexpr' expansion") {
            needed_by = own.or(needed_by);
        } else if line.contains(": In ") {
            needed_by = None;
        } else if let Some(found) = own.and_then(|own| Some((own, unblamed.take()?))) {
            blamed.push(found);
        }
    }
    blamed
}
