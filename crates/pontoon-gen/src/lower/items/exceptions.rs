//! The function that every wrapper's `catch` calls. It knows the preset's `messages`.

use crate::config::setup::Setup;
use crate::lower::Output;
use crate::lower::wrappers::Wrappers;
use crate::model::ir::Api;
use crate::shim::Piece;

pub fn plan_handler(api: &Api, setup: &Setup, wrappers: &mut Wrappers, out: &mut Output) {
    let messages = &setup.preset.messages;
    let own =
        messages.iter().filter(|(class, _)| api.records.iter().any(|it| class.matches(&it.head.subject())));
    let inherited = setup.inherited.messages.iter().map(|(class, method)| (class.as_str(), method));
    let catches: String = (own.map(|(class, method)| (class.text(), method)).chain(inherited))
        .map(|(class, method)| format!(" catch (const {class} &e) {{ text = e.{method}(); return true; }}"))
        .collect();
    if catches.is_empty() {
        return;
    }
    let rule =
        format!("[](std::string &text) {{ try {{ throw; }}{catches} catch (...) {{ return false; }} }}");
    let text = format!(
        "__attribute__((cold, noinline)) static void *$name() noexcept {{ return pontoon::caught({rule}); }}"
    );
    match wrappers.draft("caught", &text) {
        Ok(piece) => wrappers.on_exception = out.keep(Piece { is_shared: true, ..piece }),
        Err(skip) => {
            // The compiler's message names the method that is wrong.
            let wrong = messages.iter().find(|(_, method)| skip.to_string().contains(&format!("'{method}'")));
            let place =
                wrong.map_or(setup.preset.place(&["messages"]), |(class, _)| class.place().to_owned());
            out.refuse_rule(&place, format!("a rule in `messages` is wrong: {skip}"));
        }
    }
}
