use pontoon::PointerScope;

fn after_drop(scope: PointerScope) {
    let member = scope.allocate::<u8>(1).unwrap();
    drop(scope);
    member.get(0).unwrap();
}

fn after_clear(mut scope: PointerScope) {
    let member = scope.allocate::<u8>(1).unwrap();
    scope.clear();
    member.get(0).unwrap();
}

fn main() {}
