use pontoon_fixtures::handles::shop::Machine;

fn main() {
    let machine = Machine::new(2).unwrap();
    machine.recipe().set_shots(3);
    machine.favourite().unwrap().set_shots(3);
    machine.cup().millilitres = 300;
    machine.orders().push(3);
    machine.counts()[0] = 5;
    machine.spare().take();
    machine.label().push(b'!');
}
