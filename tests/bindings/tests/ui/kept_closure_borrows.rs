use pontoon_fixtures::{c_roles, callbacks};

fn main() {
    let local = 1;
    let _ = callbacks::relay::apply(|number| number + local, 0);
    c_roles::bus_listen(&mut c_roles::bus_new().unwrap(), |event| event + local);
}
